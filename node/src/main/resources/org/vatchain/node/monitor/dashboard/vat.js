// One vat: what it is, who pays for it, and what has lately happened to it.
import { Refusal, node, orRefusal } from './api.js';
import { stateOf } from './calls.js';
import { showConsole } from './console.js';
import { byId, choosableRow, code, el, facts, fill, note, table } from './dom.js';
import { bytes, compact, delivery, duration, inLines, whole } from './format.js';
import { atCall, place, watchPlace } from './place.js';
import { publishedBy } from './published.js';

/** @import { Call, Followed, Funds, Step, Vat } from './api.js' */

/** @type {(tone: string, text: string) => HTMLElement} */
const notice = (tone, text) => el('p', `notice ${tone}`, inLines(text));

/** @param {Funds} funds */
const billsOf = funds => {
  const lasts = funds.seconds_left
    ? `, for about ${duration(1e6 * Number(funds.seconds_left))}`
    : '';
  return {
    Funds: `${funds.left || 'none'} of ${funds.payer}${funds.standing === 'PAUSED' ? '' : lasts}`,
    Paid: `${funds.paid_for_work || 'nothing'} for work, ${funds.paid_for_rent || 'nothing'} for rent`,
    Rent: `${funds.rent_per_day || 'nothing'} a day, for ${bytes(Number(funds.bytes))}`,
  };
};

/** @param {Vat} vat */
const factsOf = vat =>
  facts({
    ...(vat.funds ? billsOf(vat.funds) : { Funds: 'It is exempt from bills' }),
    Hash: code(vat.hash),
    Code: code(vat.java ? `java:${vat.java}` : vat.bundle_id),
    Owner: code(vat.owner),
    Address: code(vat.address),
  });

/**
 * What is wrong with a vat, if anything is.
 *
 * @param {Vat | undefined} vat
 * @param {Call[]} changes the newest first
 */
const troubleOf = (vat, [latest]) => {
  const troubles = [];
  if (vat?.funds?.standing === 'PAUSED') {
    const { owed, payer } = vat.funds;
    const cure = `Give it more than ${owed || 'nothing'}: vatd tx fund ${payer} COINS`;
    troubles.push(notice('error', `It is paused, since its funds have run out. ${cure}`));
  }
  if (latest?.type === 'end') {
    troubles.push(notice('', `It ended in block ${whole(latest.height)}: ${latest.result}`));
  } else if (latest?.state === 'rejected') {
    troubles.push(notice('error', `Its last ${delivery(latest)} failed: ${latest.result}`));
  } else if (!vat) {
    troubles.push(note('No such vat is running, and this node did not see one end.'));
  }
  return troubles;
};

/** @param {Call[]} changes */
const changesTable = changes =>
  table(
    ['Change', 'Block', 'Result'],
    changes.map(change =>
      choosableRow(
        { to: { call: change.id, block: '' }, chosen: change.id === place().call },
        [delivery(change)],
        [whole(change.height), stateOf(change)],
      ),
    ),
  );

/** @param {Step[]} steps */
const deliveriesTable = steps =>
  table(
    ['Recent deliveries', 'Step', 'Block', 'Computrons'],
    steps.map(step => {
      const id = `${step.vat}/${step.step}`;
      return choosableRow(
        { to: atCall(id, step.vat), chosen: id === place().call },
        [code(delivery(step), step.fault ? 'error' : '')],
        [whole(step.step), whole(step.height), compact(step.computrons)],
      );
    }),
  );

/**
 * @param {string} chosen an id or a name
 * @param {Followed | undefined} followed the call whose lines its console is to mark
 */
export const refreshVat = async (chosen, followed) => {
  const hasLeft = watchPlace();
  const found = await orRefusal(node.vat(chosen));
  const vat = found instanceof Refusal ? undefined : found.vat;
  // Only a vat that the host started has an address and storage. Another may bear its name.
  const ownName = vat ? vat.address && vat.name : chosen;
  const [{ changes, steps }, logged, published] = await Promise.all([
    node.history(vat?.id ?? chosen, ownName),
    node.console(vat?.id ?? chosen),
    vat?.address ? publishedBy(vat.name) : [],
  ]);
  if (hasLeft()) return;
  const ended = changes[0]?.type === 'end' ? `${changes[0].vat} · ended` : '';
  const kind = vat ? `${vat.id} · ${vat.worker_version} · incarnation ${vat.incarnation}` : ended;
  fill(
    byId('vat-head'),
    el('h2', 'clip', vat?.name ?? changes[0]?.name ?? chosen),
    el('span', 'muted', kind),
  );
  fill(
    byId('vat'),
    ...troubleOf(vat, changes),
    ...(vat ? [factsOf(vat)] : []),
    ...(changes.length ? [changesTable(changes)] : []),
  );
  fill(byId('published'), ...published);
  fill(byId('deliveries'), steps.length ? deliveriesTable(steps) : note('No recent delivery.'));
  showConsole(chosen, logged.lines, changes, followed);
};
