import { E, Far } from '@endo/far';

export function buildRootObject(_vatPowers, { chain, greeting = 'Hello' }, baggage) {
  if (!baggage.has('guests')) baggage.init('guests', 0);
  const greeter = Far('Greeter', {
    greet(_caller, name) {
      baggage.set('guests', baggage.get('guests') + 1);
      console.log(`greeting ${name}`);
      return `${greeting}, ${name}`;
    },
    guests: () => baggage.get('guests'),
    fail() {
      throw Error('no greeting for you');
    },
    spin() {
      for (;;);
    },
  });
  void E(chain).publish(greeter);
  return Far('root', {});
}
