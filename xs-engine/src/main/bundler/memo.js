// Between two saves few modules change, and Babel takes nearly all of a bundle's time.

const KEY_CHARACTERS_MAX = 32 << 20;

/** @type {Map<string, any>} */
const results = new Map();
let keyCharacters = 0;

/**
 * Does some work once for each key, which must hold all that the work depends on.
 *
 * @template T
 * @param {string} key
 * @param {() => T} work
 * @returns {T}
 */
export const remembered = (key, work) => {
  if (!results.has(key)) {
    if (keyCharacters > KEY_CHARACTERS_MAX) {
      results.clear();
      keyCharacters = 0;
    }
    results.set(key, work());
    keyCharacters += key.length;
  }
  return results.get(key);
};
