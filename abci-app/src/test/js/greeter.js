import { E, Far } from '@endo/far';

/** Counts its greetings in baggage, and greets with the word in its parameters. */
export function buildRootObject(_vatPowers, { chain, word }, baggage) {
  if (!baggage.has('count')) baggage.init('count', 0);
  const greeter = Far('Greeter', {
    greet(_caller, name) {
      baggage.set('count', baggage.get('count') + 1);
      return `${word}, ${name} (${baggage.get('count')})`;
    },
    spin() {
      for (;;);
    },
    refund: ({ sender }, amount) =>
      E(chain).pay(sender, [{ denom: 'ubld', amount: BigInt(amount) }]),
  });
  void E(chain).publish(greeter);
  return Far('root', {});
}
