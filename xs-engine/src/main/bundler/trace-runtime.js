// Runs inside a vat that trace.js has rewritten, and logs where its errors were thrown.

const PLACES_MAX = 8;

/** @type {Map<unknown, { places: string[], isCaught: boolean }>} */
const unwinding = new Map();

/** @param {unknown} error */
const describe = error => {
  if (error instanceof Error) return `${error.name}: ${error.message}`;
  return typeof error === 'string' ? error : `a thrown ${typeof error}`;
};

/**
 * An error is logged a moment later, when it is known whether the contract caught it.
 *
 * @param {boolean} isCaught
 */
const notice =
  isCaught =>
  (/** @type {unknown} */ error, /** @type {string} */ file, /** @type {number} */ line) => {
    const trail = unwinding.get(error) ?? { places: [], isCaught };
    if (!unwinding.has(error)) {
      unwinding.set(error, trail);
      void Promise.resolve().then(() => {
        unwinding.delete(error);
        const [origin, ...callers] = trail.places;
        const from = callers.length > 0 ? ` (from ${callers.join(', ')})` : '';
        if (!trail.isCaught) console.error(`${origin}: ${describe(error)}${from}`);
      });
    }
    const place = `${file}:${line}`;
    if (trail.places.length < PLACES_MAX && trail.places.at(-1) !== place) trail.places.push(place);
    trail.isCaught = isCaught;
    return error;
  };

export const thrown = notice(false);
export const caught = notice(true);

/** @param {() => [string, number]} where a module is, with line 0 once it has loaded */
export const loading = where =>
  void Promise.resolve().then(() => {
    const [file, line] = where();
    if (line !== 0) console.error(`${file}:${line}: the module failed here as it loaded`);
  });
