// The vat that client.test.js calls.
import { E, Far } from '@endo/far';

/** @import { BuildRootObject, Caller, Chain, Remote } from '@vatchain/types' */

/** @param {Remote<Chain>} chain */
export const makeBoard = chain => {
  const node = E(chain).getStorageNode();
  let posts = 0n;
  return Far('Board', {
    /** @param {Caller} caller @param {string} text */
    post({ sender, funds }, text) {
      if (!text) throw Error('nothing to post');
      void E(node).setValue(text);
      void E(chain).emit('post', { text });
      return { number: (posts += 1n), sender, funds };
    },
    whoAsks: (/** @type {Caller} */ { sender }) => sender,
    async refuseLater() {
      await E(chain).getAddress();
      throw Error('too late');
    },
  });
};

/** @type {BuildRootObject} */
export const buildRootObject = (_vatPowers, { chain }) => {
  void E(chain).publish(makeBoard(chain), { payable: ['post', 'refuseLater'] });
  return Far('root', {});
};
