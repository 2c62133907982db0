// What one vat has logged, with the newest line last.
import { byId, code, el, fill, note, scrollToCurrent } from './dom.js';
import { delivery, inLines, toneOf, whole } from './format.js';

/** @import { Call, ConsoleLine, Followed } from './api.js' */

const AT_END_PIXELS = 8;

/** The vat and the call that it was last scrolled for. */
let aimedAt = '';

/**
 * @param {string} vat
 * @param {ConsoleLine[]} logged
 * @param {Call[]} changes whose failures are shown too, since a start that loops logs nothing
 * @param {Followed | undefined} followed
 */
export const showConsole = (vat, logged, changes, followed) => {
  const failures = changes
    .filter(change => change.state === 'rejected')
    .map(it => ({
      height: `${it.height}`,
      level: 'error',
      text: `the ${delivery(it)} failed: ${it.result}`,
    }))
    .reverse();
  const heights = new Set(followed?.steps.map(step => `${step.height}`));
  const texts = new Set(followed?.lines.map(line => line.text));
  const items = [...logged, ...failures]
    .sort((a, b) => Number(a.height) - Number(b.height))
    .map(({ height, level, text }) => {
      const item = el('li', '', code(whole(height), 'muted'), code(inLines(text), toneOf(level)));
      item.setAttribute('aria-current', `${heights.has(height) && texts.has(text)}`);
      return item;
    });

  const panel = byId('console');
  const wasAtEnd = panel.scrollHeight - panel.scrollTop - panel.clientHeight < AT_END_PIXELS;
  fill(
    panel,
    el('h3', '', 'Console'),
    items.length ? el('ol', 'lines', ...items) : note('Nothing since this node started.'),
  );
  const aim = `${vat} ${followed?.call.id}`;
  if (panel.querySelector('[aria-current=true]')) {
    if (aim !== aimedAt) scrollToCurrent(panel);
  } else if (wasAtEnd || aim !== aimedAt) {
    panel.scrollTop = panel.scrollHeight;
  }
  aimedAt = aim;
};
