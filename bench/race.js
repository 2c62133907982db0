#!/usr/bin/env node
// Races signed transactions through wasmd and through vatd, in turn, and prints the medians.
//
//   bench/race.js [--rounds 3]
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { parseArgs } from 'node:util';
import { median } from './median.js';
import { cpuMillis } from './offers/cpu.js';
import { broadcast, hasSucceeded, reconnect, rest, until, vatd, wasmd } from './race-chains.js';
import { SIGNERS, message, sha256 } from './race-signers.js';
import { readRounds } from './rounds.js';

/** @import { Chain, Started } from './race-chains.js' */

/** How many tokens each heat spreads its transfers over. With none, it makes bank sends. */
const HEATS = { 'Bank sends': 0, 'Transfers of one token': 1, 'Transfers of four tokens': 4 };

// In a wave, each signer sends one transaction.
const WARMING_WAVES = 33;
const TIMED_WAVES = 100;
const UNSETTLED_WAVES_MAX = 40;

/** @param {Chain} chain @param {string[]} tokens */
const signWaves = async ({ prefix, denom, transfer }, tokens) => {
  const addresses = SIGNERS.map(signer => signer.address(prefix));
  const replies = await Promise.all(
    addresses.map(address => rest(`/cosmos/auth/v1beta1/accounts/${address}`)),
  );
  return Array.from({ length: WARMING_WAVES + TIMED_WAVES }, (_, wave) =>
    SIGNERS.map((signer, index) => {
      const [from, to] = [addresses[index], addresses[(index + wave + 1) % SIGNERS.length]];
      const any = tokens.length
        ? transfer(from, to, tokens[index % tokens.length])
        : message('/cosmos.bank.v1beta1.MsgSend', message(from, to, message(denom, '1')));
      const { account_number: number, sequence } = replies[index].account;
      return signer.sign(any, { denom, number: Number(number), sequence: Number(sequence) + wave });
    }),
  );
};

/** @param {Buffer[][]} waves @param {(tx: Buffer) => Promise<boolean>} hasSettled */
const send = async (waves, hasSettled) => {
  for (const [index, wave] of waves.entries()) {
    const earlier = waves[index - UNSETTLED_WAVES_MAX]?.at(-1);
    if (earlier) await until(() => hasSettled(earlier));
    await Promise.all(wave.map(broadcast));
  }
  for (const tx of waves[waves.length - 1]) await until(() => hasSettled(tx));
};

/** @param {Chain} chain @param {Started} started @param {number} tokenCount */
const runHeat = async (chain, { node, tokens }, tokenCount) => {
  const waves = await signWaves(chain, tokens.slice(0, tokenCount));
  reconnect();
  /** @type {Chain['hasTransferred']} */
  const hasSettled = tokenCount ? chain.hasTransferred : tx => hasSucceeded(sha256(tx));
  await send(waves.slice(0, WARMING_WAVES), hasSettled);
  const [began, cpuBefore] = [performance.now(), cpuMillis(node.pid)];
  await send(waves.slice(WARMING_WAVES), hasSettled);
  const count = TIMED_WAVES * SIGNERS.length;
  const perSecond = (1000 * count) / (performance.now() - began);
  const cpuMillisEach = (cpuMillis(node.pid) - cpuBefore) / count;
  // One that had failed would have counted too.
  for (const wave of waves) await Promise.all(wave.map(tx => until(() => hasSettled(tx))));
  return { perSecond, cpuMillisEach };
};

const { rounds } = readRounds(parseArgs({ options: { rounds: { type: 'string' } } }).values);
const scratch = mkdtempSync(`${tmpdir()}/race-`);
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** @type {{ name: string, heat: string, perSecond: number, cpuMillisEach: number }[]} */
const results = [];
for (let round = 1; round <= rounds; round += 1) {
  for (const [name, chain] of Object.entries({ wasmd, vatd })) {
    const started = await chain.start(`${scratch}/${name}-${round}`);
    for (const [heat, tokenCount] of Object.entries(HEATS)) {
      const result = await runHeat(chain, started, tokenCount);
      console.error(`${heat}, round ${round}, ${name}: ${Math.round(result.perSecond)} a second`);
      results.push({ name, heat, ...result });
    }
    started.node.kill();
    await once(started.node, 'exit');
  }
}

console.log('| Signed transactions a second | wasmd | vatd | Ratio | CPU ms each: wasmd, vatd |');
console.log('|---|---|---|---|---|');
for (const heat of Object.keys(HEATS)) {
  const medians = (/** @type {'perSecond' | 'cpuMillisEach'} */ figure) =>
    ['wasmd', 'vatd'].map(name =>
      median(results.filter(one => one.heat === heat && one.name === name).map(one => one[figure])),
    );
  const [theirs, ours] = medians('perSecond');
  const cpu = medians('cpuMillisEach').map(millis => millis.toFixed(2));
  const cells = [Math.round(theirs), Math.round(ours), `${(ours / theirs).toFixed(2)}×`];
  console.log(`| ${heat} | ${cells.join(' | ')} | ${cpu.join(', ')} |`);
}
