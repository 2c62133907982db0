// Builds the page from elements and text nodes. Nothing here parses markup, so text stays text.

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

/**
 * @param {string} key names the action, so that focus can stay with it when the page changes
 * @param {() => void} action
 * @param {Child[]} children
 */
export const button = (key, action, ...children) => {
  const element = el('button', 'clip', ...children);
  element.dataset.key = key;
  element.addEventListener('click', action);
  return element;
};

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
 * @param {{ key: string, chosen: boolean, choose: () => void }} choice
 * @param {Child[]} label
 * @param {Child[]} cells
 */
export const choosableRow = ({ key, chosen, choose }, label, cells) => {
  const element = row([button(key, () => {}, ...label), ...cells]);
  element.setAttribute('aria-current', `${chosen}`);
  element.addEventListener('click', choose);
  return element;
};

/**
 * Replaces what a container shows, without disturbing the focus. If nothing has changed, a
 * selection of its text survives too.
 *
 * @param {HTMLElement} container
 * @param {Node[]} children
 */
export const fill = (container, ...children) => {
  const shown = container.childNodes;
  if (shown.length === children.length && children.every((it, i) => it.isEqualNode(shown[i]))) {
    return;
  }
  const focused = container.querySelector('button:focus')?.getAttribute('data-key');
  container.replaceChildren(...children);
  [...container.querySelectorAll('button')]
    .find(it => it.dataset.key === focused)
    ?.focus({ preventScroll: true });
};

/**
 * Whether somebody is reaching into a list, which should then hold still.
 *
 * @param {HTMLElement} list
 */
export const isHeld = list =>
  list.querySelector('button:focus-visible') !== null ||
  (matchMedia('(hover: hover)').matches && list.querySelector('tr:hover') !== null);
