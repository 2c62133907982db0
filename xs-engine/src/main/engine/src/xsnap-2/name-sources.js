// Names a bundle's modules for the supervisor, as the places of errors show them: `./` and the path
// from the entry for the author's own, and the package's name and the path in it for the others.
/** @type {any} */ (globalThis).nameSource = (
  /** @type {{ entry: Record<string, string>, compartments: Record<string, any> }} */ map,
  /** @type {string} */ compartment,
  /** @type {string} */ specifier,
) => {
  const { name } = map.compartments[compartment];
  const path = specifier.split('/').slice(1);
  // A Zoe contract's vat starts from Zoe's own code.
  if (compartment !== map.entry.compartment || name === '@agoric/zoe') {
    return [name, ...path].join('/');
  }
  const home = map.entry.module.split('/').slice(1, -1);
  let shared = 0;
  while (shared < home.length && home[shared] === path[shared]) shared += 1;
  return ['.', ...home.slice(shared).fill('..'), ...path.slice(shared)].join('/');
};
