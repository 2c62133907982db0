// Every vat's queue, cost and size, and one vat's published data and console.
import { PAGE_SIZE, Refusal, node, orRefusal } from './api.js';
import { button, byId, choosableRow, el, empty, fill, table } from './dom.js';
import { bytes, compact, whole } from './format.js';

/** @import { Vat } from './api.js' */

const VALUES_MAX = 20;
const VALUE_CHARS_MAX = 2000;

/** @param {{ height: string, text: string, level?: string }[]} items the newest last */
const lines = items =>
  el(
    'ol',
    'lines',
    ...items.toReversed().map(({ height, text, level = '' }) => {
      const tone = { warn: 'warn', error: 'error', thrown: 'error' }[level] ?? '';
      return el('li', '', el('code', 'muted', height && whole(height)), el('code', tone, text));
    }),
  );

/**
 * @param {string} data a stream cell, which has the values of the last block that wrote at a
 *   path, or any other text
 * @returns {{ blockHeight: string, values: string[] }} the height is empty for other text
 */
const cellOf = data => {
  try {
    const { blockHeight, values } = JSON.parse(data);
    if (typeof blockHeight === 'string') return { blockHeight, values: values.map(String) };
  } catch {
    // It is shown as it is.
  }
  return { blockHeight: '', values: [data] };
};

/** @param {string} data */
const valuesOf = data => {
  const { blockHeight, values } = cellOf(data);
  return values.slice(-VALUES_MAX).map(value => ({
    height: blockHeight,
    text: value.length > VALUE_CHARS_MAX ? `${value.slice(0, VALUE_CHARS_MAX)}...` : value,
  }));
};

export class Vats {
  /** @type {Vat[]} those on the page */
  shown = [];
  #offset = 0;
  /** @type {string | undefined} */
  #chosen;
  /** @type {string[]} where in the chosen vat's published data we are */
  #path = [];
  #changed;

  /** @param {() => void} changed asks for a refresh */
  constructor(changed) {
    this.#changed = changed;
    fill(byId('vats'), empty('Vats appear here after the first block.'));
  }

  /** @param {string} id */
  choose(id) {
    this.#chosen = id;
    this.#path = [];
    this.#changed();
  }

  async refresh() {
    const { vats, pagination } = await node.vats(this.#offset);
    const sizes = await node.sizes(vats.map(vat => vat.id));
    this.shown = vats;
    // Those that the host started are the ones that people know by name.
    this.#chosen ??= (
      vats.find(vat => vat.address && vat.worker_version !== 'java-1') ?? vats[0]
    )?.id;
    const rows = vats.map(({ id, name, input_queue_length: queue, step, computrons }) =>
      choosableRow(
        { key: id, chosen: id === this.#chosen, choose: () => this.choose(id) },
        [el('b', '', name), el('span', 'muted', id)],
        [whole(queue), compact(step), compact(computrons), sizes[id] ? bytes(sizes[id]) : '–'],
      ),
    );
    const headings = ['Name', 'Queue', 'Steps', 'Computrons', 'On disk'];
    fill(byId('vats'), rows.length ? table(headings, rows) : empty('There are no vats here.'));
    fill(
      byId('vat-pages'),
      ...(this.#offset ? [button('back', () => this.#turn(-1), 'Previous')] : []),
      ...(pagination.next_key ? [button('on', () => this.#turn(1), 'Next')] : []),
    );
    if (this.#chosen) await this.#showVat(this.#chosen);
  }

  /** @param {number} pages */
  #turn(pages) {
    this.#offset = Math.max(0, this.#offset + pages * PAGE_SIZE);
    this.#changed();
  }

  /** @param {string} id */
  async #showVat(id) {
    const [found, logged] = await Promise.all([orRefusal(node.vat(id)), node.console(id)]);
    const vat = found instanceof Refusal ? undefined : found.vat;
    // Only a vat that the host started has an address and storage. Another may bear its name.
    const published = vat?.address ? await this.#published(vat.name) : [];
    if (id !== this.#chosen) return;
    fill(
      byId('vat-head'),
      el('h2', 'clip', vat?.name ?? id),
      el('span', 'muted', vat ? `${vat.worker_version} · incarnation ${vat.incarnation}` : 'ended'),
    );
    fill(byId('published'), ...published);
    fill(
      byId('console'),
      el('h3', '', 'Console'),
      logged.lines.length
        ? lines(logged.lines)
        : el('p', 'note', 'Nothing since this node started.'),
    );
  }

  /** @param {string} name */
  async #published(name) {
    const below = this.#path;
    const path = ['published', name, ...below].join('.');
    const [{ value }, { children }] = await Promise.all([node.data(path), node.children(path)]);
    /** @type {(label: string, to: string[]) => HTMLElement} */
    const link = (label, to) =>
      button(
        `${path}/${label}`,
        () => {
          this.#path = to;
          this.#changed();
        },
        label,
      );
    const links = [
      ...(below.length ? [link('↑ up', below.slice(0, -1))] : []),
      ...children.map(child => link(child, [...below, child])),
    ];
    return [
      el('h3', 'clip', path),
      ...(links.length ? [el('div', 'paths', ...links)] : []),
      value ? lines(valuesOf(value)) : el('p', 'note', 'No value is published here.'),
    ];
  }
}
