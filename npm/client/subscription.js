// Subscriptions over CometBFT's WebSocket. CosmJS's own take no query for blocks, and do not tell
// when a lost connection may have cost an event.
import WebSocket from 'isomorphic-ws';

/** Comes first, and again after each break, so that the reader can ask what it has missed. */
export const SUBSCRIBED = Symbol('subscribed');

/** A reader that falls further behind is treated as after a break. */
const UNREAD_MAX = 1000;
const RETRY_MILLIS = 1000;

/**
 * Yields the messages of one connection, until it closes.
 *
 * @param {string} rpc
 * @param {string} query
 * @param {AbortSignal | undefined} signal
 */
async function* messagesFrom(rpc, query, signal) {
  const socket = new WebSocket(`${rpc.replace(/^http/, 'ws').replace(/\/$/, '')}/websocket`);
  /** @type {any[]} */
  const unread = [];
  let isOpen = true;
  let wake = () => {};
  const close = () => {
    isOpen = false;
    wake();
  };
  socket.onopen = () => {
    socket.send(JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'subscribe', params: { query } }));
  };
  socket.onmessage = (/** @type {{ data: unknown }} */ { data }) => {
    if (isOpen && unread.push(data) > UNREAD_MAX) close();
    wake();
  };
  socket.onclose = socket.onerror = close;
  signal?.addEventListener('abort', close);
  try {
    while (!signal?.aborted && (isOpen || unread.length > 0)) {
      if (unread.length > 0) yield JSON.parse(unread.shift());
      else await new Promise(resolve => (wake = () => resolve(undefined)));
    }
  } finally {
    signal?.removeEventListener('abort', close);
    socket.close();
  }
}

/**
 * Yields the value of each event that matches the query, until the signal aborts. Only a failure of
 * the first connection is an error.
 *
 * @param {string} rpc
 * @param {string} query
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<any, void>}
 */
export async function* subscribe(rpc, query, signal) {
  let hasSubscribed = false;
  while (!signal?.aborted) {
    let cause = 'the connection failed';
    for await (const { result, error } of messagesFrom(rpc, query, signal)) {
      if (error) {
        cause = error.data ?? error.message;
        break;
      } else if (result.data) {
        yield result.data.value;
      } else {
        hasSubscribed = true;
        yield SUBSCRIBED;
      }
    }
    if (signal?.aborted) return;
    if (!hasSubscribed) throw Error(`cannot subscribe at ${rpc}: ${cause}`);
    await new Promise(resolve => setTimeout(resolve, RETRY_MILLIS));
  }
}
