// Seeded random use of what the engine implements itself. Its value is one ASCII line for each case.
(() => {
  'use strict';
  let seed = 1;
  const below = bound => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % bound;
  };
  const pick = choices => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);

  const lines = [];
  const reveal = (_, value) => {
    if (Object.is(value, -0)) return 'minus zero';
    return ['number', 'bigint', 'undefined'].includes(typeof value)
      ? `${typeof value} ${value}`
      : value;
  };
  const note = (label, action) => {
    let outcome;
    try {
      outcome = action();
    } catch (error) {
      outcome = error.name;
    }
    const line = JSON.stringify([label, outcome], reveal);
    lines.push(line.replace(/[^ -~]/g, unit => `<${unit.charCodeAt(0)}>`));
  };

  const operands = [0, -0, 1, -1, 7, 32, 0.5, -2.5, NaN, Infinity, 2 ** 31 - 1, -(2 ** 31) | 0];
  operands.push(
    2 ** 31,
    2 ** 32 + 5,
    -(2 ** 53),
    2 ** 64 + 4096,
    '',
    '7',
    'a',
    null,
    undefined,
    true,
    3n,
  );
  for (const operator of '+ - * / % & | ^ << >> >>> < <= > >= === !== && ??'.split(' ')) {
    const apply = (0, eval)(
      `(a, b) => [a ${operator} b, a ${operator} b ? a++ : b--, a, b, !a, typeof a]`,
    );
    for (const a of operands) for (const b of operands) note([a, operator, b], () => apply(a, b));
  }

  // Limbs of all ones carry, and limbs of zeros borrow.
  const anyBigInt = () =>
    some(3, () => pick([0, 1, 2 ** 31, 2 ** 32 - 1, below(2 ** 24)])).reduce(
      (number, limb) => number * 2n ** 32n + BigInt(limb),
      0n,
    ) * pick([1n, -1n]);
  for (let i = 0; i < 1500; i++) {
    const [a, b, bits] = [anyBigInt(), anyBigInt(), pick([0, 1, 31, 32, 33, 64, below(140)])];
    note([a, b, bits], () => [
      [a + b, a - b, a * b, a & b, a | b, a ^ b, ~a, -a, a < b, a === -b, a ** BigInt(bits % 5)],
      [a << BigInt(bits), a >> BigInt(bits), a << BigInt(-bits), a >> BigInt(-bits)],
      [BigInt.asIntN(bits, a), BigInt.asUintN(bits, a), BigInt64Array.of(a)[0], BigInt(`${a}`)],
    ]);
  }

  const anyText = most =>
    some(most, () =>
      pick(below(4) ? 'aab1 ' : [...'A\n"\\/\0\x01\u00e9\u20ac\u{1f600}', '\ud800']),
    ).join('');
  for (let i = 0; i < 1500; i++) {
    const text = anyText(3) + pick(['', 'a'.repeat(60), '\u00e9'.repeat(400)]) + anyText(9);
    const other = text.slice(0, below(text.length + 1)) + anyText(2);
    const at = below(text.length + 2);
    note([text, other, at], () => [
      [text.length, text[at], text.charCodeAt(at), text.slice(at), text.indexOf('b', at)],
      [text === other, text < other, text.startsWith(other), { [text]: 1 }[other]],
      [...new TextEncoder().encode(text)].join(),
    ]);
    const bytes = Uint8Array.from(
      some(8, () => pick([0, 65, 0x80, 0xa0, 0xbf, 0xc3, 0xe0, 0xed, 0xf0, 0xf4])),
    );
    const decoder = new TextDecoder();
    note(
      bytes.join(),
      () =>
        decoder.decode(bytes.subarray(0, 3), { stream: true }) + decoder.decode(bytes.subarray(3)),
    );
  }

  const anyData = depth => {
    const kind = below(depth ? 6 : 3);
    if (kind < 3)
      return kind ? anyText(5) : pick([0, 12, -3, 1.5, 1e21, 2 ** 31, null, true, undefined]);
    const items = some(4, () => anyData(depth - 1));
    return kind === 3 ? items : Object.fromEntries(items.map(item => [anyText(2), item]));
  };
  for (let i = 0; i < 1500; i++) {
    const json = JSON.stringify([anyData(3)]);
    const at = below(json.length);
    const damaged =
      json.slice(0, at) +
      pick(['', ' ', '-', '0', 'e', '.', ',', '"', '\\u0041']) +
      json.slice(at + below(2));
    note(json, () => JSON.parse(json));
    note(damaged, () => JSON.parse(damaged));
  }

  const anyAtom = depth => {
    const groups = ['(', '(', '(?:', '(?=', '(?!', '(?<=', '(?<!'];
    if (depth && !below(3)) {
      const opening = pick(groups);
      return `${opening}${anyPattern(depth - 1)})${/[=!]/.test(opening) ? '' : anyCount()}`;
    }
    return below(6)
      ? pick(['a', 'b', '.', '[ab]', '[^a]', '\\w', '\u00e9']) + anyCount()
      : pick(['^', '$', '\\b']);
  };
  const anyCount = () =>
    below(2) ? '' : pick(['*', '+', '?', '{2}', '{1,2}']) + pick(['', '', '?']);
  const anyPattern = depth =>
    some(3, () => anyAtom(depth)).join('') + (below(4) ? '' : `|${anyAtom(depth)}`);
  for (let i = 0; i < 4000; i++) {
    const source = anyPattern(2);
    const pattern = RegExp(
      source.match(/\((?!\?)/) && below(2) ? `${source}\\1` : source,
      pick(['', 'i', 'm', 'y']),
    );
    const text = anyText(10);
    note([pattern.source, pattern.flags, text], () => pattern.exec(text));
  }

  const keys = [
    0,
    -0,
    1,
    1.5,
    NaN,
    'a',
    '1',
    1n,
    -1n,
    true,
    null,
    undefined,
    ...some(40, () => ({})),
  ];
  const map = new Map();
  const record = {};
  let cursor = map.values();
  for (let i = 0; i < 6000; i++) {
    const key = below(2) ? pick(keys) : below(60);
    const name = `name${below(20)}`;
    const removes = below(10) < (i % 2000 < 1000 ? 2 : 8);
    if (!below(500)) map.clear();
    note(i, () => {
      const changes = removes
        ? [map.delete(key), delete record[name]]
        : [map.set(key, i).size, (record[name] = i)];
      const { value, done } = below(3) ? {} : cursor.next();
      if (done) cursor = map.values();
      return [changes, value, done, map.get(pick(keys)), record[`name${below(20)}`], record.name19];
    });
  }
  return lines.join('\n');
})();
