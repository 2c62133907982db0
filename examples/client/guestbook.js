// The vat that sign.js calls. It publishes each entry to vstorage, at published.NAME.
import { E, Far } from '@endo/far';

/** @import { BuildRootObject, Caller } from '@vatchain/types' */

/** @type {BuildRootObject} */
export const buildRootObject = (_vatPowers, { chain }) => {
  const node = E(chain).getStorageNode();
  let entries = 0;

  const guestbook = Far('Guestbook', {
    /**
     * Returns the entry's number.
     *
     * @param {Caller} caller
     * @param {unknown} text
     */
    sign({ sender }, text) {
      if (typeof text !== 'string' || text.length > 280) {
        throw Error('an entry is a string of at most 280 characters');
      }
      entries += 1;
      void E(node).setValue(JSON.stringify({ number: entries, sender, text }));
      return entries;
    },
  });

  void E(chain).publish(guestbook);
  return Far('root', {});
};
