// Seeded random formatting, parsing and matching. Its value is one ASCII line for each case, which
// must be what Node 20 gives in any time zone.
(() => {
  'use strict';
  const ROUNDS = 600;

  let seed = 1;
  const below = bound => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % bound;
  };
  const pick = choices => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const words = text => text.split(' ');

  const lines = [];
  const reveal = (_, value) => {
    if (Object.is(value, -0)) return 'minus zero';
    if (ArrayBuffer.isView(value)) return [...value];
    return ['number', 'bigint', 'undefined'].includes(typeof value) ? `(${value})` : value;
  };
  const note = (label, action) => {
    const before = JSON.stringify(label, reveal);
    let outcome;
    try {
      outcome = action();
    } catch (error) {
      outcome = error.name;
    }
    const line = before + JSON.stringify(outcome, reveal);
    lines.push(line.replace(/[^ -~]/g, unit => `<${unit.charCodeAt(0)}>`));
  };
  const noteCall = (self, method, values) =>
    note([method, self, values], () => [self[method](...values), self]);

  const awkward = [0, -0, 1, 2, 3, -1, -2, 0.5, -1.5, 20, 100, 101, NaN, Infinity, -Infinity];
  awkward.push(2 ** 31, 2 ** 32 + 2, -(2 ** 32) - 1, '1', '', null, undefined, true);

  const bits = new DataView(new ArrayBuffer(8));
  const anyDouble = () => {
    for (let at = 0; at < 8; at++) bits.setUint8(at, below(256));
    const short = Number(`${pick([below(1000), 5, 95, 9995, below(2 ** 24)])}e${below(40) - 20}`);
    const near = pick([0, 0.5, 1e21, 5e-324, Number.MAX_VALUE, below(999) / 2 ** below(12)]);
    return pick([bits.getFloat64(0), short, short, near]) * pick([1, -1]);
  };
  for (let i = 0; i < ROUNDS; i++) {
    const number = anyDouble();
    for (const method of words('toFixed toExponential toPrecision')) {
      noteCall(number, method, [pick([below(4), below(25), below(101), pick(awkward)])]);
    }
    noteCall(number, 'toString', [pick([2, 16, 10, 2 ** 32 + 2, undefined])]);
    const digits = some(30, () => pick('0011179f')).join('');
    const text =
      pick(['', '', ...words('- + 0x 0b 0o -0 . 1e 0.')]) + digits + pick(['', ' ', 'e']);
    const radix = pick([undefined, 2, 8, 10, 16, 32]);
    note(['parse', text, radix], () => [Number(text), parseFloat(text), parseInt(text, radix)]);
    note(['bigint', text], () => BigInt(text));
    const tie = ((2n ** 53n + BigInt(below(8))) << BigInt(below(100))) + BigInt(below(3) - 1);
    const hex = `0x${tie.toString(16)}`;
    note(['tie', tie], () => [Number(tie), Number(-tie), Number(hex), (0, eval)(hex)]);
  }

  const two = bound => `${below(bound)}`.padStart(2, '0');
  for (let i = 0; i < ROUNDS; i++) {
    const date = new Date((below(2 ** 24) - 2 ** 23) * pick([1, 8e3, 4e7, 1.03e9]) + below(999));
    note(['date', date.getTime()], () => [date.toISOString(), date.toUTCString()]);
    note(['reparse', date.getTime()], () => Date.parse(date.toISOString()));
    const fields = some(7, () => pick([below(40), below(3000), pick(awkward)]));
    note(['UTC', fields], () => Date.UTC(...fields));
    const part = pick(words('FullYear Month Date Hours Minutes Seconds Milliseconds'));
    noteCall(pick([date, new Date(NaN)]), pick([`setUTC${part}`, 'setTime']), fields);
    const [year, month, day] = [1900 + below(200), two(14), two(33)];
    const time = `${two(25)}:${two(61)}${pick(['', `:${two(61)}`, `:00.${below(99999)}`])}`;
    const zone = pick(['Z', `+${two(24)}:${two(60)}`, `-${two(24)}${two(60)}`]);
    const name = pick(words('Jan feb March Sept DEC'));
    const clock = `${1 + below(12)}:${two(60)}${pick(['', ' am', ' PM'])}`;
    const place = pick(words('GMT UTC EST PDT GMT+0530 -0100 Z'));
    const text = pick([
      `${year}-${month}-${day}T${time}${zone}`,
      `${year}-${1 + below(12)}-${1 + below(28)} ${clock} ${place}`,
      `${pick([year, `+0${year}0`, `-00${year}`])}-0${1 + below(9)}`,
      `${1 + below(12)}/${1 + below(28)}/${pick([year, two(100)])} ${clock} ${place}`,
      `Tue, ${1 + below(28)} ${name} ${year} ${clock} ${place}`,
      `${name} ${1 + below(28)}, ${year} ${clock} ${place} (a comment)`,
    ]);
    note(['Date.parse', text], () => Date.parse(text));
  }

  const letters = [...'aab1 AZk_-/%\n\0\u00e9\u00df\u017f\u03a3\u03c3\u0130\u202b\u212a\u{10400}'];
  const anyText = most =>
    some(most, () => pick(below(20) ? letters : ['\ud800', '\udc00'])).join('');
  const textMethods = words(
    'at charAt charCodeAt codePointAt slice substr substring toLowerCase toUpperCase trim ' +
      'isWellFormed toWellFormed normalize bold link',
  );
  const searches = words('indexOf lastIndexOf includes startsWith endsWith split');
  const listMethods = words(
    'at copyWithin fill includes indexOf lastIndexOf slice join with toReversed toSorted',
  );
  for (let i = 0; i < 4 * ROUNDS; i++) {
    const [text, values] = [anyText(6), some(3, () => pick(awkward))];
    noteCall(text, pick(textMethods), values);
    noteCall(text, pick(searches), below(9) ? [anyText(1), ...values] : []);
    noteCall(text, pick(words('replace replaceAll')), [
      anyText(1),
      pick(words("$& $` $' $$ $1 $")),
    ]);
    const list = some(5, () => below(12));
    noteCall([...list], pick([...listMethods, 'splice', 'toSpliced', 'flat']), values);
    // Node 20 ignores the end that a typed array's fill() is given if the start is undefined.
    const defined = values.map(value => value ?? null);
    noteCall(
      Int16Array.from([9, ...list]).subarray(1),
      pick([...listMethods, 'subarray']),
      defined,
    );
  }
  const codes = words('%41 %2f %00 %c3%a9 %c0%80 %e0%80%80 %ed%a0%80 %f0%90%90%80 %f4%90%80%80');
  codes.push('%', '%u20ac', '%u2', '%e9');
  for (let i = 0; i < ROUNDS; i++) {
    const values = below(30) ? [some(2, () => (below(2) ? pick(codes) : anyText(2))).join('')] : [];
    for (const code of [escape, unescape, encodeURI, decodeURI, decodeURIComponent]) {
      note([code.name, values], () => code(...values));
    }
  }

  const anyData = depth => {
    const kind = below(depth ? 5 : 2);
    if (kind < 2) return pick([anyText(3), anyDouble(), null, undefined, () => {}, Object(1)]);
    const items = some(3, () => anyData(depth - 1));
    return kind === 2 ? items : Object.fromEntries(items.map(item => [pick('ab01'), item]));
  };
  const dropsSibling = function (key, value) {
    if (key === 'a') delete this.b;
    return value ?? key;
  };
  for (let i = 0; i < ROUNDS; i++) {
    const data = anyData(3);
    const replacer = pick([null, null, ['b', 0, '__proto__', 'b'], dropsSibling]);
    const indent = pick([2, '\t', '12345678901', 20, -1, Infinity, 2 ** 32 + 2, undefined]);
    note(['stringify', data, indent], () => JSON.stringify(data, replacer, indent));
  }

  const atoms = words(
    'a a b k A . ^ $ - ] { } / \u00e9 \u03c3 \u{10428} \\d \\w \\W \\s \\S \\b \\B \\1 \\2 \\8 \\0 ' +
      '\\01 \\141 \\x41 \\x4 \\u0041 \\u{41} \\cA \\c \\c1 \\k \\k<n> \\- \\/ \\a \\p{Lu} \\P{L} \\p',
  );
  const members = [...atoms, ...words('a-z A-Z \\0-\\x1f \\w-. z-a \u00e0-\u03ff')];
  const anyPattern = depth =>
    some(3, () => {
      const kind = below(depth ? 6 : 4);
      const inner = () => anyPattern(depth - 1) + (below(3) ? '' : `|${anyPattern(depth - 1)}`);
      const atom =
        kind < 3
          ? pick(below(2) ? 'ab.' : atoms)
          : kind < 4
            ? `[${pick(['', '^'])}${some(3, () => pick(members)).join('')}]`
            : `${pick(words('( ( (?: (?= (?! (?<= (?<! (?<n>'))}${inner()})`;
      return atom + (below(3) ? '' : pick(words('* + ? *? +? {2} {0,2} {1,} {2,1} {,1}')));
    }).join('');
  const anySet = depth => {
    const operand = () =>
      depth && !below(3)
        ? anySet(depth - 1)
        : pick(words('a b \\w \\d [a-k] \\p{Lu} \\q{ab|a|} \\- ('));
    return `[${pick(['', '', '^'])}${[operand(), ...some(2, operand)].join(pick(['', '--', '&&']))}]`;
  };
  for (let i = 0; i < 5 * ROUNDS; i++) {
    const flags = i % 5 ? pick(['', '', 'i', 'u', 'iu', 'm', 's', 'y']) : 'v';
    const source = flags === 'v' ? anySet(2) : anyPattern(2);
    const text = anyText(4) + pick(['', 'ab', 'aab']);
    note(['RegExp', source, flags, text], () => {
      const pattern = RegExp(source, flags);
      const match = RegExp(pattern).exec(text);
      return [`${pattern}`, match, match?.index, match?.groups];
    });
  }
  return lines.join('\n');
})();
