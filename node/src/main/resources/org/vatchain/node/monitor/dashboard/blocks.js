// The latest blocks, and one block's app hash opened into the hashes that it covers.
import { PAGE_SIZE, Refusal, endOf, node, orRefusal } from './api.js';
import { byId, choosableRow, el, empty, fill, holdsStill, table } from './dom.js';
import { duration, whole } from './format.js';
import { countIn, place, watchPlace } from './place.js';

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

/** @type {Block[]} the newest first */
let listed = [];

/**
 * Until a block is chosen, the newest is opened.
 *
 * @param {Block[]} blocks
 * @param {boolean} paused
 */
export const refreshBlocks = async (blocks, paused) => {
  if (!holdsStill('blocks', paused) || !listed.length) listed = blocks.slice(-LISTED_MAX).reverse();
  const height = countIn(place().block) || listed[0]?.height;
  const rows = listed.map(block =>
    choosableRow(
      { to: { block: `${block.height}`, call: '' }, chosen: block.height === height },
      [whole(block.height)],
      [
        whole(block.txs),
        whole(block.deliveries),
        duration(endOf(block.committing) - block.finalizing.startMicros),
        el('code', 'muted', block.appHash.slice(0, HASH_DIGITS)),
      ],
    ),
  );
  fill(
    byId('blocks'),
    rows.length
      ? table(['Height', 'Txs', 'Deliveries', 'Took', 'App hash'], rows)
      : empty('No block since this node started.'),
  );
  if (!height) return;
  const hasLeft = watchPlace();
  const hashes = await orRefusal(node.appHash(height));
  if (hasLeft()) return;
  fill(
    byId('block-head'),
    el('h2', '', `Block ${whole(height)}`),
    el('span', 'muted', `its app hash is in header ${whole(height + 1)}`),
  );
  fill(byId('hashes'), hashes instanceof Refusal ? empty(hashes.message) : tree(hashes));
};
