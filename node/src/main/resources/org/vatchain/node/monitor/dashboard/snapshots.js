// The snapshots that the node offers, and the one that it is writing or restoring.
import { node } from './api.js';
import { byId, el, empty, fill, row, table } from './dom.js';
import { bytes, whole } from './format.js';

/** @import { Restore } from './api.js' */

/** @param {Restore} restore */
const progressOf = ({ height, chunksApplied, chunks }) => {
  const bar = el('progress', '');
  bar.max = chunks;
  bar.value = chunksApplied;
  const text = `Restoring height ${whole(height)}: ${whole(chunksApplied)} of ${whole(chunks)} chunks`;
  return el('label', 'restore', text, bar);
};

/** @param {Restore | null} restore */
export const refreshSnapshots = async restore => {
  const { kept, writingBytes } = await node.snapshots();
  const rows = kept.map(({ height, stateBytes, compressedBytes, chunks }) =>
    row([`Height ${whole(height)}`, bytes(stateBytes), bytes(compressedBytes), whole(chunks)]),
  );
  const parts = [
    ...(restore ? [progressOf(restore)] : []),
    ...(writingBytes
      ? [el('p', 'restore', `Writing a snapshot: ${bytes(writingBytes)} so far`)]
      : []),
    ...(rows.length ? [table(['Snapshot', 'State', 'Compressed', 'Chunks'], rows)] : []),
  ];
  fill(
    byId('snapshots'),
    ...(parts.length ? parts : [empty('This node has no snapshot to offer.')]),
  );
};
