#!/usr/bin/env node
// Draws docs/benchmark.svg from the tables in docs/performance.md.
import { ok } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { fromRoot } from './workloads.js';

const [THEIRS, OURS] = ['#8b949e', '#0969da'];
const BAR = 16;
const TOP = 52;
const PANEL = 400;
const LONGEST = 250;

const page = readFileSync(fromRoot('docs/performance.md'), 'utf8');

/**
 * Reads the table under a heading: each row's name, the rival's cell, and ours.
 *
 * @param {string} heading
 * @param {string} rival
 */
const readTable = (heading, rival) => {
  const table = page.split(`\n## ${heading}\n`)[1]?.match(/(^\|.*\n)+/m)?.[0];
  ok(table, `docs/performance.md has no table under "${heading}"`);
  const [columns, , ...rows] = table
    .trim()
    .split('\n')
    .map(line => line.slice(2, -2).split(' | '));
  return rows.map(row => ({
    name: row[0],
    cells: [rival, '`vatd`'].map(column => row[columns.indexOf(column)]),
  }));
};

/** @param {string} cell */
const valueOf = cell => parseFloat(cell.replace(',', ''));

/** @param {{ heading: string, rival: string, unit: string }} panel @param {number} place */
const draw = ({ heading, rival, unit }, place) => {
  const rows = readTable(heading, rival);
  const scale = LONGEST / Math.max(...rows.flatMap(row => row.cells.map(valueOf)));
  const x = 16 + place * PANEL;
  return [
    `<text x="${x}" y="22" font-size="15" font-weight="bold">${heading}</text>`,
    `<text x="${x}" y="39" fill="#57606a">${unit}</text>`,
    ...rows.flatMap(({ name, cells }, row) => {
      const top = TOP + row * 3.5 * BAR;
      return [
        `<text x="${x}" y="${top + 12}" font-weight="bold">${name}</text>`,
        ...cells.map((cell, index) => {
          const [y, width] = [top + (index + 1) * BAR, Math.round(valueOf(cell) * scale)];
          return (
            `<rect x="${x}" y="${y}" width="${width}" height="${BAR - 2}" fill="${index ? OURS : THEIRS}"/>` +
            `<text x="${x + width + 6}" y="${y + 11}">${cell} ${index ? 'vatd' : rival}</text>`
          );
        }),
      ];
    }),
  ];
};

const panels = [
  { heading: "Against Agoric's kernel", rival: 'Agoric', unit: 'Seconds. Shorter is faster' },
  {
    heading: 'Against wasmd',
    rival: 'wasmd',
    unit: 'Signed transactions a second. Longer is faster',
  },
];
const rowsMax = Math.max(...panels.map(({ heading, rival }) => readTable(heading, rival).length));
writeFileSync(
  fromRoot('docs/benchmark.svg'),
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${panels.length * PANEL} ${TOP + rowsMax * 3.5 * BAR + 4}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...panels.flatMap(draw),
    '</svg>\n',
  ].join('\n'),
);
