// What is asked of a node, over CometBFT's HTTP RPC.
import { QueryClient } from '@cosmjs/stargate';
import { Comet38Client, HttpClient } from '@cosmjs/tendermint-rpc';
import { int32, int64, message, repeated, string } from './codec.js';

/** @typedef {ReturnType<typeof nodeAt>} Node */

/** The states of an outcome. */
export const [PENDING, FULFILLED] = [0, 1];

const QUERIES = {
  call: {
    path: '/vatchain.v1.Query/Call',
    request: message({ vat: string, method: string, args: string, sender: string }),
    response: message({ state: int32, result: string }),
  },
  outcome: {
    path: '/vatchain.v1.Query/Outcome',
    request: message({ txHash: string, msgIndex: int32, dispatched: repeated(int32) }),
    response: message({
      state: int32,
      result: string,
      queuedHeight: int64,
      settledHeight: int64,
      keptFunds: string,
    }),
  },
  config: {
    path: '/cosmos.base.node.v1beta1.Service/Config',
    request: message({}),
    response: message({ minimumGasPrice: string }),
  },
  data: {
    path: '/agoric.vstorage.Query/Data',
    request: message({ path: string }),
    response: message({ value: string }),
  },
};

/** @param {string} url */
export const nodeAt = url => {
  const comet = Comet38Client.create(new HttpClient(url));
  const queries = new QueryClient(comet);
  return {
    url,
    comet,

    /** Of the last block that the application has committed. */
    height: async () => (await comet.abciInfo()).lastBlockHeight ?? 0,

    /** @param {keyof typeof QUERIES} name @param {object} fields */
    async query(name, fields) {
      const { path, request, response } = QUERIES[name];
      const { value, height } = await queries.queryAbci(path, request.encode(fields).finish());
      return { height, answer: response.decode(value) };
    },
  };
};
