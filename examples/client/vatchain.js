// What CosmJS needs to know about Vatchain: one message type, and two queries.
import { setTimeout as sleep } from 'node:timers/promises';
import { Registry } from '@cosmjs/proto-signing';
import { QueryClient, defaultRegistryTypes } from '@cosmjs/stargate';
import { connectComet } from '@cosmjs/tendermint-rpc';
import protobuf from 'protobufjs';

/** @import { SigningStargateClient } from '@cosmjs/stargate' */

const POLL_MILLIS = 300;
const MSG_CALL = '/vatchain.v1.MsgCall';

// The fields used here. The whole files are under each module's src/main/proto.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message MsgCall { string sender = 1; string vat = 2; string method = 3; string args = 4; }
  message OutcomeRequest { string tx_hash = 1; }
  message OutcomeResponse {
    enum State { PENDING = 0; FULFILLED = 1; REJECTED = 2; }
    State state = 1;
    string result = 2;
  }
  message DataRequest { string path = 1; }
  message DataResponse { string value = 1; }
`);

/** Give this to SigningStargateClient, so that it can sign a vat call. */
export const registry = new Registry([
  ...defaultRegistryTypes,
  [MSG_CALL, root.lookupType('MsgCall')],
]);

/** @param {string} rpc the URL of a node's CometBFT */
export const connectVatchain = async rpc => {
  const queries = new QueryClient(await connectComet(rpc));

  /**
   * @param {string} service
   * @param {string} method
   * @param {object} request
   * @param {number} [height]
   */
  const ask = async (service, method, request, height) => {
    const bytes = root.lookupType(`${method}Request`).encode(request).finish();
    const { value } = await queries.queryAbci(`/${service}/${method}`, bytes, height);
    const response = root.lookupType(`${method}Response`);
    return response.toObject(response.decode(value), { defaults: true, enums: String });
  };

  /**
   * The stream cell at a path: the values of the last block that wrote there.
   *
   * @param {string} path
   * @param {number} [height] the latest, if left out
   * @returns {Promise<{ blockHeight: number, values: string[] }>}
   */
  const readCell = async (path, height) => {
    const { value } = await ask('agoric.vstorage.Query', 'Data', { path }, height);
    const { blockHeight = 0, values = [] } = JSON.parse(value || '{}');
    return { blockHeight: Number(blockHeight), values };
  };

  return {
    readCell,

    /**
     * Calls a vat's method and returns its result. The transaction only queues the call, which may
     * settle in a later block.
     *
     * @param {SigningStargateClient} client
     * @param {{ sender: string, vat: string, method: string, args?: unknown[] }} call
     */
    async call(client, { sender, vat, method, args = [] }) {
      const value = { sender, vat, method, args: JSON.stringify(args) };
      const tx = await client.signAndBroadcast(sender, [{ typeUrl: MSG_CALL, value }], 'auto');
      if (tx.code !== 0) throw Error(tx.rawLog);
      for (;;) {
        const outcome = await ask('vatchain.v1.Query', 'Outcome', { txHash: tx.transactionHash });
        if (outcome.state === 'FULFILLED') return JSON.parse(outcome.result);
        if (outcome.state === 'REJECTED') throw Error(outcome.result);
        await sleep(POLL_MILLIS);
      }
    },

    /**
     * Yields every value published at a path after a block, in order. A cell holds one block's
     * values, so those of blocks between two polls are found by asking about earlier heights.
     *
     * @param {string} path
     * @param {number} after
     */
    async *follow(path, after) {
      for (;;) {
        const cells = [];
        let cell = await readCell(path);
        while (cell.blockHeight > after) {
          cells.unshift(cell);
          if (cell.blockHeight === after + 1) break;
          cell = await readCell(path, cell.blockHeight - 1);
        }
        for (const { blockHeight, values } of cells) {
          yield* values.map(value => ({ blockHeight, value }));
          after = blockHeight;
        }
        await sleep(POLL_MILLIS);
      }
    },
  };
};
