// The timeline: which stretch of time it shows, and what the pointer and the keys do in it.
import { endOf } from './api.js';
import { byId, fill, link } from './dom.js';
import { counted, duration, whole } from './format.js';
import { measuresOf, paint } from './paint.js';
import { atCall, atVat, go } from './place.js';

/** @import { Bar, Block, Row, Step, Vat } from './api.js' */
/** @import { Scene } from './paint.js' */

const ZOOMS_MICROS = [1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6, 2e6, 5e6, 1e7, 3e7, 6e7, 3e8];
const ROWS_MAX = 24;
const GLIDE_MILLIS = 250;
const REACH_PIXELS = 8;
const HINT =
  'Choose a step to follow its call. Drag to look back. Keys: arrows, Enter, + and −, Space.';

/**
 * One row for each of the busiest vats, and then for idle ones, in the order of their ids.
 *
 * @param {Block[]} blocks
 * @param {Vat[]} vats
 */
const rowsOf = (blocks, vats) => {
  /** @type {Map<string, Row & { busy: number }>} */
  const rows = new Map();
  const idle = vats.map(({ id, name }) => ({ vat: id, name, bars: [] }));
  for (const { vat, name, bars } of [...blocks.flatMap(block => block.rows), ...idle]) {
    const row = rows.get(vat) ?? { vat, name, bars: [], busy: 0 };
    rows.set(vat, row);
    row.bars.push(...bars);
    row.busy += bars.reduce((sum, [, , busy]) => sum + busy, 0);
  }
  return [...rows.values()]
    .sort((a, b) => b.busy - a.busy)
    .slice(0, ROWS_MAX)
    .sort((a, b) => Number(a.vat.slice(1)) - Number(b.vat.slice(1)));
};

/** @type {(bar: Bar, time: number) => number} */
const distance = ([start, micros], time) => Math.max(0, start - time, time - start - micros);

/** @type {(row: Row, time: number) => Scene['cursor']} */
const nearest = (row, time) =>
  row.bars.length
    ? { row, bar: row.bars.reduce((a, b) => (distance(b, time) < distance(a, time) ? b : a)) }
    : undefined;

/** @param {NonNullable<Scene['cursor']>} cursor */
const describe = ({ row, bar: [, , busy, first, steps, background, faulted] }) =>
  [
    `${row.name} (${row.vat})`,
    steps === 1 ? `step ${whole(first)}` : `${counted(steps, 'step')} from ${whole(first)}`,
    duration(busy),
    background ? 'background phase' : 'foreground phase',
    ...(faulted ? ['fault'] : []),
  ].join(' · ');

export class Timeline {
  #canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));
  /** @type {Scene} */
  #scene = { end: 0, micros: 5e6, blocks: [], rows: [], followed: [], cursor: undefined };
  #paused = false;
  /** The zoom to go back to, after looking closely at a call. */
  #liveMicros = this.#scene.micros;
  #frame = 0;
  /** Said in place of the hint. */
  #remark = '';
  #pause;

