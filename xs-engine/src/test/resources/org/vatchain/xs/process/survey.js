// The cases of MeterSurvey: every built-in that a vat can reach, called with awkward values, and
// cases for operators, syntax and the collector.
(() => {
  const N = 30000;
  const range = length => Array.from({ length }, (_, i) => i);
  const nest = (length, wrap) => range(length).reduce(wrap, {});
  const values = {
    ascii: 'a'.repeat(N),
    almost: `${'a'.repeat(N / 2)}b`,
    accents: '\u00e9\u0301\u{1f600}'.repeat(N / 4),
    marks: `a${'\u0315\u0300'.repeat(N / 8)}`,
    digits: '7'.repeat(N),
    spaces: ' '.repeat(N),
    dense: range(N).map(i => (i * 7919) % N),
    words: range(N).map(i => `word${i}`),
    sparse: Object.fromEntries(range(1000).map(i => [i * 1000, i])),
    endless: { length: 2 ** 32 - 2 },
    record: Object.fromEntries(range(3000).map(i => [`key${i}`, i])),
    heir: nest(N, parent => Object.create(parent)),
    arrayHeir: nest(N / 3, parent => Object.setPrototypeOf([], parent)),
    bytesHeir: nest(N / 3, parent => Object.setPrototypeOf(new Uint8Array(), parent)),
    bound: range(3000).reduce(
      target => target.bind(),
      function () {},
    ),
    proxy: nest(3000, target => new Proxy(target, {})),
    floats: Float64Array.from(range(N), i => Math.sin(i)),
    bytes: new Uint8Array(N),
    buffer: new ArrayBuffer(10 * N),
    view: new DataView(new ArrayBuffer(N)),
    map: new Map(range(N).map(i => [i, i])),
    set: new Set(range(N)),
    weakMap: new WeakMap(),
    weakSet: new WeakSet(),
    pattern: /(a|\S)*?c/giu,
    huge: 7n ** 20000n,
    tiny: Math.PI * 1e-300,
    vast: Math.PI * 1e300,
    count: N,
    date: new Date(8e15),
    noop: () => {},
    promise: new Promise(() => {}),
    error: Error('a'.repeat(N)),
    symbol: Symbol('a'.repeat(N)),
    encoder: new TextEncoder(),
    decoder: new TextDecoder(),
    TypedArray: Object.getPrototypeOf(Uint8Array),
  };
  const receivers = {
    Array: ['dense', 'words', 'endless', 'floats', 'accents'],
    ArrayBuffer: ['buffer'],
    BigInt: ['huge'],
    DataView: ['view'],
    Date: ['date'],
    Error: ['error'],
    Function: ['noop'],
    Map: ['map'],
    Number: ['tiny', 'vast'],
    Object: ['record', 'heir', 'proxy'],
    Promise: ['promise'],
    RegExp: ['pattern'],
    Set: ['set'],
    String: ['ascii', 'accents', 'marks', 'spaces'],
    Symbol: ['symbol'],
    TextDecoder: ['decoder'],
    TextEncoder: ['encoder'],
    TypedArray: ['floats', 'bytes'],
    WeakMap: ['weakMap'],
    WeakSet: ['weakSet'],
  };
  const firsts =
    'almost accents digits dense sparse endless record heir floats pattern huge vast count noop set';
  const argumentLists = [
    '',
    '-1',
    '36',
    ...firsts.split(' ').flatMap(first => [first, `${first}, ${first}`]),
    'noop, noop, dense',
    'pattern, almost',
    'count, huge',
    'record, noop',
  ];

  const compartment = new Compartment({ ...values, Base64, harden, TextDecoder, TextEncoder });
  const { globalThis: scope } = compartment;
  const methodsOf = (path, object) =>
    Reflect.ownKeys(object)
      .map(key => (typeof key === 'string' ? `.${key}` : `[${key.description}]`))
      .filter(member => member !== '.constructor' && member !== '.__proto__')
      .map(member => path + member)
      .filter(method => {
        try {
          return typeof compartment.evaluate(method) === 'function';
        } catch {
          return false;
        }
      });
  const callsOf = name => {
    const value = scope[name];
    const statics = [name, `new ${name}`, ...methodsOf(name, value)];
    const methods = receivers[name] ? methodsOf(`${name}.prototype`, value.prototype) : [];
    return [
      ...statics.flatMap(callee => argumentLists.map(list => `${callee}(${list})`)),
      ...methods.flatMap(method =>
        receivers[name].flatMap(self =>
          argumentLists.map(list => `${method}.call(${self}, ${list})`),
        ),
      ),
    ];
  };
  const calls = Object.getOwnPropertyNames(scope)
    .filter(name => !(name in values) || name === 'TypedArray')
    .filter(name => name !== 'globalThis' && Object(scope[name]) === scope[name])
    .flatMap(callsOf);

  const others = [
    'for (let i = 0; ; i++) i * 1.5',
    'ascii + almost',
    'ascii < almost',
    'ascii === almost',
    'accents[20000]',
    'accents.charCodeAt(20000)',
    'record[ascii]',
    'record.missing',
    'delete record.missing, record.key2999',
    'heir.missing',
    ...['heir', 'arrayHeir', 'bytesHeir', 'proxy'].flatMap(object => [
      `'missing' in ${object}`,
      `7 in ${object}`,
      `${object}[7]`,
      `${object}[7] = 1, delete ${object}[7]`,
      `${object}.missing = 1, delete ${object}.missing`,
      `Reflect.get(${object}, 'missing')`,
      `Reflect.set(${object}, 'missing', 1, {})`,
      `Object.setPrototypeOf({}, ${object})`,
    ]),
    'Object.isExtensible(proxy), Object.getPrototypeOf(proxy), Array.isArray(proxy)',
    'Reflect.ownKeys(proxy)',
    'bound()',
    'new bound()',
    'record instanceof bound',
    'heir instanceof Array',
    'proxy.missing',
    'for (const key in record);',
    'for (const key in heir);',
    'for (const character of accents);',
    '({ ...record })',
    '[...dense]',
    'dense.unshift(dense.shift())',
    'sparse[1] = 1, delete sparse[1]',
    'map.set(map.keys().next().value, map.delete(5)).set(5)',
    'vast % 3',
    'vast % tiny',
    'tiny * 1e-10 * 0.3',
    'for (let x = 1e-310; ; ) x = x * 0.5 / 0.5',
    'vast ** 0.3',
    'Math.tan(vast)',
    'Math.acos(0.3)',
    'Math.asinh(0.3)',
    'String(tiny)',
    "Number('2.2250738585072011e-308')",
    'date.toString()',
    "Date.parse('2020-01-01T00:00:00')",
    'huge * huge',
    '(huge * huge) / (huge + 1n)',
    'huge << 100000n',
    'null.missing',
    "Error('x').stack",
    'throw 1',
    'Symbol()',
    'for (let i = 0; ; i++) ({})[`name${i}`]',
    'for (const object = {}; ; ) object[Symbol()] = 1',
    'for (const key = {}; ; ) new WeakSet().add(key), key.missing',
    'for (let list; ; ) list = { list }',
    'for (const all = []; ; ) all.push(new ArrayBuffer(1 << 24))',
    'for (const all = []; ; ) all.push({})',
    'for (let i = 0, all = new Map(); ; i++) all.set(i, {})',
    'for (let i = 0, all = new Set(); ; i++) all.add(`${i}`)',
    'for (let i = 0, all = Array(1e6).fill(); ; i++) all[(i * 7919) % 1e6] = [ascii.slice(0, 99)]',
    'for (let key = {}; ; key = weakMap.get(key)) weakMap.set(key, {})',
    'for (;;) Promise.reject()',
    'for (;;) promise.then()',
    'for (;;) (async () => await 0)()',
    'for (const _ of (function* () { for (;;) yield })());',
    "/(a+)+$/.test('a'.repeat(40) + 'b')",
    '/(a*)*\\1\\1c/i.test(ascii)',
    '/[\\p{L}\\p{N}]+?!/iu.test(accents)',
    "RegExp('[\\\\p{L}\\\\P{Lu}]', 'iu')",
    "RegExp('(?<=a)'.repeat(3000))",
    "RegExp('[\\\\0-\\\\u{10ffff}]', 'iu')",
    "RegExp('[\\\\p{RGI_Emoji}--\\\\q{a}]', 'iv')",
    "RegExp(`${'['.repeat(2000)}\\\\p{L}${']'.repeat(2000)}`, 'iv')",
    "RegExp(words.slice(0, 3000).map(word => `(?<${word}>)`).join(''))",
    "RegExp(`[${[...accents].reverse().join('')}]`, 'i')",
    'pattern.source + pattern.flags',
    'Object.groupBy(words, word => word)',
    'Map.groupBy(dense, number => number)',
    'for (;;) Array.fromAsync(dense)',
    'for (;;) weakMap.set(Symbol(), 1)',
    'tiny.toFixed(100) + vast.toPrecision(100) + (1.5).toFixed(1)',
    "(0, eval)('1')",
    "(0, eval)(words.slice(0, 3000).map(word => `let ${word};`).join(''))",
    "(0, eval)(`${'('.repeat(2000)}1${')'.repeat(2000)}`)",
    "(0, eval)(`${'a => '.repeat(1000)}1`)",
    'new Compartment()',
    'harden(JSON.parse(JSON.stringify(record)))',
  ];

  globalThis.survey = {
    calls: () => calls,
    others,
    once: index => {
      try {
        compartment.evaluate(`void ${calls[index]}`);
      } catch {
        // Most of the calls are nonsense.
      }
    },
    forever: source => compartment.evaluate(`for (;;) try { ${source} } catch {}`),
  };
})();
