// The latest calls, and one of them followed from vat to vat.
import { Refusal, endOf, node, orRefusal } from './api.js';
import { byId, choosableRow, el, empty, fill, isHeld, table } from './dom.js';
import { compact, counted, data, delivery, duration, whole } from './format.js';

/** @import { Call, Followed, Step } from './api.js' */

const INDENT_PIXELS = 10;
const INDENTS_MAX = 8;

/** @param {Call} call */
const stateOf = ({ state }) => el('span', state, state === 'no_result' ? 'sent' : state);

/** @param {Step} step */
const labelOf = step => [el('b', '', step.name), el('code', 'muted', delivery(step))];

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

/**
 * @param {Followed} followed
 * @param {(step: Step) => boolean} isChosen
 */
const waterfall = ({ call, steps }, isChosen) => {
  const [from, to] = extentOf(steps);
  const rows = inCausalOrder(steps).flatMap(({ step, depth }) => {
    const label = el('span', 'clip', ...labelOf(step));
    label.style.paddingLeft = `${INDENT_PIXELS * Math.min(depth, INDENTS_MAX)}px`;
    const bar = el('i', step.fault ? 'fault' : step.background ? 'background' : 'foreground');
    bar.style.left = `${(100 * Math.max(0, step.span.startMicros - from)) / (to - from)}%`;
    bar.style.width = `${(100 * step.span.micros) / (to - from)}%`;
    const time = el('span', 'muted', duration(step.span.micros));
    const line = el('li', 'step', label, el('span', 'track', bar), time);
    line.setAttribute('aria-current', `${isChosen(step)}`);
    line.title = [
      delivery(step),
      `${step.vat}, step ${whole(step.step)}, block ${whole(step.height)}`,
      `${compact(step.computrons)} computrons`,
    ].join('\n');
    return step.fault ? [line, el('li', 'note error', data(step.fault))] : [line];
  });
  return [
    ...(call.result ? [el('p', 'note', 'Result ', el('code', '', data(call.result)))] : []),
    el('ol', '', ...rows),
    ...(call.steps > steps.length
      ? [el('p', 'note', `${whole(steps.length)} of its ${whole(call.steps)} steps are shown.`)]
      : []),
  ];
};

export class Calls {
  /** @type {Call[]} */
  #latest = [];
  /** @type {{ vat: string, step: number } | undefined} */
  #chosen;
  /** @type {Followed | Refusal | undefined} */
  #followed;
  #choose;

  /** @param {(vat: string, step: number) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    this.#show();
  }

  /** Updates the list. Until a step is chosen, it follows the newest call that has an answer. */
  async refresh() {
    if (isHeld(byId('calls'))) return;
    const latest = await node.calls();
    const first = (latest.find(call => call.result) ?? latest.at(0))?.first;
    const followed = first && (await orRefusal(node.call(first.vat, first.step)));
    if (this.#chosen) return;
    this.#latest = latest;
    this.#followed = followed;
    this.#show();
  }

  /**
   * Follows the call that a step is part of, and gives its steps.
   *
   * @param {string} vat
   * @param {number} step
   */
  async follow(vat, step) {
    const chosen = { vat, step };
    this.#chosen = chosen;
    const followed = await orRefusal(node.call(vat, step));
    if (this.#chosen !== chosen) return undefined;
    this.#followed = followed;
    this.#show();
    const row = byId('call').querySelector('[aria-current=true]');
    byId('call').scrollTop += row
      ? row.getBoundingClientRect().top - byId('call').getBoundingClientRect().top - 120
      : 0;
    return followed instanceof Refusal ? [] : followed.steps;
  }

  letGo() {
    this.#chosen = undefined;
  }

  #show() {
    const followed = this.#followed;
    const shown = followed instanceof Refusal ? undefined : followed;
    const rows = this.#latest.map(call => {
      const { id, vat, step, height } = call.first;
      const chosen = id === shown?.call.first.id;
      return choosableRow(
        { key: `${vat}/${step}`, chosen, choose: () => this.#choose(vat, step) },
        labelOf(call.first),
        [whole(height), whole(call.steps), stateOf(call)],
      );
    });
    fill(
      byId('calls'),
      rows.length
        ? table(['Message', 'Block', 'Steps', 'Result'], rows)
        : empty('No call since this node started. Make one with vatd tx call.'),
    );
    if (!shown) {
      fill(byId('call-head'));
      fill(
        byId('call'),
        empty(
          followed
            ? 'The node no longer remembers that step.'
            : 'A call unfolds here, step by step.',
        ),
      );
      return;
    }
    const { call, steps } = shown;
    const vats = new Set(steps.map(step => step.vat)).size;
    fill(
      byId('call-head'),
      el('h2', 'clip', `${call.first.name} · ${delivery(call.first).split('(')[0]}`),
      el(
        'span',
        'muted',
        `${counted(call.steps, 'step')} in ${counted(vats, 'vat')} · `,
        stateOf(call),
      ),
    );
    const chosen = this.#chosen;
    fill(
      byId('call'),
      ...waterfall(shown, it => it.vat === chosen?.vat && it.step === chosen.step),
    );
  }
}
