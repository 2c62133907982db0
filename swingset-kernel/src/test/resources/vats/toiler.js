import { Far } from '@endo/far';

/** Work of the kinds that take longest to replay or to load. */
export function buildRootObject(_vatPowers, _parameters, baggage) {
  const heap = [];
  baggage.init('count', 0);
  return Far('root', {
    ping: () => 'here',
    loop() {
      for (let i = 0; i < 500_000; i += 1);
    },
    // The dearest computrons that the meter's survey has found.
    spawn() {
      for (let i = 0; i < 50_000; i += 1) (async () => await 0)();
    },
    store() {
      for (let i = 0; i < 400; i += 1) baggage.set('count', baggage.get('count') + 1);
    },
    grow(megabytes) {
      for (let i = 0; i < megabytes * 8_000; i += 1) heap.push({ i, text: `item ${heap.length}` });
    },
  });
}
