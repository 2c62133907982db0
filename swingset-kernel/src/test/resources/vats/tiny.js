/** A vat that imports nothing, so that a thousand of them start quickly. */
export function buildRootObject() {
  const far = { [Symbol.for('passStyle')]: 'remotable', [Symbol.toStringTag]: 'Alleged: tiny' };
  const tag = Object.create(Object.prototype);
  for (const key of Reflect.ownKeys(far)) Object.defineProperty(tag, key, { value: far[key] });
  let pings = 0;
  return harden({ __proto__: harden(tag), ping: () => (pings += 1) });
}
