import { E, Far } from '@endo/far';

/**
 * A guestbook. This function runs when the vat is deployed, and again at each upgrade. Variables
 * start afresh then, so whatever must last is kept in `baggage`.
 */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  if (!baggage.has('notes')) {
    baggage.init('notes', VatData.makeScalarBigMapStore('notes', { durable: true }));
  }
  const notes = baggage.get('notes');

  // A transaction can call these methods. The chain supplies the first argument.
  const guestbook = Far('Guestbook', {
    sign({ sender }, note) {
      // Check first: what a method did before it threw stays done.
      if (typeof note !== 'string') throw TypeError('a note is a string');
      if (note.length > 280) throw RangeError('a note has at most 280 characters');

      if (notes.has(sender)) notes.set(sender, note);
      else notes.init(sender, note);
      console.log(`${sender} signed`);
      return notes.getSize();
    },

    read({ sender }, author = sender) {
      return notes.has(author) ? notes.get(author) : null;
    },
  });

  void E(chain).publish(guestbook);
  return Far('root', {});
}
