import { E, Far } from '@endo/far';

/** A vat that does whatever a test needs of it. */
export function buildRootObject(vatPowers, parameters, baggage) {
  if (parameters.fail) throw Error('cannot start');
  const { makeScalarBigMapStore, makeScalarBigWeakMapStore } = vatPowers.VatData;
  if (!baggage.has('shelf'))
    baggage.init('shelf', makeScalarBigMapStore('shelf', { durable: true }));
  const shelf = baggage.get('shelf');
  const virtual = makeScalarBigMapStore('virtual');
  let weak = makeScalarBigWeakMapStore('weak');
  let total = 0;
  let thing = Far('thing', { ping: () => 'pong' });
  let settle;
  const hoarded = [];
  const recurse = () => 1 + recurse();

  return Far('root', {
    add: amount => (total += amount),
    echo: value => value,
    put: (key, value) => (shelf.has(key) ? shelf.set(key, value) : shelf.init(key, value)),
    keys: () => [...shelf.keys()],
    getThing: () => thing,
    takeThing() {
      const taken = thing;
      thing = undefined;
      return taken;
    },
    ignore() {},
    hoard: bytes => hoarded.push(new ArrayBuffer(bytes)),
    pad: length => 'x'.repeat(length),
    litter(count) {
      for (let i = 0; i < count; i += 1) void [{ i }, new ArrayBuffer(2048)];
    },
    poke: target => void E(target).poke(),
    hang: () => new Promise(resolve => (settle = resolve)),
    settle: value => settle(value),
    wait: async promise => `got ${await promise}`,
    remember: (key, value) => virtual.init(key, value),
    recall: key => [virtual.get(key)],
    noteWeakly: key => weak.init(key, 1),
    dropWeakStore() {
      weak = makeScalarBigWeakMapStore('weak');
    },
    callDevice: (device, method) => vatPowers.D(device)[method]('argument'),
    overdo(how) {
      total += 1000;
      shelf.init('overdone', true);
      if (how === 'stack') recurse();
      if (how === 'heap') for (const hoard = []; ;) hoard.push(new ArrayBuffer(1 << 26));
      for (;;);
    },
    exit: failed => (failed ? vatPowers.exitVatWithFailure : vatPowers.exitVat)('bye'),
  });
}
