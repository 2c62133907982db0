// The headline figures, over the last few seconds of blocks.
import { endOf } from './api.js';
import { byId, el, fill } from './dom.js';
import { duration, whole } from './format.js';

/** @import { Bar, Block } from './api.js' */

const RECENT_MICROS = 10e6;
const UNKNOWN = '–';

/**
 * How many vats ran at once, on average, while any ran.
 *
 * @param {Bar[]} bars in order of their start
 */
const concurrency = bars => {
  let busyInAll = 0;
  let covered = 0;
  let reached = 0;
  for (const [start, micros, busy] of bars) {
    busyInAll += busy;
    covered += Math.min(busy, Math.max(0, start + micros - Math.max(start, reached)));
    reached = Math.max(reached, start + micros);
  }
  return busyInAll / covered;
};

/**
 * The share of the vats' time that lay outside every FinalizeBlock and Commit.
 *
 * @param {Bar[]} bars in order of their start
 * @param {Block[]} blocks
 */
const shareWhileVoting = (bars, blocks) => {
  let busyInAll = 0;
  let inBlocks = 0;
  let first = 0;
  for (const [start, micros, busy] of bars) {
    busyInAll += busy;
    while (first < blocks.length && endOf(blocks[first].committing) <= start) first += 1;
    const end = start + micros;
    for (let i = first; i < blocks.length && blocks[i].finalizing.startMicros < end; i += 1) {
      const from = Math.max(start, blocks[i].finalizing.startMicros);
      inBlocks += (busy / (micros || 1)) * (Math.min(end, endOf(blocks[i].committing)) - from);
    }
  }
  return 1 - inBlocks / busyInAll;
};

/**
 * @param {number} value
 * @param {(value: number) => string} format
 */
const known = (value, format) => (Number.isFinite(value) ? format(value) : UNKNOWN);

/**
 * @param {number} height
 * @param {Block[]} blocks
 */
export const showFigures = (height, blocks) => {
  const ends = blocks.map(block => endOf(block.committing));
  const latest = ends[ends.length - 1];
  // Time is counted from the end of the block before those that are summed.
  const before = Math.max(
    0,
    ends.findLastIndex(end => end < latest - RECENT_MICROS),
  );
  const recent = blocks.slice(before + 1);
  const micros = latest - ends[before];
  const deliveries = recent.reduce((sum, block) => sum + block.deliveries, 0);
  const bars = recent
    .flatMap(block => block.rows.flatMap(row => row.bars))
    .sort((a, b) => a[0] - b[0]);
  const figures = {
    Height: height ? whole(height) : UNKNOWN,
    'Block time': known(micros / recent.length, duration),
    'Deliveries/s': known((deliveries * 1e6) / micros, it => (it < 10 ? it.toFixed(1) : whole(it))),
    'Vats at once': known(concurrency(bars), it => it.toFixed(1)),
    'Run while voting': known(shareWhileVoting(bars, blocks), it => `${whole(100 * it)}%`),
    Pace: known(blocks.at(-1)?.pace ?? NaN, it => `${whole(it)}%`),
    Waiting: known(blocks.at(-1)?.waiting ?? NaN, whole),
  };
  fill(
    byId('figures'),
    ...Object.entries(figures).map(([name, value]) =>
      el('div', '', el('dt', '', name), el('dd', '', value)),
    ),
  );
};
