// Follows block events and vstorage: each once and in order, across lost connections too.
import { subscribe, SUBSCRIBED } from './subscription.js';

/** @import * as api from './api.js' */
/** @import { Node } from './node.js' */
/** @typedef {{ type: string, attributes: readonly { key: string, value: string }[] }} RawEvent */

/** A node indexes a block some time after it commits it, so a search may lack the last few. */
const UNINDEXED_BLOCKS = 3;
const PAGE_SIZE = 100;

/** A query cannot quote a `'`. @param {string} type @param {api.Attributes} attributes */
const conditionsOn = (type, attributes) =>
  Object.entries(attributes)
    .map(([key, value]) =>
      value === undefined || value.includes("'")
        ? `${type}.${key} EXISTS`
        : `${type}.${key}='${value}'`,
    )
    .join(' AND ');

/**
 * Yields the heights after `after`, up to `last`, of the blocks that may meet the conditions.
 *
 * @param {Node} node
 * @param {string} conditions
 * @param {number} after
 * @param {number} last
 */
async function* candidates(node, conditions, after, last) {
  const indexed = Math.max(after, last - UNINDEXED_BLOCKS);
  const query = `${conditions} AND block.height > ${after} AND block.height <= ${indexed}`;
  for (let page = 1, more = indexed > after; more; page += 1) {
    const found = await node.comet.blockSearch({
      query,
      page,
      per_page: PAGE_SIZE,
      order_by: 'asc',
    });
    yield* found.blocks.map(({ block }) => block.header.height);
    more = page * PAGE_SIZE < found.totalCount;
  }
  for (let height = indexed + 1; height <= last; height += 1) yield height;
}

/**
 * @param {Node} node
 * @param {string} conditions
 * @param {api.FollowOptions} options
 * @returns {AsyncGenerator<{ height: number, events: readonly RawEvent[] }, void>}
 */
async function* blocks(node, conditions, { after, signal }) {
  let seen = after ?? (await node.height());
  const query = `tm.event='NewBlockEvents' AND ${conditions}`;
  for await (const notice of subscribe(node.url, query, signal)) {
    if (notice === SUBSCRIBED) {
      const last = await node.height();
      for await (const height of candidates(node, conditions, seen, last)) {
        if (signal?.aborted) return;
        yield { height, events: (await node.comet.blockResults(height)).finalizeBlockEvents };
      }
      seen = Math.max(seen, last);
    } else if (Number(notice.height) > seen) {
      seen = Number(notice.height);
      yield { height: seen, events: notice.events };
    }
  }
}

/**
 * @param {Node} node
 * @param {string} type
 * @param {api.Attributes} wanted
 * @param {api.FollowOptions} options
 * @returns {AsyncGenerator<api.Event, void>}
 */
export async function* events(node, type, wanted, options = {}) {
  const conditions = conditionsOn(type, wanted);
  if (!conditions) throw TypeError(`name an attribute of ${type}, since a node indexes only those`);
  for await (const block of blocks(node, conditions, options)) {
    for (const event of block.events.filter(each => each.type === type)) {
      const attributes = Object.fromEntries(event.attributes.map(it => [it.key, it.value ?? '']));
      const matches = Object.entries(wanted).every(
        ([key, value]) => key in attributes && (value === undefined || value === attributes[key]),
      );
      if (matches) yield { height: block.height, attributes };
    }
  }
}

/**
 * Opens a stream cell. Any other text is the one value of a node that is no sequence.
 *
 * @param {string} text
 * @param {number} height
 * @returns {api.Update[]}
 */
const updatesIn = (text, height) => {
  try {
    const { blockHeight, values } = JSON.parse(text);
    if (typeof blockHeight === 'string' && Array.isArray(values)) {
      return values.map(value => ({ height: Number(blockHeight), value }));
    }
  } catch {
    // It is no cell.
  }
  return [{ height, value: text || undefined }];
};

/**
 * @param {Node} node
 * @param {string} path
 * @param {api.FollowOptions} options
 * @returns {AsyncGenerator<api.Update, void>}
 */
export async function* follow(node, path, { after, signal } = {}) {
  if (after === undefined) {
    const { height, answer } = await node.query('data', { path });
    if (answer.value) yield* updatesIn(answer.value, height).slice(-1);
    after = height;
  }
  const segments = path.split('.');
  const key = [segments.length, ...segments].join('\0');
  for await (const change of events(node, 'state_change', { key }, { after, signal })) {
    yield* updatesIn(change.attributes.value, change.height);
  }
}
