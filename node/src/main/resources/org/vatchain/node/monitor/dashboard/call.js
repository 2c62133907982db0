// One call: who made it, what came of it, and its steps from vat to vat.
import { Refusal, endOf, node, orRefusal } from './api.js';
import { labelOf, stateOf } from './calls.js';
import { byId, code, el, empty, facts, fill, link, note } from './dom.js';
import { compact, counted, data, delivery, duration, inLines, toneOf, whole } from './format.js';
import { atCall, atVat, place, watchPlace } from './place.js';

/** @import { Call, Followed, Outcome, Step } from './api.js' */

const INDENT_PIXELS = 10;
const INDENTS_MAX = 8;
const TRANSACTION = /^([\dA-F]{64})\/(\d+)/u;

/**
 * Each step after its cause. The depth grows only with messages: a notification returns.
 *
 * @param {Step[]} steps
 */
const inCausalOrder = steps => {
  /** @type {(step: Step, depth: number) => { step: Step, depth: number }[]} */
  const from = (step, depth) => [
    { step, depth },
    ...steps
      .filter(next => next.cause === step.id)
      .flatMap(next => from(next, next.type === 'notify' ? Math.max(0, depth - 1) : depth + 1)),
  ];
  return steps.filter(step => !steps.some(it => it.id === step.cause)).flatMap(it => from(it, 0));
};

/** @param {Step[]} steps */
export const extentOf = steps => {
  const spans = steps.map(step => step.span).filter(span => span.startMicros);
  return [Math.min(...spans.map(span => span.startMicros)), Math.max(...spans.map(endOf))];
};

/** @param {number | string} height */
const blockLink = height => link({ block: `${height}`, call: '' }, whole(height));

/** @type {(state: string, result: string) => Record<string, Node | string>} */
const answer = (state, result) =>
  state === 'rejected' ? { Error: code(inLines(result), 'error') } : { Result: code(result) };

/** @param {Call} call */
const factsOf = call =>
  facts({
    ...(call.type === 'end' ? { Reason: code(call.result) } : answer(call.state, call.result)),
    [call.change ? 'Parameters' : 'Message']: code(call.change ? data(call.data) : delivery(call)),
    Sender: code(call.sender),
    Transaction: code(TRANSACTION.exec(call.action)?.[1] ?? ''),
    Block: call.height ? blockLink(call.height) : '',
    Cost: call.steps ? counted(call.computrons, 'computron') : '',
  });

/** @param {Step} step */
const detailsOf = step =>
  facts({
    Delivery: code(delivery(step)),
    Vat: link(atVat(step.vat), `${step.name} (${step.vat}), step ${whole(step.step)}`),
    Block: blockLink(step.height),
    Cost: counted(step.computrons, 'computron'),
  });

/** @param {Followed} followed */
const waterfall = ({ call, steps, lines }) => {
  const [from, to] = extentOf(steps);
  const rows = inCausalOrder(steps).map(({ step, depth }) => {
    const id = `${step.vat}/${step.step}`;
    const label = el('span', 'clip', ...labelOf(step));
    label.style.paddingLeft = `${INDENT_PIXELS * Math.min(depth, INDENTS_MAX)}px`;
    const bar = el('i', step.fault ? 'fault' : step.background ? 'background' : 'foreground');
    bar.style.left = `${(100 * Math.max(0, step.span.startMicros - from)) / (to - from)}%`;
    bar.style.width = `${(100 * step.span.micros) / (to - from)}%`;
    const line = link(
      atCall(id, step.vat),
      label,
      el('span', 'track', bar),
      el('span', 'muted', compact(step.computrons)),
      el('span', 'muted', duration(step.span.micros)),
    );
    line.className = 'step';
    line.setAttribute('aria-current', `${id === place().call}`);
    return el(
      'li',
      '',
      line,
      ...(id === place().call ? [detailsOf(step)] : []),
      ...lines
        .filter(({ stepId }) => stepId === step.id)
        .map(({ level, text }) => note(code(inLines(text), toneOf(level)))),
      ...(step.fault ? [note(code(inLines(step.fault), 'error'))] : []),
    );
  });
  const missing = steps.length
    ? `${whole(steps.length)} of its ${whole(call.steps)} steps are shown.`
    : 'The node no longer remembers its steps.';
  return [el('ol', '', ...rows), ...(call.steps > steps.length ? [note(missing)] : [])];
};

/** @param {Followed} followed */
const showFollowed = followed => {
  const { call, steps } = followed;
  const vats = new Set(steps.map(step => step.vat)).size;
  const size = vats ? `${counted(call.steps, 'step')} in ${counted(vats, 'vat')} · ` : '';
  fill(
    byId('call-head'),
    el('h2', 'clip', `${call.name} · ${delivery(call).split('(')[0]}`),
    el('span', 'muted', size, stateOf(call)),
  );
  fill(byId('call'), factsOf(call), ...waterfall(followed));
};

/** @type {(hash: string, outcome: Outcome) => void} */
const showOutcome = (hash, { state, result, queued_height: height }) => {
  const word = state.toLowerCase();
  fill(byId('call-head'), el('h2', '', 'Transaction'), el('span', word, word));
  fill(
    byId('call'),
    facts({ ...answer(word, result), Transaction: code(hash), Block: blockLink(height) }),
    note('This is what the chain has stored. The node has none of its steps.'),
  );
};

/**
 * Shows the call with this id, and gives it if the node remembers it.
 *
 * @param {string | undefined} id
 */
export const refreshCall = async id => {
  const hasLeft = watchPlace();
  const followed = id ? await orRefusal(node.call(id)) : undefined;
  const [, hash, index] = (followed instanceof Refusal && TRANSACTION.exec(id ?? '')) || [];
  const outcome = hash && index ? await orRefusal(node.outcome(hash, index)) : undefined;
  if (hasLeft()) return undefined;
  if (followed && !(followed instanceof Refusal)) {
    showFollowed(followed);
    return followed;
  }
  if (hash && outcome && !(outcome instanceof Refusal)) {
    showOutcome(hash, outcome);
  } else {
    fill(byId('call-head'));
    fill(
      byId('call'),
      empty(id ? 'The node does not remember that call.' : 'A call unfolds here, step by step.'),
    );
  }
  return undefined;
};
