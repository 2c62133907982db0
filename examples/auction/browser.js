// A whole sale through the page, in Chromium. With no argument it starts `vatd dev` and moves time.
// Given the directory of a running testnet, it uses that, and waits for the deadline.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { connect } from '@vatchain/client';
import { context } from 'esbuild';
import { chromium } from 'playwright-core';

/** @typedef {{ name: string, address: string, mnemonic: string }} Account */
/** @typedef {{ rpc: string, grpc: string, accounts: Account[] }} Addresses */

const here = (/** @type {string} */ path) => join(import.meta.dirname, path);
const VATD = process.env.VATD ?? here('../../vatd');
const PATIENCE_MILLIS = 120_000;

/** @param {string} program @param {string[]} words */
const run = async (program, ...words) => (await promisify(execFile)(program, words)).stdout.trim();

const startDevChain = async () => {
  const ports = ['rpc', 'api', 'grpc'].map(name => `--${name}-address=127.0.0.1:0`);
  const dev = spawn(VATD, ['dev', ...ports, '--output=json', '--log-level=warn'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  after(() => dev.kill());
  for await (const line of createInterface(dev.stdout)) {
    /** @type {Addresses} */
    const chain = JSON.parse(line);
    const options = ['--grpc', chain.grpc];
    const passTime = () => run(VATD, 'dev', 'advance-time', '2h', ...options);
    return { ...chain, options, seconds: 7200, passTime };
  }
  throw Error('vatd dev has ended');
};

/** @param {string} home */
const useTestnet = async home => {
  const { accounts, nodes } = JSON.parse(await readFile(join(home, 'testnet.json'), 'utf8'));
  /** @type {Addresses} */
  const chain = { ...nodes[0], accounts };
  return { ...chain, options: ['--home', home], seconds: 60, passTime: async () => {} };
};

/** @param {string} rpc */
const openPage = async rpc => {
  const site = await context({
    entryPoints: [here('web/main.ts')],
    bundle: true,
    format: 'esm',
    outdir: here('web'),
    write: false,
  });
  after(() => site.dispose());
  const { port } = await site.serve({ servedir: here('web'), host: '127.0.0.1', port: 0 });
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await run('sh', '-c', 'command -v chromium')),
  });
  after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 820, height: 660 } });
  page.setDefaultTimeout(PATIENCE_MILLIS);
  await page.goto(`http://127.0.0.1:${port}/?rpc=${rpc}`);
  return page;
};

const [testnet] = process.argv.slice(2);
const { rpc, accounts, options, seconds, passTime } = await (testnet
  ? useTestnet(testnet)
  : startDevChain());

test('a lot is sold through the page, across an upgrade, and everyone is paid', async () => {
  const [, alice, bob, carol] = accounts;
  const tx = (/** @type {string[]} */ ...words) =>
    run(VATD, 'tx', ...words, '--from=authority', ...options);
  await tx('deploy', 'auction', here('auction.ts'));
  await tx('deploy', 'deeds', here('deeds.ts'));

  const page = await openPage(rpc);
  const shows = (/** @type {string} */ text) => page.getByText(text).waitFor();
  /** @param {string} button @param {Record<string, string | number>} fields */
  const submit = async (button, fields) => {
    for (const [label, value] of Object.entries(fields)) {
      await page.getByLabel(label).fill(`${value}`);
    }
    await page.getByRole('button', { name: button, exact: true }).click();
  };
  const signIn = async (/** @type {Account} */ { address, mnemonic }) => {
    await submit('Sign in', { mnemonic });
    await shows(`${address} has`);
  };
  const { cosmjs } = await connect(rpc);
  const balances = () =>
    Promise.all(
      [alice, bob, carol].map(async it =>
        BigInt((await cosmjs.getBalance(it.address, 'ubld')).amount),
      ),
    );

  await submit('Use Keplr', {});
  await shows('no Keplr');

  await signIn(carol);
  await submit('Sell', { Title: 'A <brass> lamp', Reserve: 100_000, Seconds: seconds });
  await shows('A <brass> lamp');

  await signIn(bob);
  await submit('Bid', { 'Your bid': 300_000 });
  await shows('leads with 300,000 ubld');
  const [, bobWhileLeading, carolBefore] = await balances();

  await tx('upgrade', 'auction', here('auction.ts'), '--parameters={"raiseMin": 50000}');

  await signIn(alice);
  await submit('Bid', { 'Your bid': 300_001 });
  await shows('bid at least 350000ubld');
  await submit('Bid', { 'Your bid': 500_000 });
  await shows('leads with 500,000 ubld, and would pay 300,000 ubld');
  const [aliceWhileLeading] = await balances();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await passTime();
  await shows(`${alice.address.slice(-4)} for 300,000 ubld`);
  await shows(`${alice.address.slice(-4)} holds the deed`);
  await shows(`has ${(aliceWhileLeading + 200_000n).toLocaleString('en')} ubld`);
  assert.deepEqual(await balances(), [
    aliceWhileLeading + 200_000n,
    bobWhileLeading + 300_000n,
    carolBefore + 300_000n,
  ]);
});
