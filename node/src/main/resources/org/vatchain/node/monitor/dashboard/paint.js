// Draws the timeline. Its colours and measures come from the style sheet.
import { endOf } from './api.js';
import { duration, whole } from './format.js';

/** @import { Bar, Block, Row, Step } from './api.js' */

/**
 * @typedef {object} Scene
 * @property {number} end the time at the right edge
 * @property {number} micros the time from edge to edge
 * @property {Block[]} blocks
 * @property {Row[]} rows
 * @property {Step[]} followed the steps of one call, which stand out from the rest
 * @property {{ row: Row, bar: Bar } | undefined} cursor
 */

const BAR_HEIGHT = 14;
const AXIS_HEIGHT = 24;
const LABEL_GAP = 10;

/** @param {HTMLCanvasElement} canvas */
export const measuresOf = canvas => {
  const style = getComputedStyle(canvas);
  return {
    width: canvas.clientWidth,
    height: canvas.clientHeight,
    ruler: parseFloat(style.getPropertyValue('--ruler')),
    row: parseFloat(style.getPropertyValue('--row')),
  };
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
export const paint = (canvas, { end, micros, blocks, rows, followed, cursor }) => {
  const { width, height, ruler, row: rowHeight } = measuresOf(canvas);
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  pen.font = `11px ${style.fontFamily}`;
  const [ink, muted, line, band, block, foreground, background, fault] = [
    'ink',
    'muted',
    'line',
    'band',
    'block',
    'foreground',
    'background',
    'fault',
  ].map(name => style.getPropertyValue(`--${name}`));
  const floor = height - AXIS_HEIGHT;

  /** @param {number} time */
  const xOf = time => width - ((end - time) / micros) * width;
  /** @param {string} vat */
  const yOf = vat => ruler + (rows.findIndex(row => row.vat === vat) + 0.5) * rowHeight;
  /** @type {(colour: string, from: number, to: number, top: number, tall: number) => void} */
  const box = (colour, from, to, top, tall) => {
    const left = Math.max(-4, xOf(from));
    const wide = Math.min(width + 4, xOf(to)) - left;
    if (wide < 0) return;
    pen.fillStyle = colour;
    pen.beginPath();
    if (wide > 3) {
      // A sliver of space keeps neighbours apart.
      pen.roundRect(left, top, wide - 0.75, tall, 2);
    } else {
      pen.rect(Math.round(left), top, Math.max(1, Math.round(wide)), tall);
    }
    pen.fill();
  };

  const drawBlocks = () => {
    let labelled = -Infinity;
    blocks.forEach(({ height: number, finalizing, committing }, i) => {
      const [from, to] = [finalizing.startMicros, endOf(committing)];
      box(band, from, to, ruler - 8, floor - ruler + 8);
      box(block, from, to, ruler - 12, 4);
      pen.fillStyle = ink;
      pen.textAlign = 'center';
      const [left, right] = [xOf(from), xOf(to)];
      const half = pen.measureText(whole(number)).width / 2;
      const x = Math.min(width - half, Math.max(half, (left + right) / 2));
      if (right > 0 && left < width && x - half > labelled + LABEL_GAP) {
        pen.fillText(whole(number), x, ruler - 18);
        labelled = x + half;
      }
      const next = blocks[i + 1];
      const gapFrom = Math.max(0, right, labelled);
      const gapTo = next ? Math.min(width, xOf(next.finalizing.startMicros)) : gapFrom;
      if (gapTo - gapFrom > 90) {
        pen.fillStyle = muted;
        pen.fillText('voting', (gapFrom + gapTo) / 2, ruler - 18);
      }
    });
  };

  const drawAxis = () => {
    const ticks = width < 500 ? 2 : 5;
    const newest = endOf(blocks[blocks.length - 1].committing);
    const tick = micros / ticks;
    pen.fillStyle = muted;
    pen.textAlign = 'right';
    /** @param {number} time */
    const ago = time => (micros < 1e6 ? `${whole(time / 1e3)} ms` : duration(time));
    for (
      let n = Math.max(0, Math.ceil((newest - end) / tick));
      xOf(newest - n * tick) > 64;
      n += 1
    ) {
      const x = xOf(newest - n * tick);
      pen.fillRect(Math.round(x), floor + 4, 1, 14);
      pen.fillText(n ? `−${ago(n * tick)}` : 'last commit', x - 5, floor + 16);
    }
  };

  const drawRows = () => {
    for (const { vat, bars } of rows) {
      const y = yOf(vat);
      pen.globalAlpha = 1;
      pen.fillStyle = line;
      pen.fillRect(0, y, width, 1);
      for (const [start, length, busy, , steps, isBackground, faulted] of bars) {
        if (start > end || start + length < end - micros) continue;
        const density =
          steps === 1 || faulted ? 1 : Math.max(0.35, Math.min(1, busy / (length || 1)));
        pen.globalAlpha = density * (followed.length ? 0.3 : 1);
        const colour = faulted ? fault : isBackground ? background : foreground;
        box(colour, start, start + length, y - BAR_HEIGHT / 2, BAR_HEIGHT);
      }
    }
    pen.globalAlpha = 1;
  };

  const drawCall = () => {
    const steps = followed.filter(
      step => step.span.startMicros && rows.some(row => row.vat === step.vat),
    );
    pen.strokeStyle = ink;
    for (const step of steps) {
      const [x, y] = [xOf(step.span.startMicros), yOf(step.vat)];
      const cause = steps.find(it => it.id === step.cause);
      if (cause) {
        const [fromX, fromY] = [xOf(endOf(cause.span)), yOf(cause.vat)];
        pen.globalAlpha = 0.55;
        pen.beginPath();
        pen.moveTo(fromX, fromY);
        pen.bezierCurveTo((fromX + x) / 2, fromY, (fromX + x) / 2, y, x, y);
        pen.stroke();
        pen.globalAlpha = 1;
      }
      const colour = step.fault ? fault : step.background ? background : foreground;
      const until = Math.max(endOf(step.span), step.span.startMicros + (3 * micros) / width);
      box(colour, step.span.startMicros, until, y - BAR_HEIGHT / 2, BAR_HEIGHT);
    }
  };

  const drawCursor = () => {
    if (!cursor) return;
    const [start, length] = cursor.bar;
    const top = yOf(cursor.row.vat) - BAR_HEIGHT / 2;
    pen.strokeStyle = ink;
    pen.lineWidth = 1.5;
    pen.beginPath();
    pen.roundRect(xOf(start) - 2, top - 2, (length / micros) * width + 4, BAR_HEIGHT + 4, 3);
    pen.stroke();
  };

  if (blocks.length) {
    drawBlocks();
    drawAxis();
  }
  drawRows();
  drawCall();
  drawCursor();
};
