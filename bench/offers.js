#!/usr/bin/env node
// Trades through smart wallets on Agoric's kernel and on a node of ours, in turn. Checks that both
// end with the same statuses, balances and storage, and prints the median rates.
//
//   bench/offers.js [--rounds 3] [--peer-rounds N]
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { parseArgs } from 'node:util';
import { median } from './median.js';
import { cpuMillis } from './offers/cpu.js';
import { WALLETS, isCompared, runScenario } from './offers/scenario.js';
import { broadcast, initVatd, outcomeOf, reconnect, rest, until } from './race-chains.js';
import { SIGNERS, message } from './race-signers.js';
import { readRounds } from './rounds.js';
import { fromRoot } from './workloads.js';

/** @import { Action, TicketChain } from './offers/scenario.js' */
/** @typedef {Awaited<ReturnType<typeof runScenario>>} OffersReport */

const signers = new Map(
  SIGNERS.slice(0, WALLETS).map(signer => [signer.address('agoric'), signer]),
);
const owners = [...signers.keys()];
const example = (/** @type {string} */ file) => fromRoot(`examples/agoric/${file}`);
const readJson = (/** @type {string} */ file) => JSON.parse(readFileSync(file, 'utf8'));

/** @param {string} home */
const init = home => {
  const made = initVatd(home, owners, '1000000000000ubld,1000000000uist');
  made.run('genesis add-agoric');
  return made;
};

/** @param {string} path @returns {Promise<[string, string][]>} */
const lastValues = async path => {
  const { value } = await rest(`/agoric/vstorage/data/${path}`);
  const { children } = await rest(`/agoric/vstorage/children/${path}`);
  const below = await Promise.all(
    children.map((/** @type {string} */ child) => lastValues(`${path}.${child}`)),
  );
  return value
    ? [[path, JSON.parse(value).values.findLast(isCompared)], ...below.flat()]
    : below.flat();
};

/** @param {Action[]} actions */
const sendAll = async actions => {
  reconnect();
  const sendOwn = async (/** @type {[string, typeof SIGNERS[0]]} */ [address, signer]) => {
    const { account } = await rest(`/cosmos/auth/v1beta1/accounts/${address}`);
    const txs = actions
      .filter(({ owner }) => owner === address)
      .map(({ spendAction }, index) =>
        signer.sign(
          spendAction
            ? message('/agoric.swingset.MsgWalletSpendAction', message(signer.bytes, spendAction))
            : message(
                '/agoric.swingset.MsgProvision',
                message('', signer.bytes, 'SMART_WALLET', signer.bytes),
              ),
          {
            denom: 'ubld',
            number: Number(account.account_number),
            sequence: Number(account.sequence) + index,
          },
        ),
      );
    for (const tx of txs) await broadcast(tx);
    return txs;
  };
  for (const tx of (await Promise.all([...signers].map(sendOwn))).flat()) {
    await until(async () => /FULFILLED|REJECTED/.test((await outcomeOf(tx)).state));
  }
  await until(async () => (await rest('/vatchain/v1/status')).backlog === '0');
};

/** @param {string} home @returns {Promise<OffersReport>} */
const onVatd = async home => {
  const { run, start } = init(home);
  const node = await start();
  const bundle = `ticketsBundleId=${example('tickets.js')}`;
  run(
    'tx authority core-eval --from admin',
    example('permit.json'),
    example('start-tickets.js'),
    '--bundle',
    bundle,
  );
  await sendAll([]);
  const report = await runScenario(
    {
      run: sendAll,
      published: async () => Object.fromEntries(await lastValues('published')),
      ist: async address =>
        BigInt(
          (await rest(`/cosmos/bank/v1beta1/balances/${address}/by_denom?denom=uist`)).balance
            .amount,
        ),
      cpuMillis: () => cpuMillis(node.pid),
    },
    owners,
  );
  node.kill();
  await once(node, 'exit');
  return report;
};

/** It gets the same bundles, but for Agoric's own bridge vat. @param {string} directory @returns {OffersReport} */
const onAgoric = directory => {
  mkdirSync(directory);
  init(`${directory}/home`);
  const genesis = readJson(`${directory}/home/config/genesis.json`).app_state;
  const bundleOf = (/** @type {string} */ source) => {
    execFileSync(fromRoot('vatd'), ['bundle', source, '--out', `${directory}/bundle.json`], {
      stdio: 'pipe',
    });
    return readJson(`${directory}/bundle.json`);
  };
  const runPeer = (/** @type {string} */ what) =>
    execFileSync(fromRoot('bench/offers/run-peer'), [what], {
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 1 << 30,
    });
  genesis.bundles.find((/** @type {{ name: string }} */ { name }) => name === 'bridge').bundle =
    bundleOf(`${runPeer('--packages').trim()}/@agoric/vats/src/vat-bridge.js`);
  const contract = bundleOf(example('tickets.js'));
  const start = {
    json_permits: readFileSync(example('permit.json'), 'utf8'),
    js_code: `const ticketsBundleId = 'b1-${contract.endoZipBase64Sha512}'; ${readFileSync(example('start-tickets.js'))}`,
  };
  writeFileSync(`${directory}/plan.json`, JSON.stringify({ genesis, contract, start, owners }));
  runPeer(directory);
  return readJson(`${directory}/report.json`);
};

const { values } = parseArgs({
  options: { rounds: { type: 'string' }, 'peer-rounds': { type: 'string' } },
});
const { rounds, peerRounds } = readRounds(values);
const scratch = mkdtempSync(`${tmpdir()}/offers-`);
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** @type {Record<string, OffersReport[]>} */
const reports = { Agoric: [], vatd: [] };
for (let round = 1; round <= rounds; round += 1) {
  if (round <= peerRounds) reports.Agoric.push(onAgoric(`${scratch}/agoric-${round}`));
  reports.vatd.push(await onVatd(`${scratch}/vatd-${round}`));
  console.error(
    `round ${round}: ${Object.values(reports).map(all => all.at(-1)?.perSecond.toFixed(2))}`,
  );
  deepStrictEqual(reports.vatd.at(-1)?.checked, reports.Agoric[0].checked);
}

console.log('| | Offers a second | CPU ms each |\n|---|---|---|');
for (const [name, all] of Object.entries(reports)) {
  const [rate, cpu] = [
    median(all.map(one => one.perSecond)),
    median(all.map(one => one.cpuMillisEach)),
  ];
  console.log(`| ${name} | ${rate.toFixed(2)} | ${cpu.toFixed(0)} |`);
}
