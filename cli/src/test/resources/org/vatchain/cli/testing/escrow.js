import { E, Far } from '@endo/far';

/** Holds coins, and pays them to someone after a time. */
export function buildRootObject(_vatPowers, { chain, greeting }, baggage) {
  const escrow = Far('Escrow', {
    async hold({ funds }, to, seconds) {
      if (funds.length === 0) throw Error('there is nothing to hold');
      const count = baggage.has('count') ? baggage.get('count') + 1 : 1;
      if (count === 1) baggage.init('count', count);
      else baggage.set('count', count);
      console.log(`holding for ${seconds} s`);

      await E(E(chain).getTimer()).delay(BigInt(seconds));
      await E(chain).pay(to, funds);
      await E(E(chain).getStorageNode()).setValue(`paid ${to}`);
      return count;
    },
    describe: ({ sender, time }) => ({
      greeting,
      sender,
      time,
      count: baggage.has('count') ? baggage.get('count') : 0,
    }),
  });
  void E(chain).publish(escrow, { payable: ['hold'] });
  return Far('root', {});
}
