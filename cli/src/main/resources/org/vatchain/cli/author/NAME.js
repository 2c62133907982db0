import { E, Far } from '@endo/far';

/** @import { Baggage, BuildRootObject, Caller, MapStore } from '@vatchain/types' */
/** @typedef {ReturnType<typeof makeGuestbook>} Guestbook */

/**
 * A transaction can call these methods. The chain supplies the first argument.
 *
 * @param {Baggage} baggage
 */
const makeGuestbook = baggage => {
  if (!baggage.has('notes')) {
    baggage.init('notes', VatData.makeScalarBigMapStore('notes', { durable: true }));
  }
  /** @type {MapStore<string, string>} */
  const notes = baggage.get('notes');

  return Far('Guestbook', {
    /** @param {Caller} caller @param {string} note */
    sign({ sender }, note) {
      // Check first: what a method did before it threw stays done.
      if (typeof note !== 'string') throw TypeError('a note is a string');
      if (note.length > 280) throw RangeError('a note has at most 280 characters');

      if (notes.has(sender)) notes.set(sender, note);
      else notes.init(sender, note);
      console.log(`${sender} signed`);
      return notes.getSize();
    },

    /** @param {Caller} caller @param {string} [author] */
    read({ sender }, author = sender) {
      return notes.has(author) ? notes.get(author) : null;
    },
  });
};

/**
 * This runs when the vat is deployed, and again at each upgrade. Variables start afresh then, so
 * whatever must last is kept in `baggage`.
 *
 * @type {BuildRootObject}
 */
export const buildRootObject = (_vatPowers, { chain }, baggage) => {
  void E(chain).publish(makeGuestbook(baggage));
  return Far('root', {});
};
