// The latest calls and changes of vats, as far as they match what the reader looks for.
import { Refusal, node, orRefusal } from './api.js';
import { byId, choosableRow, el, empty, fill, holdsStill, link, note, table } from './dom.js';
import { delivery, whole } from './format.js';
import { atCall, go, hrefTo, place, watchPlace } from './place.js';

/** @import { Call, CallPage } from './api.js' */

const find = /** @type {HTMLInputElement} */ (byId('find'));
const kind = /** @type {HTMLSelectElement} */ (byId('kind'));

/** @param {Call} call */
export const stateOf = ({ state, change, type }) => {
  if (type === 'end') return el('span', 'muted', 'ended');
  const words = new Map([
    ['no_result', 'sent'],
    ['fulfilled', change ? 'done' : 'fulfilled'],
    ['rejected', change ? 'failed' : 'rejected'],
  ]);
  return el('span', state, words.get(state) ?? state);
};

/** @param {{ name: string, type: string, data: string }} delivered */
export const labelOf = delivered => [
  el('b', '', delivered.name),
  el('code', 'muted', delivery(delivered)),
];

/** @type {(call: Call, chosen: boolean) => HTMLElement} */
const rowOf = (call, chosen) =>
  choosableRow({ to: atCall(call.id, call.vat || call.name), chosen }, labelOf(call), [
    whole(call.height),
    whole(call.steps),
    stateOf(call),
  ]);

const nothingFound = () => {
  const { find: words = '', kind: wanted } = place();
  if (/^[\da-f]{64}$/iu.test(words.trim())) {
    const ask = link({ call: `${words.trim().toUpperCase()}/0` }, 'Ask the chain for its outcome');
    return el('p', 'empty', 'This node does not remember that transaction. ', ask);
  }
  return empty(
    words || wanted
      ? 'No call that this node remembers matches.'
      : 'No call since this node started. Make one with vatd tx call.',
  );
};

export class Calls {
  /** @type {CallPage | Refusal} */
  #page = { calls: [], more: false };
  /** The search that the page is for. */
  #searched = '';

  /** @param {() => void} changed asks for a refresh */
  constructor(changed) {
    find.addEventListener('input', () => {
      // Back should not go through every letter.
      history.replaceState(null, '', hrefTo({ find: find.value, before: '' }));
      changed();
    });
    kind.addEventListener('change', () => go({ kind: kind.value, before: '' }));
  }

  /** The newest call that has an answer, or else the newest. */
  get newest() {
    const calls = this.#page instanceof Refusal ? [] : this.#page.calls;
    return calls.find(call => call.result) ?? calls.at(0);
  }

  /** @param {boolean} paused */
  async refresh(paused) {
    const { find: words = '', kind: wanted = '', before } = place();
    if (find.value !== words) find.value = words;
    kind.value = wanted;
    const search = { find: words, kind: wanted || 'all', ...(before ? { before } : {}) };
    if (holdsStill('calls', paused) && this.#searched === JSON.stringify(search)) return;
    const hasLeft = watchPlace();
    const page = await orRefusal(node.calls(search));
    if (hasLeft()) return;
    this.#page = page;
    this.#searched = JSON.stringify(search);
  }

  /** @param {Call | undefined} opened fresher than the list, if that is holding still */
  show(opened) {
    if (this.#page instanceof Refusal) {
      fill(byId('calls'), empty(this.#page.message));
      return;
    }
    const { calls, more } = this.#page;
    const rows = calls.map(call =>
      call.number === opened?.number ? rowOf(opened, true) : rowOf(call, false),
    );
    fill(
      byId('calls'),
      rows.length ? table(['Message', 'Block', 'Steps', 'Result'], rows) : nothingFound(),
      ...(place().before ? [note(link({ before: '' }, 'Newest'))] : []),
      ...(more ? [note(link({ before: `${calls.at(-1)?.number}` }, 'Older'))] : []),
    );
  }
}
