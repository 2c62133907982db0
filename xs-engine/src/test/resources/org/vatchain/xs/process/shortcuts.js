// Seeded makers of values and of orders of events, usual and not, for ShortcutsTest.
/* global E, Far, makeTagged, passStyleOf */
seed => {
  let state = seed;
  const below = bound => (state = (state * 48271) % 2147483647) % bound;
  const pick = items => items[below(items.length)];
  const some = make => Array.from({ length: below(4) }, make);

  const TEXTS = ['', 'a', '!', '#tag', '$0', '+1', '-', '.', 'é😀', '\0', '\ud800', '"\n\\', '7'];
  const NAMES = [...TEXTS, 'b', 'B', 'then', 'toJSON', '__proto__', 'payload', 'length', 'ab'];
  const shared = [Far('one', {}), Far('two', () => {}), harden(Promise.resolve(1))];

  const atom = () =>
    pick([
      ...[undefined, null, true, false, 0, -0, 1.5, -7, 1e21, NaN, Infinity, -Infinity],
      ...[0n, -1n, 2n ** 70n, Symbol.for('s'), Symbol.asyncIterator, ...TEXTS, ...shared],
      Far('fresh', {}),
    ]);

  const cycle = () => {
    const record = {};
    record.self = [record];
    return record;
  };

  const odd = () =>
    pick([
      () => () => {},
      () => Symbol('unregistered'),
      () => Error('within'),
      () => new Map(),
      () => new Array(2),
      () => Object.assign([1], { extra: 1 }),
      () => Object.create(null),
      () => Object.defineProperty({}, 'hidden', { value: 1 }),
      () => Object.defineProperty({}, 'got', { get: () => 1, enumerable: true }),
      () => ({ [Symbol.for('key')]: 1 }),
      () => ({ then: shared[1] }),
      () => ({ [Symbol.for('passStyle')]: 'tagged', [Symbol.toStringTag]: 'fake', payload: 1 }),
      () => Object.assign(Promise.resolve(), { extra: 1 }),
      () => Object.preventExtensions(Object.assign(Promise.resolve(), [{}])),
      () => new Proxy(harden({ a: 1 }), {}),
      () => Array.from({ length: 15 }).reduce(inner => [inner], 0),
      () => Array.from({ length: 300 }, () => Far('many', {})),
      () => Object.fromEntries(Array.from({ length: 70 }, (_, i) => [`k${70 - i}`, i])),
      cycle,
    ])();

  const value = depth => {
    const inner = () => value(depth - 1);
    const kind = depth ? below(20) : 0;
    if (kind < 5) return atom();
    if (kind < 11) return some(inner);
    if (kind < 17) return Object.fromEntries(some(() => [pick(NAMES), inner()]));
    return kind < 19 ? makeTagged(pick(TEXTS), harden(some(atom))) : odd();
  };

  const turns = async () => {
    const trace = [];
    const note = label => result => void trace.push(`${label}:${result}`);
    const promises = [Promise.resolve(1), Promise.reject(2)];
    for (let i = 0; i < 12; i += 1) {
      const [one, other] = [pick(promises), pick(promises)];
      const made = pick([
        () => one.then(() => other),
        () => one.then(undefined, () => i),
        () => one.then(() => Promise.reject(i).then()),
        () => one.finally(() => other),
        () => Promise.resolve(one),
        () => Promise.resolve({ then: resolve => resolve(i) }),
        () => Promise.race([Promise.resolve(i), Promise.reject(i)]),
        () => Promise.race([one.then(), other.then()]),
        () => E(one.then(() => ({ get: () => i }))).get(),
        () =>
          E(new HandledPromise(resolve => one.finally(() => resolve(() => i)).catch(() => {})))(),
        () => E(E({ get: () => ({ get: () => other }) }).get()).get(),
      ])();
      made.then(note(i), note(`not ${i}`));
      promises.push(made);
    }
    await Promise.allSettled(promises);
    return trace.join();
  };

  const iteration = () => {
    const trace = [];
    const array = some(() => below(9));
    pick([
      () => {},
      () => (array.length += 1),
      () => Object.defineProperty(array, 0, { get: () => trace.push('got') && (array.length = 1) }),
      () => Object.defineProperty(array, Symbol.iterator, { value: () => 'xy'[Symbol.iterator]() }),
    ])();
    const [first, second, ...rest] = array;
    const [only] = array;
    trace.push([first, second, rest, only], Array.of(0, ...array, ...array));
    const closures = [];
    for (const item of array) {
      closures.push(() => item);
      if (closures.length < 3) pick([() => array.push(7), () => array.pop(), () => {}])();
    }
    for (const [index, [letter]] of ['ab', 'é'].entries()) trace.push(index, letter, 'ab'[index]);
    return JSON.stringify([trace, closures.map(closure => closure())]);
  };

  const styleOf = specimen => {
    try {
      return passStyleOf(specimen);
    } catch (error) {
      return error.message;
    }
  };

  return {
    value: () => value(3),
    style: () => {
      const specimen = value(3);
      return [specimen, Object.freeze(specimen)].map(styleOf).join() + styleOf(harden(specimen));
    },
    turns,
    iteration,
  };
};
