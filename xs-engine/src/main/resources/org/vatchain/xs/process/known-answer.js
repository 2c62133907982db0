// Visits each way in which CPUs, compilers and C libraries differ. What it finds stays on the heap,
// which is hashed along with the script's value and its computrons.
(async () => {
  /** @type {(message: ArrayBufferLike) => void} */
  const issueCommand = Reflect.get(globalThis, 'issueCommand');
  const view = new DataView(new ArrayBuffer(8));
  /** @param {number} number */
  const bitsOf = number => {
    view.setFloat64(0, number);
    return view.getBigUint64(0).toString(16);
  };
  /** @param {() => unknown} action */
  const outcomeOf = action => {
    try {
      return action();
    } catch (error) {
      return String(error);
    }
  };
  /** @param {number} depth */
  const nested = depth => `${'('.repeat(depth)}1${')'.repeat(depth)}`;
  /** @returns {number} */
  const deepestCall = (depth = 0) => (depth < 200 ? 1 + deepestCall(depth + 1) : 0);

  const zero = [].length;
  const samples = [
    -1e300,
    -2.5,
    -0.3,
    -0,
    5e-324,
    1e-7,
    0.7,
    1.37,
    10,
    709.7,
    2 ** 70,
    zero / zero,
  ];
  const edges = [0, 1, -1, 46341, 65536, 2147483647, -2147483647, 1 << 31, 2 ** 31, 2 ** 53];
  const limbs = [0n, 1n, -4n, 2n ** 32n - 1n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 96n - 2n ** 32n];
  const functions = Object.getOwnPropertyNames(Math).filter(
    name => typeof Reflect.get(Math, name) === 'function' && name !== 'random',
  );
  const found = {
    math: functions.map(name => samples.map(x => bitsOf(Reflect.get(Math, name)(x, 1.37)))),
    operators: samples.map(x => [x ** 3, 1.37 ** x, x % 7, x * 0.1 + 0.3, x | 0, x >>> 0, -x]),
    integers: [2147483647 * 3, -2147483648 % -1, 1 << 33, new Uint32Array(samples)],
    // The heap shows whether each result is held as an integer or as a double.
    edges: edges.flatMap(a => edges.flatMap(b => [a + b, a - b, a * b, a % b, a << b, -a, a++])),
    carries: limbs.flatMap(a => limbs.flatMap(b => [a + b, a - b, a * b, a ^ b, a >> (b % 70n)])),
    nans: new Uint8Array(new Float32Array([zero / zero, -(zero / zero), 1, -0]).sort().buffer),
    numerals: samples.map(x => [x.toString(3), x.toExponential(20), parseFloat(`${x}1`)]),
    lengths: [2 ** 32 + 1, 2 ** 40].map(length =>
      outcomeOf(() => Reflect.apply(Math.max, 0, { length })),
    ),
    dates: [2020, 1e10, -1e300].map(year => String(new Date(year, 1, 1))),
    text: [
      '\u00e9' < 'z',
      'Stra\u00dfe'.toUpperCase(),
      'e\u0301'.normalize(),
      'a'.localeCompare('B'),
    ],
    bytes: new TextDecoder().decode(new TextEncoder().encode('\0\u00e9\ud800\u{1f600}')),
    bigints: [
      7n ** 200n % 1000003n,
      (1n << 200n) / -12345678901234567n,
      BigInt.asIntN(33, -5n << 31n),
    ],
    patterns: [/(?<=\d)(\p{L}+?)(\d)/iu.exec('12\u00c9t\u00e93'), 'a.b'.split(/\b/)],
    depths: [deepestCall(), ...[5000, 50000].map(n => outcomeOf(() => (0, eval)(nested(n))))],
    order: [...new Set(samples.map(x => ({ x })))].sort(() => 0).map(({ x }) => x),
    json: JSON.stringify(JSON.parse('{"b":[1e21,-0,"\\u2028"],"1":null}')),
  };

  // Enough garbage for a few collections, some of it weakly held.
  const memo = new WeakMap();
  for (let i = 0; i < 3000; i++) {
    memo.set(i % 100 ? {} : memo, [await i, 'x'.repeat(10000)]);
  }

  // The vatstore's cache: misses, hits, equal writes, keys that collide and values that do not fit.
  /** @param {string[]} fields */
  const syscall = (...fields) =>
    issueCommand(new TextEncoder().encode(JSON.stringify(['syscall', fields])).buffer);
  for (let i = 0; i < 600; i++) {
    syscall('vatstoreGet', `\u00e9"${i % 400}`);
    syscall('vatstoreSet', `${i % 300}`, 'v'.repeat(i % 2 ? 1 : i));
    syscall(i % 7 ? 'vatstoreGet' : 'vatstoreDelete', `${i % 300}`);
  }
  Object.assign(globalThis, { found, memo });
  issueCommand(new TextEncoder().encode(Object.values(found).join('\n')).buffer);
})();
