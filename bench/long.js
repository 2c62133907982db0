#!/usr/bin/env node
// Runs each workload at its usual length and ten times as long, in a Java heap of at most 512 MB,
// and prints the time per delivery and the engines' share of all CPU time.
//
//   bench/long.js [WORKLOAD...]
import { deepStrictEqual, strictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fromRoot, readCommandLine, scenario } from './workloads.js';

/**
 * Notes the CPU ticks so far of a process and of its engines, by process id.
 *
 * @param {number | undefined} java
 * @param {Map<number, number>} ticks
 */
const sample = (java, ticks) => {
  for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
      if (pid === java || (Number(fields[3]) === java && fields[1] === '(xs-worker)')) {
        ticks.set(pid, Number(fields[13]) + Number(fields[14]));
      }
    } catch {
      // The process has just ended.
    }
  }
};

/**
 * @param {string} workload
 * @param {number} length how many times the usual one
 */
const run = async (workload, length) => {
  const expected = scenario(workload, length);
  const vatd = spawn(fromRoot('vatd'), ['run', '--log-level=warn', ...expected.options], {
    env: { ...process.env, VATD_JAVA_OPTS: '-Xmx512m' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  /** @type {Map<number, number>} */
  const ticks = new Map();
  const sampler = setInterval(() => sample(vatd.pid, ticks), 250);
  const [output, [status]] = await Promise.all([text(vatd.stdout), once(vatd, 'exit')]);
  clearInterval(sampler);
  strictEqual(status, 0, `${workload} failed: ${output}`);
  const { callMillis, deliveries, result } = JSON.parse(output);
  if (length === 1) deepStrictEqual(result, expected.result, `${workload} gave a wrong result`);
  const all = [...ticks.values()].reduce((a, b) => a + b);
  return {
    micros: Math.round((1000 * callMillis) / deliveries),
    share: Math.round(100 - (100 * (ticks.get(vatd.pid ?? 0) ?? 0)) / all),
  };
};

const { workloads } = readCommandLine('bench/long.js');
console.log('| Workload | A delivery | Ten times as long | Engines’ share |\n|---|---|---|---|');
for (const workload of workloads) {
  const usual = await run(workload, 1);
  const long = await run(workload, 10);
  console.log(`| ${workload} | ${usual.micros} µs | ${long.micros} µs | ${long.share}% |`);
}
