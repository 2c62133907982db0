// Sends a message, and waits for its outcome by event.
import { sha256 } from '@cosmjs/crypto';
import { toHex } from '@cosmjs/encoding';
import { calculateFee } from '@cosmjs/stargate';
import { TxRaw } from 'cosmjs-types/cosmos/tx/v1beta1/tx';
import { FULFILLED, PENDING } from './node.js';
import { subscribe, SUBSCRIBED } from './subscription.js';

/** @import { SigningStargateClient } from '@cosmjs/stargate' */
/** @import * as api from './api.js' */
/** @import { Node } from './node.js' */

const GAS_MARGIN = 1.4;

/** A mempool drops a transaction after two minutes, and no event tells of that. */
const INCLUSION_SECONDS = 150;

/** @implements {api.Rejection} */
export class Rejection extends Error {
  name = 'Rejection';

  /** @param {string} message @param {string} [txHash] */
  constructor(message, txHash, keptFunds = '') {
    super(message);
    this.txHash = txHash;
    this.keptFunds = keptFunds;
  }
}

/** @param {Record<string, any>} outcome @param {string} [txHash] */
export const resultOf = ({ state, result, keptFunds }, txHash) => {
  if (state !== FULFILLED) throw new Rejection(result, txHash, keptFunds);
  return JSON.parse(result);
};

/**
 * @param {Node} node
 * @param {SigningStargateClient} cosmjs
 * @param {api.SignerOptions & { address: string, gasPrice: string }} account
 * @returns {api.SigningChain['send']}
 */
export const makeSend = (node, cosmjs, { address, gasPrice, granter, feeGranter }) => {
  /** @param {api.Message} message */
  const underGrant = message => ({
    typeUrl: '/cosmos.authz.v1beta1.MsgExec',
    value: { grantee: address, msgs: [cosmjs.registry.encodeAsAny(message)] },
  });

  /** @param {api.Message} message @param {api.SendOptions} options */
  const sign = async (message, { gas, memo = '' }) => {
    const messages = [granter ? underGrant(message) : message];
    gas ??= Math.ceil(GAS_MARGIN * (await cosmjs.simulate(address, messages, memo)));
    const fee = { ...calculateFee(gas, gasPrice), ...(feeGranter && { granter: feeGranter }) };
    return TxRaw.encode(await cosmjs.sign(address, messages, fee, memo)).finish();
  };

  /**
   * Broadcasts a transaction, and returns once it has succeeded in a block.
   *
   * @param {Uint8Array} bytes
   * @param {AbortSignal} [signal]
   */
  const include = async (bytes, signal) => {
    const hash = toHex(sha256(bytes)).toUpperCase();
    const limits = [AbortSignal.timeout(1000 * INCLUSION_SECONDS), ...(signal ? [signal] : [])];
    const query = `tm.event='Tx' AND tx.hash='${hash}'`;
    let isSent = false;
    for await (const notice of subscribe(node.url, query, AbortSignal.any(limits))) {
      if (!isSent) {
        await cosmjs.broadcastTxSync(bytes);
        isSent = true;
        continue;
      }
      const tx = notice === SUBSCRIBED ? await cosmjs.getTx(hash) : notice.TxResult.result;
      if (tx?.code) throw Error(`${hash} failed with code ${tx.code}: ${tx.log ?? tx.rawLog}`);
      if (tx) return hash;
    }
    signal?.throwIfAborted();
    throw Error(`no block has taken ${hash} in ${INCLUSION_SECONDS} seconds`);
  };

  /** @param {string} txHash @param {AbortSignal} [signal] */
  const outcomeOf = async (txHash, signal) => {
    const dispatched = granter ? [0] : [];
    const ask = async () => (await node.query('outcome', { txHash, dispatched })).answer;
    // Most are settled in the transaction's own block.
    let outcome = await ask();
    if (outcome.state !== PENDING) return outcome;
    const query = `tm.event='NewBlockEvents' AND vat_outcome.tx_hash='${txHash}'`;
    for await (const _notice of subscribe(node.url, query, signal)) {
      outcome = await ask();
      if (outcome.state !== PENDING) return outcome;
    }
    throw signal?.reason;
  };

  // CosmJS reads the sequence from the last block, so each transaction waits for the one before.
  /** @type {Promise<unknown>} */
  let previous = Promise.resolve();

  return async (message, options = {}) => {
    const included = previous.then(async () =>
      include(await sign(message, options), options.signal),
    );
    previous = included.catch(() => {});
    const txHash = await included;
    return resultOf(await outcomeOf(txHash, options.signal), txHash);
  };
};
