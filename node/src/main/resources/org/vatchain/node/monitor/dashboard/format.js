// Numbers and smallcaps, as people read them.

/** @import { Step } from './api.js' */

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const ROUGH = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {number | string} number */
export const whole = number => WHOLE.format(Number(number));

/** @param {number | string} number */
export const compact = number => COMPACT.format(Number(number));

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? '' : 's'}`;

/**
 * @param {number} amount
 * @param {[number, string][]} units the largest first
 */
const scaled = (amount, units) => {
  const [size, name] = units.find(([least]) => amount >= least) ?? units[units.length - 1];
  return `${ROUGH.format(amount / size)} ${name}`;
};

/** @param {number} micros */
export const duration = micros =>
  scaled(micros, [
    [864e8, 'd'],
    [36e8, 'h'],
    [6e7, 'min'],
    [1e6, 's'],
    [1e3, 'ms'],
    [1, 'µs'],
  ]);

/** @param {number} count */
export const bytes = count =>
  scaled(count, [
    [1e9, 'GB'],
    [1e6, 'MB'],
    [1e3, 'kB'],
    [1, 'B'],
  ]);

/** @param {string} quoted a JSON string, whose first character may mark it as something else */
const unmarked = quoted => {
  const text = quoted.slice(2, -1);
  const marks = new Map([
    ['$', `‹${text.replace(/^\d+(\.(Alleged: )?)?/u, '') || 'object'}›`],
    ['&', '‹promise›'],
    ['+', `${text}n`],
    ['-', `-${text}n`],
    ['#', text === 'error' || text === 'tag' ? quoted : text],
    ['!', `"${text}"`],
  ]);
  return marks.get(quoted[1]) ?? quoted;
};

/**
 * The start of a smallcaps body. It may be cut anywhere, so it is only tidied, and not parsed.
 *
 * @param {string} excerpt
 */
export const data = excerpt => excerpt.slice(1).replace(/"(?:[^"\\]|\\.)*"/gu, unmarked);

/**
 * What a step delivered: a message as `method(arguments)`, or a notification as its value.
 *
 * @param {Step} step
 */
export const delivery = ({ type, excerpt }) => {
  if (type === 'notify') return `→ ${data(excerpt)}`;
  if (type !== 'deliver') return type;
  const message = /^\["((?:[^"\\]|\\.)*)",\[(.*?)(\]\])?$/su.exec(data(excerpt));
  if (!message) return data(excerpt);
  // A transaction's first argument would crowd out the others.
  const caller = /^\{"funds":\[\],"height":\d+n,"sender":"\w+","time":\d+n\}/u;
  const args = message[2].replace(caller, '‹caller›');
  return `${message[1]}(${args})`;
};