  /** @param {(paused: boolean) => void} pause asks for the whole page to pause or resume */
  constructor(pause) {
    this.#pause = pause;
    byId('zoom-in').addEventListener('click', () => this.#zoom(-1));
    byId('zoom-out').addEventListener('click', () => this.#zoom(1));
    byId('pause').addEventListener('click', () => pause(!this.#paused));
    this.#canvas.addEventListener('keydown', event => this.#press(event));
    this.#listenToPointer();
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#draw());
  }

  /**
   * Shows up to the latest block.
   *
   * @param {Block[]} blocks
   * @param {Vat[]} vats
   */
  show(blocks, vats) {
    const rows = rowsOf(blocks, vats);
    Object.assign(this.#scene, { blocks, rows, cursor: undefined });
    fill(byId('rows'), ...rows.map(({ vat, name }) => link(atVat(vat), name)));
    this.#glideTo(this.#liveEnd());
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.#paused = paused;
    if (!paused) this.#scene.micros = this.#liveMicros;
    byId('pause').textContent = paused ? 'Resume' : 'Pause';
  }

  /**
   * @param {Step[]} steps of one call, or none
   * @param {string} remark
   */
  highlight(steps, remark = '') {
    this.#scene.followed = steps;
    this.#remark = remark;
    this.#draw();
  }

  /** @param {number} time */
  reaches(time) {
    return time >= this.#oldest() && time <= this.#liveEnd();
  }

  /**
   * Brings a stretch of time into view, zooming out if it must.
   *
   * @param {number} from
   * @param {number} to
   */
  reveal(from, to) {
    const scene = this.#scene;
    if (from >= scene.end - scene.micros && to <= scene.end) return;
    const fitting = ZOOMS_MICROS.find(micros => micros >= to - from) ?? scene.micros;
    scene.micros = Math.max(scene.micros, fitting);
    this.#glideTo(Math.min(this.#liveEnd(), (from + to + scene.micros) / 2));
  }

  /**
   * Fills the view with a stretch of time.
   *
   * @param {number} from
   * @param {number} to
   */
  frame(from, to) {
    const scene = this.#scene;
    scene.micros = ZOOMS_MICROS.find(micros => micros >= 1.1 * (to - from)) ?? scene.micros;
    this.#panTo((from + to + scene.micros) / 2);
  }

  #oldest() {
    const { blocks, rows } = this.#scene;
    // A block's background phase ran before the block itself.
    return Math.min(
      blocks[0]?.finalizing.startMicros ?? 0,
      ...rows.map(({ bars }) => bars[0]?.[0] ?? Infinity),
    );
  }

  #liveEnd() {
    const latest = this.#scene.blocks.at(-1);
    return latest ? endOf(latest.committing) + this.#scene.micros / 100 : 0;
  }

  /** @param {number} end */
  #glideTo(end) {
    cancelAnimationFrame(this.#frame);
    const gap = end - this.#scene.end;
    const jumps =
      Math.abs(gap) > this.#scene.micros || matchMedia('(prefers-reduced-motion)').matches;
    const began = performance.now();
    const step = () => {
      const left = jumps ? 0 : Math.max(0, 1 - (performance.now() - began) / GLIDE_MILLIS);
      this.#scene.end = end - gap * left ** 3;
      this.#draw();
      if (left > 0 && gap !== 0) this.#frame = requestAnimationFrame(step);
    };
    step();
  }

  /** @param {number} notches outwards */
  #zoom(notches) {
    const scene = this.#scene;
    const middle =
      scene.cursor?.bar[0] ?? scene.followed[0]?.span.startMicros ?? scene.end - scene.micros / 2;
    scene.micros = ZOOMS_MICROS[ZOOMS_MICROS.indexOf(scene.micros) + notches] ?? scene.micros;
    if (!this.#paused) this.#liveMicros = scene.micros;
    this.#panTo(this.#paused ? middle + scene.micros / 2 : Infinity);
  }

  /** @param {number} end */
  #panTo(end) {
    cancelAnimationFrame(this.#frame);
    this.#scene.end = Math.min(this.#liveEnd(), Math.max(this.#oldest(), end));
    this.#draw();
  }

  #listenToPointer() {
    const canvas = this.#canvas;
    /** @type {{ x: number, end: number, moved: boolean } | undefined} */
    let drag;
    canvas.addEventListener('pointerdown', ({ clientX, pointerId }) => {
      drag = { x: clientX, end: this.#scene.end, moved: false };
      canvas.setPointerCapture(pointerId);
    });
    canvas.addEventListener('pointermove', event => {
      if (drag && (drag.moved || Math.abs(event.clientX - drag.x) > REACH_PIXELS)) {
        drag.moved = true;
        this.#pause(true);
        const share = (event.clientX - drag.x) / canvas.clientWidth;
        this.#panTo(drag.end - share * this.#scene.micros);
      } else {
        this.#point(this.#barUnder(event));
      }
    });
    canvas.addEventListener('pointerup', event => {
      if (drag && !drag.moved) {
        this.#point(this.#barUnder(event));
        this.#followCursor();
      }
    });
    canvas.addEventListener('lostpointercapture', () => {
      drag = undefined;
    });
  }

  /** @param {PointerEvent} event */
  #barUnder({ offsetX, offsetY }) {
    const { width, ruler, row: rowHeight } = measuresOf(this.#canvas);
    const { end, micros, rows } = this.#scene;
    const time = end - (1 - offsetX / width) * micros;
    const row = rows[Math.floor((offsetY - ruler) / rowHeight)];
    const found = row && nearest(row, time);
    return found && distance(found.bar, time) < (REACH_PIXELS * micros) / width ? found : undefined;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ArrowLeft: () => this.#moveCursor(-1, 0),
      ArrowRight: () => this.#moveCursor(1, 0),
      ArrowUp: () => this.#moveCursor(0, -1),
      ArrowDown: () => this.#moveCursor(0, 1),
      Enter: () => this.#followCursor(),
      Escape: () => this.#pause(false),
      ' ': () => this.#pause(!this.#paused),
      '+': () => this.#zoom(-1),
      '=': () => this.#zoom(-1),
      '-': () => this.#zoom(1),
    };
    const action = keys[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  /**
   * @param {number} bars to the right
   * @param {number} rows down
   */
  #moveCursor(bars, rows) {
    this.#pause(true);
    const { cursor, end } = this.#scene;
    const busy = this.#scene.rows.filter(row => row.bars.length);
    let next;
    if (!cursor) {
      next = busy
        .flatMap(row => nearest(row, end) ?? [])
        .sort((a, b) => distance(a.bar, end) - distance(b.bar, end))[0];
    } else if (rows) {
      next = nearest(busy[busy.indexOf(cursor.row) + rows] ?? cursor.row, cursor.bar[0]);
    } else {
      const all = cursor.row.bars;
      next = { row: cursor.row, bar: all[all.indexOf(cursor.bar) + bars] ?? cursor.bar };
    }
    this.#point(next);
    if (next) this.reveal(next.bar[0], next.bar[0]);
  }

  /** @param {Scene['cursor']} cursor */
  #point(cursor) {
    if (cursor?.bar === this.#scene.cursor?.bar) return;
    this.#scene.cursor = cursor;
    this.#draw();
  }

  #followCursor() {
    const { cursor } = this.#scene;
    if (cursor) go(atCall(`${cursor.row.vat}/${cursor.bar[3]}`, cursor.row.vat));
  }

  #draw() {
    const { end, micros, blocks, rows, cursor } = this.#scene;
    paint(this.#canvas, this.#scene);
    byId('zoom').textContent = duration(micros);
    const readout = cursor ? describe(cursor) : blocks.length ? this.#remark || HINT : '';
    // Saying it again would make a screen reader repeat it.
    if (byId('readout').textContent !== readout) byId('readout').textContent = readout;
    const quiet = byId('quiet');
    quiet.hidden = rows.some(({ bars }) =>
      bars.some(bar => distance(bar, end - micros / 2) <= micros / 2),
    );
    quiet.textContent = blocks.length
      ? `No vat ran in these ${duration(micros)}.`
      : 'Steps appear here once a block is committed.';
  }
}
