// Every vat's queue, cost and size.
import { PAGE_SIZE, node } from './api.js';
import { byId, choosableRow, el, empty, fill, pageLinks, table } from './dom.js';
import { bytes, compact, whole } from './format.js';
import { atVat, countIn, place, watchPlace } from './place.js';

/** @import { Vat } from './api.js' */

/** @param {Vat} vat */
const labelOf = ({ id, name, funds }) => [
  el('b', '', name),
  el('span', 'muted', id),
  ...(funds?.standing === 'PAUSED' ? [el('span', 'error', ' paused')] : []),
  ...(funds?.standing === 'LOW' ? [el('span', 'warn', ' low on funds')] : []),
];

export class Vats {
  /** @type {Vat[]} those on the page */
  shown = [];
  /** @type {string | undefined} */
  #first;

  constructor() {
    fill(byId('vats'), empty('Vats appear here after the first block.'));
  }

  /** The vat in the URL, or else the first that people are likely to know by name. */
  get chosen() {
    return place().vat ?? this.#first;
  }

  async refresh() {
    const hasLeft = watchPlace();
    const offset = countIn(place().vats);
    const { vats, pagination } = await node.vats(offset);
    const sizes = await node.sizes(vats.map(vat => vat.id));
    if (hasLeft()) return;
    this.shown = vats;
    this.#first = (vats.find(vat => vat.address && !vat.java) ?? vats[0])?.id;
    const rows = vats.map(vat => {
      const chosen = vat.id === this.chosen || (vat.address !== '' && vat.name === this.chosen);
      const elsewhere = Number(vat.step) ? 'remote' : '–';
      return choosableRow({ to: atVat(vat.id), chosen }, labelOf(vat), [
        whole(vat.input_queue_length),
        compact(vat.step),
        compact(vat.computrons),
        sizes[vat.id] ? bytes(sizes[vat.id]) : elsewhere,
      ]);
    });
    const headings = ['Name', 'Queue', 'Steps', 'Computrons', 'On disk'];
    fill(byId('vats'), rows.length ? table(headings, rows) : empty('There are no vats here.'));
    const more = Boolean(pagination.next_key);
    fill(byId('vat-pages'), ...pageLinks('vats', { offset, size: PAGE_SIZE, more }));
  }
}
