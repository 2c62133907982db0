// A validator on real CometBFT that runs the market, and a headless Chromium to look at it with.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

const here = path => fileURLToPath(new URL(path, import.meta.url));
const VATD = process.env.VATD ?? here('../../../../vatd');
const MARKET = here('../resources/vats/market.js');
const SERVERS = ['monitor', 'api', 'grpc', 'abci', 'rpc', 'p2p'];

const run = async (...command) => (await promisify(execFile)(...command)).stdout.trim();

const freeAddresses = async count => {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map(server => once(server, 'listening')));
  const addresses = servers.map(server => `127.0.0.1:${server.address().port}`);
  await Promise.all(servers.map(server => once(server.close(), 'close')));
  return addresses;
};

/** Makes a validator's home, whose genesis starts the market with these parameters. */
export const makeChain = async parameters => {
  const home = await mkdtemp(join(tmpdir(), 'vatchain-dashboard-'));
  const vatd = (words, ...more) => run(VATD, [...words.split(' '), ...more, '--home', home]);
  const addresses = await freeAddresses(SERVERS.length);
  const listen = SERVERS.map((server, i) => `--${server}-address=${addresses[i]}`);
  await vatd('init --chain-id market-1', ...listen);
  await vatd('keys add alice --keyring-backend test');
  await vatd('genesis add-account alice 1000000000ubld');
  await vatd('genesis set-authority alice');
  await vatd(
    'genesis add-vat market --bootstrap',
    MARKET,
    '--parameters',
    JSON.stringify(parameters),
  );

  const url = `http://${addresses[0]}/`;
  let node;
  const isRunning = () => node?.exitCode === null && node.signalCode === null;
  const stop = async () => {
    if (isRunning() && node.kill()) await once(node, 'exit');
  };
  return {
    url,
    stop,
    call: (...words) => vatd('tx call market --from alice', ...words),

    /** Starts the node, and waits until `path` answers with success. */
    async start(path, ...options) {
      node = spawn(VATD, ['start', '--home', home, '--log-level', 'warn', ...options], {
        stdio: ['ignore', 'ignore', 'inherit'],
      });
      while (!(await fetch(url + path).catch(() => undefined))?.ok) {
        if (!isRunning()) throw Error('the node has ended');
        await sleep(100);
      }
    },

    async remove() {
      await stop();
      await rm(home, { recursive: true });
    },
  };
};

/** Starts the Chromium on the PATH, or the one that CHROMIUM names. */
export const launchBrowser = async () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await run('sh', ['-c', 'command -v chromium'])),
    args: ['--disable-gpu', '--disable-quic'],
  });
