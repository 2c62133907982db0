#!/usr/bin/env node
// Runs the five workloads here and on Agoric's kernel, in turn, and prints the medians.
//
//   bench/run.js [--rounds 3] [--peer-rounds N] [WORKLOAD...]
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { median } from './median.js';
import { readRounds } from './rounds.js';
import { fromRoot, readCommandLine, scenario } from './workloads.js';

const CONTENDERS = {
  agoric: [fromRoot('bench/peer/run')],
  'agoric, no snapshots': [fromRoot('bench/peer/run'), '--no-snapshots'],
  'vatd --serial': [fromRoot('vatd'), 'run', '--log-level=warn', '--serial'],
  vatd: [fromRoot('vatd'), 'run', '--log-level=warn'],
};

/**
 * Returns each contender's median time, having checked every result and hash.
 *
 * @param {string} workload
 * @param {number} rounds
 * @param {number} peerRounds fewer save most of the time
 */
const measure = (workload, rounds, peerRounds) => {
  const { options, result } = scenario(workload);
  const contenders = Object.entries(CONTENDERS);
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  /** @type {Record<string, number>} */
  const roundsMax = { agoric: peerRounds, 'agoric, no snapshots': 1 };
  const hashes = new Set();
  for (let round = 1; round <= rounds; round += 1) {
    contenders.forEach(([name, [program, ...flags]], index) => {
      if (round > (roundsMax[name] ?? rounds)) return;
      const report = JSON.parse(
        execFileSync(program, [...flags, ...options], {
          encoding: 'utf8',
          stdio: ['ignore', 'pipe', 'inherit'],
        }),
      );
      deepStrictEqual(report.result, result, `${name} gave a wrong result for ${workload}`);
      if (report.appHash) hashes.add(report.appHash);
      times[index].push(report.callMillis);
      console.error(
        `${workload} ${round}/${rounds}  ${name}: ${report.callMillis} ms, ${report.computrons} computrons`,
      );
    });
  }
  deepStrictEqual(hashes.size, 1, `${workload} gave more than one appHash`);
  return times.map(median);
};

const { values, workloads } = readCommandLine('bench/run.js [--rounds N] [--peer-rounds N]', [
  'rounds',
  'peer-rounds',
]);
const { rounds, peerRounds } = readRounds(values);

const names = Object.keys(CONTENDERS);
const rows = workloads.map(workload => ({
  workload,
  millis: measure(workload, rounds, peerRounds),
}));
const speedUps = rows.map(({ millis }) => millis[0] / millis[names.length - 1]);
const mean = speedUps.reduce((a, b) => a * b) ** (1 / rows.length);

console.log(`| Workload | ${names.join(' | ')} | Speed-up |\n|${'---|'.repeat(names.length + 2)}`);
rows.forEach(({ workload, millis }, index) => {
  const seconds = millis.map(time => `${(time / 1000).toFixed(2)} s`);
  console.log(`| ${workload} | ${seconds.join(' | ')} | ${speedUps[index].toFixed(1)}× |`);
});
console.log(
  `\nGeometric mean ${mean.toFixed(1)}×. Medians of ${rounds}, and of ${peerRounds} for Agoric, on ${availableParallelism()} cores of ${cpus()[0].model}.`,
);
