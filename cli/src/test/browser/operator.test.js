// The states that a real node can be in. The tests run in order, on one page.
import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { offerSnapshot } from './abci.js';
import { makeChain, makeHome, makeNode } from './stage.js';
import { openViewer } from './viewer.js';

const { page, mishaps, close, shows, choose } = await openViewer();
const chain = await makeChain({ orders: 1, rounds: 1000 });
const [worker, joiner] = [await makeHome(), await makeNode()];
const remote = `--workers=${worker.addresses.api}`;

const configOf = (node, name) => join(node.home, 'config', name);
const edit = async (name, pattern, text) =>
  writeFile(
    configOf(chain, name),
    (await readFile(configOf(chain, name), 'utf8')).replace(pattern, text),
  );
const setBlockTime = time =>
  edit('config.toml', /^timeout_commit.*/mu, `timeout_commit = "${time}"`);

before(() => worker.serve(['worker', `--listen=${worker.addresses.api}`]));

after(async () => {
  await close();
  for (const each of [chain, worker, joiner]) await each.remove();
});

test('a node whose block is old is catching up, and has stalled if no more come', async () => {
  // The first block has the time of the genesis.
  const anHourAgo = `${new Date(Date.now() - 3_600_000).toISOString().slice(0, 19)}Z`;
  await edit('genesis.json', /(?<="genesis_time" ?: ?")[^"]+/u, anHourAgo);
  await setBlockTime('40s');
  await chain.start('health', remote);
  await page.goto(chain.url);
  await shows('status', 'Catching up');
  await shows('notice', /blocks from 1(\.\d+)? h ago/u);
  await shows('status', 'Stalled');
  await shows('notice', /has not advanced for 3\d/u);
});

test('vats on a worker are followed like any others', async () => {
  await chain.stop();
  await setBlockTime('500ms');
  await chain.start('health', remote, '--snapshot-interval=8');
  await page.goto(chain.url);
  await chain.call('buy', '250');
  await choose('calls', 'buy');
  await shows('call-head', '7 steps in 4 vats · fulfilled');
  await shows('vats tr:has-text("oracle")', 'remote');
  await shows('rows', 'oracle');
  await page.locator('#resume').click();
});

test('the validators and a planned upgrade show', async () => {
  const { x } = generateKeyPairSync('ed25519').publicKey.export({ format: 'jwk' });
  const key = Buffer.from(x, 'base64url').toString('base64');
  await chain.vatd('tx authority set-validator --power 1 --name newcomer --from alice', key);
  await shows('validators tr:last-child:has(td)', `newcomer${key}1`);
  await chain.vatd('tx authority software-upgrade v9 --upgrade-height 9000 --from alice');
  await shows('plan', /The upgrade v9 is planned for height 9,000, in 8,\d{3} blocks/u);
  await chain.vatd('tx authority cancel-software-upgrade --from alice');
  await page.locator('#plan').waitFor({ state: 'hidden' });
});

test('a node that is restoring a snapshot shows how far it is', async () => {
  await shows('snapshots', /Height \d+/u);
  await copyFile(configOf(chain, 'genesis.json'), configOf(joiner, 'genesis.json'));
  await joiner.start('metrics', '--with-comet=false');
  await offerSnapshot(chain.addresses.abci, joiner.addresses.abci, async height => {
    const hashes = await fetch(`${chain.url}vatchain/v1/app_hash?height=${height}`);
    return (await hashes.json()).app_hash;
  });
  await page.goto(joiner.url);
  await shows('status', 'Restoring');
  await shows('snapshots', /Restoring height \d+: 0 of \d+ chunks/u);
});

test('a transaction that the node has forgotten is looked up on the chain', async () => {
  await joiner.stop();
  await page.goto(`${chain.url}#?find=buy`);
  await choose('calls', 'buy');
  await shows('call', 'Sender');
  await chain.stop();
  await chain.start('health', remote);
  await shows('call', /Result\d+Transaction.*what the chain has stored/u);
});

test('nothing went wrong, and nothing came from elsewhere', () => {
  assert.deepEqual(mishaps, []);
});
