import { Registry } from '@cosmjs/proto-signing';
import {
  AminoTypes,
  createDefaultAminoConverters,
  defaultRegistryTypes,
  GasPrice,
  SigningStargateClient,
  StargateClient,
} from '@cosmjs/stargate';
import { events, follow } from './events.js';
import { createAminoConverters, registryTypes } from './messages.js';
import { nodeAt } from './node.js';
import { makeSend, resultOf } from './transactions.js';

/** @import * as api from './api.js' */
/** @import { Node } from './node.js' */

/** As in a result, a bigint becomes a decimal string. @param {unknown[]} args */
const toJson = args =>
  JSON.stringify(args, (_key, value) => (typeof value === 'bigint' ? `${value}` : value));

/** @param {Node} node @param {string} vat @returns {api.Vat<any>} */
const vatAt = (node, vat, defaultSender = '') => ({
  /** @param {string} method @param {any[]} rest */
  async read(method, ...[args = [], { sender = defaultSender } = {}]) {
    const { answer } = await node.query('call', { vat, method, args: toJson(args), sender });
    return resultOf(answer);
  },
  events: (attributes, options) =>
    events(node, `vat.${vat}`, { type: undefined, ...attributes }, options),
});

/** The node tells only the coin, since it could name any price. @param {Node} node */
const usualPrice = async node => {
  const { answer } = await node.query('config', {});
  return `0.01${/[a-z][^,]*/i.exec(answer.minimumGasPrice)?.[0] ?? 'ubld'}`;
};

/** @param {Node} node @returns {api.Chain} */
const chainAt = node => ({
  cosmjs: StargateClient.create(node.comet),
  vat: name => vatAt(node, name),
  follow: (path, options) => follow(node, path, options),
  events: (type, attributes, options) => events(node, type, attributes, options),

  async withSigner(signer, { gasPrice, granter, feeGranter } = {}) {
    gasPrice ??= await usualPrice(node);
    const [{ address }] = await signer.getAccounts();
    const prefix = address.slice(0, address.lastIndexOf('1'));
    const cosmjs = SigningStargateClient.createWithSigner(node.comet, signer, {
      registry: new Registry([...defaultRegistryTypes, ...registryTypes]),
      aminoTypes: new AminoTypes({
        ...createDefaultAminoConverters(),
        ...createAminoConverters(prefix),
      }),
      gasPrice: GasPrice.fromString(gasPrice),
    });
    const send = makeSend(node, cosmjs, { address, gasPrice, granter, feeGranter });
    const sender = granter ?? address;

    /** @param {string} vat @returns {api.CallableVat<any>} */
    const callableVat = vat => ({
      ...vatAt(node, vat, sender),
      /** @param {string} method @param {any[]} rest @returns {Promise<any>} */
      async call(method, ...[args = [], { funds = [], ...options } = {}]) {
        if (!Array.isArray(funds)) throw TypeError('funds must be a list of { denom, amount }');
        const value = { sender, vat, method, args: toJson(args), funds };
        return send({ typeUrl: '/vatchain.v1.MsgCall', value }, options);
      },
    });
    return { ...chainAt(node), address, cosmjs, send, vat: callableVat };
  },
});

/** @type {typeof api.connect} */
export const connect = async rpc => {
  if (!/^https?:\/\//.test(rpc)) throw TypeError(`${rpc} is not an http or https URL`);
  const node = nodeAt(rpc);
  await node.height().catch(cause => {
    throw Error(`no node answers at ${rpc}`, { cause });
  });
  return chainAt(node);
};
