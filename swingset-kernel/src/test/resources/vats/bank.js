import { E, Far } from '@endo/far';

/** A contract as the chain deploys it. Its versions differ only in their tariff. */
export const makeBank =
  tariff =>
  (_vatPowers, { chain }, baggage) => {
    if (!baggage.has('total')) baggage.init('total', 0);
    const receipts = [];
    void E(chain).publish(
      Far('bank', {
        deposit(_caller, amount) {
          baggage.set('total', baggage.get('total') + amount - tariff.fee(amount));
          receipts.push(Far('receipt', {}));
          return [baggage.get('total'), receipts.at(-1)];
        },
        describe: () => `${tariff.name} with ${receipts.length} receipts`,
        echo: (caller, ...args) => [caller, ...args],
        fail() {
          throw RangeError('no luck');
        },
        spin() {
          baggage.set('total', -1);
          for (;;);
        },
        huge: () => 'x'.repeat(100_000),
        announce: (_caller, text) =>
          E(E(E(chain).getStorageNode()).makeChildNode('news')).setValue(text),
      }),
    );
    return Far('root', { secret: () => 'secret' });
  };
