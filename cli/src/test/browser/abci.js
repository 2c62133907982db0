// Just enough of ABCI to offer one node's snapshot to another, and then to send it no chunk.
import { connect } from 'node:net';

const FLUSH = 2;
const LIST_SNAPSHOTS = 12;
const OFFER_SNAPSHOT = 13;

const varint = number => (number < 128 ? [number] : [128 | (number % 128), ...varint(number >> 7)]);
const sized = bytes => [...varint(bytes.length), ...bytes];
const field = (number, bytes) => [...varint(8 * number + 2), ...sized(bytes)];

/** What follows the length with which some bytes begin, or nothing if some of it is missing. */
const unsized = bytes => {
  const start = bytes.findIndex(byte => byte < 128) + 1;
  const length = bytes.slice(0, start).reduceRight((sum, byte) => 128 * sum + (byte % 128), 0);
  return start && bytes.length >= start + length ? bytes.slice(start, start + length) : undefined;
};

const firstField = message => unsized(message.slice(1));

const ask = async (address, method, request) => {
  const [host, port] = address.split(':');
  const socket = connect(Number(port), host);
  socket.write(Uint8Array.from([...sized(field(method, request)), ...sized(field(FLUSH, []))]));
  const received = [];
  for await (const chunk of socket) {
    received.push(...chunk);
    const response = unsized(received);
    if (response) return firstField(response);
  }
  throw Error('the node hung up');
};

export const offerSnapshot = async (from, to, appHashAt) => {
  const snapshot = firstField(await ask(from, LIST_SNAPSHOTS, []));
  // Its first field is its height, which is small here.
  const appHash = Buffer.from(await appHashAt(snapshot[1]), 'hex');
  await ask(to, OFFER_SNAPSHOT, [...field(1, snapshot), ...field(2, appHash)]);
};
