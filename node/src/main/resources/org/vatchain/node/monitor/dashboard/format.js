// Numbers and smallcaps, as people read them.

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

const ERROR = /\{"#error":"((?:[^"\\]|\\.)*)(?:",(?:"errorId":"[^"]*",)?"name":"(\w+)"\})?/gu;

/**
 * The start of a smallcaps body. It may be cut anywhere, so it is only tidied, and not parsed.
 *
 * @param {string} excerpt
 */
export const data = excerpt =>
  excerpt
    .slice(1)
    .replace(/"(?:[^"\\]|\\.)*"/gu, unmarked)
    .replace(ERROR, (_all, message, name = 'Error') => `${name}: ${message}`);

/**
 * The node escapes line breaks, for the sake of logs.
 *
 * @param {string} text
 */
export const inLines = text => text.replaceAll('\\n', '\n');

const DEEDS = new Map([
  ['create', 'start'],
  ['replay', 'upgrade by replay'],
  ['drophistory', 'drop history'],
  ['mistake', 'save'],
]);

/**
 * What a step or a call delivered: a message as `method(arguments)`, a notification as its value,
 * and anything else in a word.
 *
 * @param {{ type: string, data: string }} delivered
 */
export const delivery = ({ type, data: body }) => {
  if (type === 'notify') return `→ ${data(body)}`;
  if (type !== 'deliver' && type !== 'pay') return DEEDS.get(type) ?? type;
  const message = /^\["((?:[^"\\]|\\.)*)",\[(.*?)(\]\])?$/su.exec(data(body));
  if (!message) return data(body);
  // A transaction's first argument would crowd out the others.
  const caller = /^\{"funds":\[\],"height":\d+n,"sender":"\w+","time":\d+n\}/u;
  const args = message[2].replace(caller, '‹caller›');
  return `${message[1]}(${args})`;
};

/** @param {string} level of a console line */
export const toneOf = level =>
  level === 'warn' ? 'warn' : level === 'error' || level === 'thrown' ? 'error' : '';
