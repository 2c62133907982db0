// Real nodes for the dashboard to show: a validator on CometBFT, the dev chain, and a worker.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const here = path => fileURLToPath(new URL(path, import.meta.url));
const VATD = process.env.VATD ?? here('../../../../vatd');
const SERVERS = ['monitor', 'api', 'grpc', 'abci', 'rpc', 'p2p'];

export const sourceOf = vat => here(`../resources/vats/${vat}.js`);

export const run = async (...command) => (await promisify(execFile)(...command)).stdout.trim();

const freeAddresses = async names => {
  const servers = names.map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map(server => once(server, 'listening')));
  const addresses = names.map((name, i) => [name, `127.0.0.1:${servers[i].address().port}`]);
  await Promise.all(servers.map(server => once(server.close(), 'close')));
  return Object.fromEntries(addresses);
};

/** An empty home, with addresses to listen on, in which one server runs at a time. */
export const makeHome = async () => {
  const home = await mkdtemp(join(tmpdir(), 'vatchain-dashboard-'));
  const addresses = await freeAddresses(SERVERS);
  let server;
  const isRunning = () => server?.exitCode === null && server.signalCode === null;
  const stop = async () => {
    if (isRunning() && server.kill()) await once(server, 'exit');
  };
  return {
    home,
    addresses,
    stop,
    listen: (names = SERVERS) => names.map(name => `--${name}-address=${addresses[name]}`),
    vatd: (words, ...more) => run(VATD, [...words.split(' '), ...more, '--home', home]),

    /** Starts a server, and waits until `url` answers with success, if there is one. */
    async serve(words, url) {
      server = spawn(VATD, [...words, '--home', home], { stdio: ['ignore', 'ignore', 'inherit'] });
      while (url && !(await fetch(url).catch(() => undefined))?.ok) {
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

/** A home for a node on real CometBFT, with a genesis that is still empty. */
export const makeNode = async () => {
  const node = await makeHome();
  await node.vatd('init --chain-id market-1', ...node.listen());
  const url = `http://${node.addresses.monitor}/`;
  return {
    ...node,
    url,
    /** Starts the node, and waits until `path` answers with success. */
    start: (path, ...options) => node.serve(['start', '--log-level=warn', ...options], url + path),
  };
};

/** Makes a validator's home, whose genesis starts the market with these parameters. */
export const makeChain = async parameters => {
  const node = await makeNode();
  await node.vatd('keys add alice --keyring-backend test');
  await node.vatd('genesis add-account alice 1000000000ubld');
  await node.vatd('genesis set-authority alice');
  await node.vatd(
    'genesis add-vat market --bootstrap',
    sourceOf('market'),
    '--parameters',
    JSON.stringify(parameters),
  );
  return { ...node, call: (...words) => node.vatd('tx call market --from alice', ...words) };
};
