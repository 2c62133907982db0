// How the node is doing, in a word, and in a sentence when that is not well.
import { byId, fill } from './dom.js';
import { duration, whole } from './format.js';

/** @import { Block, Live } from './api.js' */

/** Blocks this much older than the node's clock are history that it is working through. */
const BEHIND_MICROS = 60e6;

/** @type {(word: string, tone: 'good' | 'wary' | 'bad', notice?: string) => void} */
const show = (word, tone, notice = '') => {
  const status = byId('status');
  if (status.textContent !== word) status.textContent = word;
  status.dataset.tone = tone;
  fill(byId('notice'), notice);
  byId('notice').hidden = !notice;
  document.body.classList.toggle('disconnected', word === 'Disconnected');
};

export const showDisconnected = () =>
  show(
    'Disconnected',
    'bad',
    'The node does not answer. This is the last that it said; the page keeps trying.',
  );

/**
 * @param {Live} live
 * @param {Block | undefined} latest
 * @param {boolean} paused
 */
export const showStatus = (
  { health: { status, height, idleSeconds, restore } },
  latest,
  paused,
) => {
  const behind = latest ? latest.committing.startMicros - latest.timeMillis * 1e3 : 0;
  if (status === 'stalled') {
    show('Stalled', 'bad', `The node has not advanced for ${duration(idleSeconds * 1e6)}.`);
  } else if (status === 'waiting') {
    show(
      'Waiting',
      'wary',
      `The node is at height ${whole(height)}, and waits for CometBFT to send a block.`,
    );
  } else if (restore) {
    const done = whole((100 * restore.chunksApplied) / restore.chunks);
    show(
      'Restoring',
      'wary',
      `The snapshot of height ${whole(restore.height)} is ${done}% restored.`,
    );
  } else if (behind > BEHIND_MICROS) {
    show('Catching up', 'wary', `The node is running blocks from ${duration(behind)} ago.`);
  } else if (paused) {
    show('Paused', 'wary');
  } else {
    show('Live', 'good');
  }
};
