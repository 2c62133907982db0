// Builds the page from elements and text nodes. Nothing here parses markup, so text stays text.
import { hrefTo } from './place.js';

/** @import { Place } from './place.js' */
/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export const el = (tag, className, ...children) => {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
};

/** @param {string} text */
export const empty = text => el('p', 'empty', text);

/** @param {Child[]} children */
export const note = (...children) => el('p', 'note', ...children);

/**
 * @param {Place} changes
 * @param {Child[]} children
 */
export const link = (changes, ...children) => {
  const element = el('a', '', ...children);
  element.href = hrefTo(changes);
  // So that the focus can stay with it when the page changes.
  element.dataset.key = JSON.stringify(changes);
  return element;
};

/**
 * Links to the pages on either side of one.
 *
 * @param {'vats' | 'children'} part the part of the place that has the offset
 * @param {{ offset: number, size: number, more: boolean }} page
 */
export const pageLinks = (part, { offset, size, more }) => [
  ...(offset ? [link({ [part]: offset > size ? `${offset - size}` : '' }, 'Previous')] : []),
  ...(more ? [link({ [part]: `${offset + size}` }, 'Next')] : []),
];

/**
 * Names and their values. An empty value is left out.
 *
 * @param {Record<string, Child>} values
 */
export const facts = values =>
  el(
    'dl',
    'facts',
    ...Object.entries(values)
      .filter(([, value]) => value)
      .flatMap(([name, value]) => [el('dt', '', name), el('dd', '', value)]),
  );

/** @type {(text: string, tone?: string) => Child} */
export const code = (text, tone = '') => text && el('code', tone, text);

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
export const table = (headings, rows) =>
  el(
    'table',
    '',
    el('thead', '', el('tr', '', ...headings.map(heading => el('th', '', heading)))),
    el('tbody', '', ...rows),
  );

/** @param {Child[]} cells */
export const row = cells => el('tr', '', ...cells.map(cell => el('td', '', cell)));

/**
 * A row that is chosen by a click anywhere in it, or by the keyboard through its first cell.
 *
 * @param {{ to: Place, chosen: boolean }} choice
 * @param {Child[]} label
 * @param {Child[]} cells
 */
export const choosableRow = ({ to, chosen }, label, cells) => {
  const anchor = link(to, ...label);
  anchor.className = 'clip';
  const element = row([anchor, ...cells]);
  element.setAttribute('aria-current', `${chosen}`);
  element.addEventListener('click', ({ target }) => {
    if (!anchor.contains(/** @type {Node} */ (target)) && !hasSelection(element)) anchor.click();
  });
  return element;
};

/** @param {Node} container */
export const hasSelection = container => {
  const selection = getSelection();
  return selection?.type === 'Range' && selection.getRangeAt(0).intersectsNode(container);
};

/**
 * Replaces what a container shows, without disturbing the focus. While some of its text is
 * selected, it is left as it is.
 *
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export const fill = (container, ...children) => {
  const wanted = [...el('div', '', ...children).childNodes];
  const shown = container.childNodes;
  const same = shown.length === wanted.length && wanted.every((it, i) => it.isEqualNode(shown[i]));
  if (same || hasSelection(container)) return;
  const focused = container.querySelector('a:focus')?.getAttribute('data-key');
  container.replaceChildren(...wanted);
  [...container.querySelectorAll('a')]
    .find(it => it.dataset.key === focused)
    ?.focus({ preventScroll: true });
};

/**
 * Whether a list should hold still, as it does while somebody reaches into it. Its heading says so.
 *
 * @param {string} id
 * @param {boolean} paused
 */
export const holdsStill = (id, paused) => {
  const list = byId(id);
  const reached =
    list.querySelector('a:focus-visible') !== null ||
    (matchMedia('(hover: hover)').matches && list.querySelector('tr:hover') !== null);
  fill(byId(`${id}-held`), ...(paused ? ['Paused'] : reached ? ['Held while you point'] : []));
  return paused || reached;
};

/**
 * Scrolls a panel, and not the page, to what is current in it.
 *
 * @param {HTMLElement} panel
 */
export const scrollToCurrent = panel => {
  const current = panel.querySelector('[aria-current=true]');
  const above = current
    ? current.getBoundingClientRect().top - panel.getBoundingClientRect().top
    : 0;
  panel.scrollTop = current ? panel.scrollTop + above - panel.clientHeight / 2 : 0;
};
