import { Fail } from '@endo/errors';
import { E, Far } from '@endo/far';

/** A counter that anyone can raise. Its count is in baggage, so it outlives an upgrade. */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  if (!baggage.has('count')) baggage.init('count', 0);

  // A transaction can call these methods. The first argument says who signed it.
  const counter = Far('Counter', {
    increment({ sender }, by = 1) {
      const count = baggage.get('count') + by;
      (Number.isSafeInteger(by) && by > 0 && Number.isSafeInteger(count)) ||
        Fail`the step must be a positive whole number that keeps the count below 2^53`;
      baggage.set('count', count);
      console.log(`${sender} raised the count to ${count}`);
      return count;
    },
    read: () => baggage.get('count'),
  });

  void E(chain).publish(counter);
  return Far('root', {});
}
