// The latest blocks, and one block's app hash opened into the hashes that it covers.
import { PAGE_SIZE, Refusal, endOf, node, orRefusal } from './api.js';
import { byId, choosableRow, el, empty, fill, isHeld, table } from './dom.js';
import { duration, whole } from './format.js';

/** @import { AppHash, Block } from './api.js' */

const LISTED_MAX = 50;
const HASH_DIGITS = 8;

/** @type {(name: string, hash: string, parts?: HTMLElement[]) => HTMLElement} */
const branch = (name, hash, parts = []) =>
  el(
    'li',
    '',
    el('div', '', el('span', 'clip', name), el('code', 'clip', hash)),
    ...(parts.length ? [el('ul', '', ...parts)] : []),
  );

/** @param {AppHash} hashes */
const tree = hashes => {
  const inSwingset = [
    branch('kernel', hashes.kernel_hash),
    ...hashes.vats.map(({ id, name, hash }) => branch(`${id} ${name}`, hash)),
    ...(hashes.pagination.next_key
      ? [el('li', 'note', `These are the first ${PAGE_SIZE} vats; vatd query app-hash has all.`)]
      : []),
  ];
  const stores = hashes.stores
    .toSorted((a, b) => Number(b.name === 'swingset') - Number(a.name === 'swingset'))
    .map(({ name, hash }) => branch(`${name} store`, hash, name === 'swingset' ? inSwingset : []));
  return el('ul', 'tree', branch('app hash', hashes.app_hash, stores));
};

export class Blocks {
  /** @type {Block[]} the newest first */
  #listed = [];
  #opened = 0;
  #choose;

  /** @param {(block: Block) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    fill(byId('blocks'), empty('No block since this node started.'));
  }

  /** @param {Block[]} blocks */
  async refresh(blocks) {
    if (isHeld(byId('blocks')) || !blocks.length) return;
    this.#listed = blocks.slice(-LISTED_MAX).reverse();
    await this.open(this.#listed[0].height);
  }

  /** @param {number} height */
  async open(height) {
    this.#opened = height;
    const rows = this.#listed.map(block =>
      choosableRow(
        {
          key: `${block.height}`,
          chosen: block.height === height,
          choose: () => this.#choose(block),
        },
        [whole(block.height)],
        [
          whole(block.txs),
          whole(block.deliveries),
          duration(endOf(block.committing) - block.finalizing.startMicros),
          el('code', 'muted', block.appHash.slice(0, HASH_DIGITS)),
        ],
      ),
    );
    fill(byId('blocks'), table(['Height', 'Txs', 'Deliveries', 'Took', 'App hash'], rows));
    const hashes = await orRefusal(node.appHash(height));
    if (height !== this.#opened) return;
    fill(
      byId('block-head'),
      el('h2', '', `Block ${whole(height)}`),
      el('span', 'muted', `its app hash is in header ${whole(height + 1)}`),
    );
    fill(byId('hashes'), hashes instanceof Refusal ? empty(hashes.message) : tree(hashes));
  }
}
