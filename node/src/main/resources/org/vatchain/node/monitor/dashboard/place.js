// What is chosen on the page. It is kept in the URL alone, so reloading, Back and links all work.

/**
 * @typedef {object} Place
 * @property {string} [call] an action's id, or a vat and a step such as v7/12
 * @property {string} [find] the words that listed calls must mention
 * @property {string} [kind] which calls are listed
 * @property {string} [before] the number below which they are
 * @property {string} [vat] an id or a name
 * @property {string} [vats] how many vats come before the page of them
 * @property {string} [path] below the vat's published data
 * @property {string} [children] how many of that path's children come before the page of them
 * @property {string} [block] a height
 */

/** @returns {Place} */
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/**
 * The present place with some parts changed. An empty part is left out.
 *
 * @param {Place} changes
 */
export const hrefTo = changes => {
  const parts = Object.entries({ ...place(), ...changes }).filter(([, value]) => value);
  // A bare # would scroll to the top.
  return `#?${new URLSearchParams(parts)}`.replaceAll('%2F', '/');
};

/** @param {Place} changes */
export const go = changes => location.assign(hrefTo(changes));

/**
 * @param {string} vat
 * @returns {Place}
 */
export const atVat = vat => ({ vat, path: '', children: '' });

/**
 * A call, with a vat that takes part in it.
 *
 * @param {string} call
 * @param {string} vat
 * @returns {Place}
 */
export const atCall = (call, vat) => ({
  call,
  block: '',
  ...(vat === place().vat ? {} : atVat(vat)),
});

/** Gives a test of whether the reader has since gone elsewhere, for after an await. */
export const watchPlace = () => {
  const { hash } = location;
  return () => location.hash !== hash;
};

/** @param {string | undefined} part */
export const countIn = part => (/^\d{1,15}$/u.test(part ?? '') ? Number(part) : 0);
