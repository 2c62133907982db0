// Polls the node, and keeps the panels in step with it, with the URL and with each other.
import { Silence, endOf, node, orRefusal } from './api.js';
import { refreshBlocks } from './blocks.js';
import { extentOf, refreshCall } from './call.js';
import { Calls } from './calls.js';
import { byId, fill, hasSelection, scrollToCurrent } from './dom.js';
import { showFigures } from './figures.js';
import { refreshPlan, refreshValidators } from './network.js';
import { countIn, go, place, watchPlace } from './place.js';
import { refreshSnapshots } from './snapshots.js';
import { showDisconnected, showStatus } from './status.js';
import { Timeline } from './timeline.js';
import { refreshVat } from './vat.js';
import { Vats } from './vats.js';

/** @import { Block, Followed, Health } from './api.js' */
/** @import { Place } from './place.js' */

const LIVE_POLL_MILLIS = 400;
const PANELS_POLL_MILLIS = 1500;
const NETWORK_POLL_MILLIS = 3000;
/** As many as the node keeps. */
const BLOCKS_MAX = 300;

/** @type {Block[]} */
let blocks = [];
/** @type {Health | undefined} */
let health;
let startedMicros = 0;
/** Pausing holds the timeline and the lists of calls and blocks still. The rest stays live. */
let paused = false;
/** @type {Place} where the reader was before the last move */
let former = {};

/** @param {Promise<unknown>} work */
const attempt = work =>
  orRefusal(work).catch(error => {
    if (error instanceof Silence) showDisconnected();
    else reportError(error);
  });

const vats = new Vats();
const calls = new Calls(() => attempt(refreshPanels()));
const timeline = new Timeline(askToPause);

/** @param {boolean} wanted */
function setPaused(wanted) {
  paused = wanted;
  document.body.classList.toggle('paused', paused);
  byId('resume').hidden = !paused;
  timeline.setPaused(paused);
  if (!paused) {
    timeline.highlight([]);
    timeline.show(blocks, vats.shown);
  }
}

/** @param {boolean} wanted */
function askToPause(wanted) {
  setPaused(wanted);
  if (!wanted && (place().call || place().block)) go({ call: '', block: '' });
}

/**
 * Turns the timeline to a call's steps, or else to a block. It stays put if it cannot reach them.
 *
 * @param {Followed | undefined} followed
 */
function aimTimeline(followed) {
  const height = followed?.call.height ?? countIn(place().block);
  const block = blocks.find(it => it.height === height);
  const steps = followed?.steps ?? [];
  const [from, to] =
    block && !steps.length
      ? [block.finalizing.startMicros, endOf(block.committing)]
      : extentOf(steps);
  // It has stood still while paused, and may be behind.
  if (!timeline.reaches(to)) timeline.show(blocks, vats.shown);
  if (!timeline.reaches(to)) {
    timeline.highlight([], 'What you have chosen is older than the timeline.');
    return;
  }
  timeline.highlight(steps);
  if (steps.length) timeline.frame(from, to);
  else timeline.reveal(from, to);
}

async function followUrl() {
  const [from, to] = [former, place()];
  former = to;
  const hasLeft = watchPlace();
  const aims = from.call !== to.call || from.block !== to.block;
  if (aims) setPaused(Boolean(to.call || to.block));
  getSelection()?.removeAllRanges();
  const followed = await refreshPanels();
  if (hasLeft()) return;
  if (aims && paused) aimTimeline(followed);
  if (aims) scrollToCurrent(byId('call'));
  const moved = /** @type {const} */ (['call', 'block', 'vat']).find(
    part => to[part] && to[part] !== from[part],
  );
  // Whoever is in the timeline wants to stay there.
  if (moved && document.activeElement !== byId('canvas')) {
    byId(`${moved}-card`).scrollIntoView({ block: 'nearest' });
  }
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
  if (restarted) {
    setPaused(false);
  } else if (!paused && live.blocks.length) {
    timeline.show(blocks, vats.shown);
  }
  showStatus(live, blocks.at(-1), paused);
  showFigures(health.height, blocks);
}

/** Gives the chosen call, if the node remembers it. Until one is chosen, the newest is shown. */
async function refreshPanels() {
  const hasLeft = watchPlace();
  await Promise.all([
    calls.refresh(paused),
    orRefusal(vats.refresh()),
    refreshBlocks(blocks, paused),
  ]);
  const shown = await refreshCall(place().call ?? calls.newest?.id);
  if (hasLeft()) return undefined;
  calls.show(shown?.call);
  const followed = place().call ? shown : undefined;
  if (vats.chosen) await orRefusal(refreshVat(vats.chosen, followed));
  return followed;
}

async function pollNetwork() {
  await refreshSnapshots(health?.restore ?? null);
  const { chain_id: chain, version } = await node.status();
  fill(byId('chain'), chain);
  fill(byId('version'), `vatd ${version}`);
  document.title = `${chain} · Vatchain`;
  await Promise.all([refreshValidators(), refreshPlan(health?.height ?? 0)]);
}

/**
 * One request at a time, so that a slow node is not given more, and none from a hidden tab.
 *
 * @param {() => Promise<unknown>} poll
 * @param {number} millis
 */
async function repeat(poll, millis) {
  if (!document.hidden) await attempt(poll());
  setTimeout(repeat, millis, poll, millis);
}

addEventListener('hashchange', () => attempt(followUrl()));
byId('resume').addEventListener('click', () => askToPause(false));
document.addEventListener('selectionchange', () => {
  byId('selected').hidden = !hasSelection(document.body);
});

await repeat(pollLive, LIVE_POLL_MILLIS);
await Promise.all([attempt(followUrl()), repeat(pollNetwork, NETWORK_POLL_MILLIS)]);
setTimeout(repeat, PANELS_POLL_MILLIS, refreshPanels, PANELS_POLL_MILLIS);
