// Polls the node, and keeps the panels in step with it and with each other.
import { Silence, endOf, node, orRefusal } from './api.js';
import { Blocks } from './blocks.js';
import { Calls, extentOf } from './calls.js';
import { byId } from './dom.js';
import { showFigures } from './figures.js';
import { refreshSnapshots } from './snapshots.js';
import { showDisconnected, showStatus } from './status.js';
import { Timeline } from './timeline.js';
import { Vats } from './vats.js';

/** @import { Block, Health } from './api.js' */

const LIVE_POLL_MILLIS = 400;
const PANELS_POLL_MILLIS = 1500;
/** As many as the node keeps. */
const BLOCKS_MAX = 300;

/** @type {Block[]} */
let blocks = [];
/** @type {Health | undefined} */
let health;
let startedMicros = 0;
/** Pausing holds the timeline, the calls and the blocks still. The rest stays live. */
let paused = false;

/** @param {Promise<unknown>} work */
const attempt = work =>
  orRefusal(work).catch(error => {
    if (error instanceof Silence) showDisconnected();
    else reportError(error);
  });

const vats = new Vats(() => attempt(vats.refresh()));
const calls = new Calls(follow);
const blockList = new Blocks(block => {
  setPaused(true);
  timeline.reveal(block.finalizing.startMicros, endOf(block.committing));
  attempt(blockList.open(block.height));
});
const timeline = new Timeline({
  follow,
  setPaused,
  showVat(id) {
    vats.choose(id);
    byId('vat-head').scrollIntoView({ block: 'center' });
  },
});

/** @param {boolean} wanted */
function setPaused(wanted) {
  paused = wanted;
  document.body.classList.toggle('paused', paused);
  timeline.setPaused(paused);
  if (!paused) {
    calls.letGo();
    timeline.highlight([]);
    timeline.show(blocks, vats.shown);
  }
}

/**
 * @param {string} vat
 * @param {number} step
 */
function follow(vat, step) {
  setPaused(true);
  attempt(
    calls.follow(vat, step).then(steps => {
      if (!steps) return;
      timeline.highlight(steps);
      const [from, to] = extentOf(steps);
      if (from <= to) timeline.frame(from, to);
    }),
  );
}

/**
 * The latest blocks with none missing between them, since a gap would pass for a long vote.
 *
 * @param {Block[]} all
 */
const latestRun = all => {
  const first = all.findLastIndex((block, i) => all[i - 1]?.height !== block.height - 1);
  return all.slice(first).slice(-BLOCKS_MAX);
};

async function pollLive() {
  const live = await node.live(blocks.at(-1)?.height ?? 0);
  const restarted = startedMicros !== 0 && startedMicros !== live.startedMicros;
  startedMicros = live.startedMicros;
  health = live.health;
  // A node that has restarted may be another chain, or may have been rolled back.
  blocks = restarted ? [] : latestRun([...blocks, ...live.blocks]);
  showStatus(live, blocks.at(-1));
  showFigures(health.height, blocks);
  if (restarted) {
    setPaused(false);
  } else if (!paused && live.blocks.length) {
    timeline.show(blocks, vats.shown);
  }
}

async function pollPanels() {
  await refreshSnapshots(health?.restore ?? null);
  const { chain_id: chain, version } = await node.status();
  byId('chain').textContent = chain;
  byId('version').textContent = `vatd ${version}`;
  document.title = `${chain} · Vatchain`;
  await Promise.all([
    vats.refresh(),
    paused || calls.refresh(),
    paused || blockList.refresh(blocks),
  ]);
}

/**
 * One request at a time, so that a slow node is not given more, and none from a hidden tab.
 *
 * @param {() => Promise<void>} poll
 * @param {number} millis
 */
async function repeat(poll, millis) {
  if (!document.hidden) await attempt(poll());
  setTimeout(repeat, millis, poll, millis);
}

await repeat(pollLive, LIVE_POLL_MILLIS);
await repeat(pollPanels, PANELS_POLL_MILLIS);
