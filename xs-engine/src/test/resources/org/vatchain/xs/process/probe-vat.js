import { E, Far, passStyleOf } from '@endo/far';
import { makeTagged } from '@endo/pass-style';

export const buildRootObject = (vatPowers, _parameters, baggage) => {
  const table = VatData.makeScalarBigMapStore('table', { durable: true });
  baggage.init('table', table);
  const makeThing = VatData.defineKind('thing', n => ({ n }), { get: ({ state }) => state.n });
  const shelf = VatData.makeScalarBigMapStore('shelf');
  const kept = [];
  const compartment = new Compartment({ Base64, TextDecoder, TextEncoder });
  const powers = new Compartment({ E, Far, HandledPromise, makeTagged, passStyleOf });

  return Far('probe', {
    // The prefix keeps smallcaps from escaping the result.
    evaluate: async script => `=${await compartment.evaluate(script)}`,

    make: script => powers.evaluate(script),
    echo: value => value,

    log: text => {
      console.log(text);
      vatPowers.testLog(text);
      table.init(text, table.getSize());
      Promise.reject(Error('nobody listens'));
      return table.get(text);
    },

    // The thing's representative is garbage after each of these, and is built again if collected.
    shelve: n => void shelf.init(n, makeThing(n)),
    revisit: n => shelf.get(n).get(),

    // Leaves garbage of every kind that liveslots watches through weak references.
    churn: ([n, imported]) => {
      const thing = makeThing(n);
      const weak = new WeakMap([[thing, n]]);
      weak.set(imported, thing);
      table.init(`key${n}`, harden({ n, text: 'x'.repeat(n % 50) }));
      kept[n % 7] = { weak, imported, filler: Array.from({ length: 300 }, (_, i) => ({ i })) };
      return thing.get() + table.getSize();
    },
  });
};
