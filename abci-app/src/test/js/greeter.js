import { E, Far } from '@endo/far';

// A row this long is not in the engine's cache, so the vat sees it when a test tampers with it.
const rowOf = count => harden([count, ' '.repeat(512)]);

/** Counts its greetings in baggage, and greets with the word in its parameters. */
export function buildRootObject(_vatPowers, { chain, word }, baggage) {
  if (!baggage.has('count')) baggage.init('count', rowOf(0));
  const greeter = Far('Greeter', {
    greet(_caller, name) {
      const count = baggage.get('count')[0] + 1;
      baggage.set('count', rowOf(count));
      return `${word}, ${name} (${count})`;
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
