// The race's two chains. Each is one validator with 1 s blocks and four tokens, and otherwise has
// its default settings.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { homedir } from 'node:os';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SIGNERS, message, sha256 } from './race-signers.js';
import { fromRoot } from './workloads.js';

/**
 * @typedef {{ node: import('node:child_process').ChildProcess, tokens: string[] }} Started
 * @typedef {object} Chain
 * @property {string} prefix
 * @property {string} denom
 * @property {(home: string) => Promise<Started>} start
 * @property {(from: string, to: string, token: string) => Buffer} transfer
 * @property {(tx: Buffer) => Promise<boolean>} hasTransferred
 */

const TOKENS = ['ledger0', 'ledger1', 'ledger2', 'ledger3'];
const [P2P, RPC, API, GRPC, ABCI] = [0, 1, 2, 3, 4].map(index => `127.0.0.1:${30500 + index}`);
const newAgent = () => new Agent({ keepAlive: true, maxSockets: 8 });
let agent = newAgent();

/** @param {string} url @param {object} [body] @returns {Promise<any>} */
const http = (url, body) =>
  new Promise((resolve, reject) => {
    request(url, { agent, method: body ? 'POST' : 'GET' }, reply => resolve(json(reply)))
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });

/** A node closes connections that are idle, which this process misses while it is busy. */
export const reconnect = () => {
  agent.destroy();
  agent = newAgent();
};

/** @param {string} method @param {object} params */
export const comet = (method, params) =>
  http(`http://${RPC}`, { jsonrpc: '2.0', id: 1, method, params });

/** @param {string} path */
export const rest = path => http(`http://${API}${path}`);

/** @param {() => Promise<unknown>} condition */
export const until = async condition => {
  for (const deadline = Date.now() + 120_000; !(await condition()); await sleep(50)) {
    if (Date.now() > deadline) throw Error(`still not so after two minutes: ${condition}`);
  }
};

/** @param {Buffer} tx */
export const broadcast = async tx => {
  const { result, error } = await comet('broadcast_tx_sync', { tx: tx.toString('base64') });
  if (error || result.code) throw Error(`refused: ${JSON.stringify(error ?? result)}`);
};

/** @param {Buffer} tx */
export const outcomeOf = tx => rest(`/vatchain/v1/outcomes/${sha256(tx).toString('hex')}/0`);

/** @param {Buffer} hash */
export const hasSucceeded = async hash => {
  const { result } = await comet('tx', { hash: hash.toString('base64') });
  if (result?.tx_result.code) throw Error(result.tx_result.log);
  return Boolean(result);
};

/** @param {string} program @param {string} home */
const commandLine =
  (program, home) =>
  (/** @type {string} */ words, /** @type {string[]} */ ...more) =>
    execFileSync(program, [...words.split(' '), ...more, '--home', home], {
      encoding: 'utf8',
      stdio: 'pipe',
    });

/** @param {string} program @param {string} home @param {string} flags */
const startNode = async (program, home, flags) => {
  const node = spawn(program, ['start', '--home', home, ...flags.split(' ')], { stdio: 'ignore' });
  process.on('exit', () => node.kill());
  reconnect();
  await until(async () => (await comet('block', { height: '2' }).catch(() => ({}))).result);
  return node;
};

/** @param {string} file @param {(text: string) => string} change */
const edit = (file, change) => writeFileSync(file, change(readFileSync(file, 'utf8')));

/** @param {string[]} words */
const go = (...words) =>
  execFileSync('go', words, { cwd: fromRoot('bench/race'), encoding: 'utf8' }).trim();

/** @type {Chain} */
export const wasmd = {
  prefix: 'wasm',
  denom: 'stake',

  async start(home) {
    const module = 'github.com/CosmWasm/wasmd';
    const cache = process.env.XDG_CACHE_HOME || `${homedir()}/.cache`;
    const program = `${cache}/vatchain/wasmd-${go('list', '-m', '-f', '{{.Version}}', module)}`;
    if (!existsSync(program)) go('build', '-o', program, `${module}/cmd/wasmd`);

    const run = commandLine(program, home);
    const keys = '--keyring-backend test';
    const holders = SIGNERS.map(signer => signer.address('wasm'));
    run('init one --chain-id race');
    run(`keys add admin ${keys}`);
    for (const account of ['admin', ...holders]) {
      run(`genesis add-genesis-account ${account} 1000000000000stake ${keys}`);
    }
    run(`genesis gentx admin 1000000000stake --chain-id race --ip 127.0.0.1 ${keys}`);
    run('genesis collect-gentxs');
    run(`config set app api.address tcp://${API}`);
    edit(`${home}/config/config.toml`, text =>
      text
        .replace(/^timeout_commit = .*/m, 'timeout_commit = "1s"')
        .replace(/^pprof_laddr = .*/m, 'pprof_laddr = ""'),
    );
    const listeners = `--p2p.laddr tcp://${P2P} --rpc.laddr tcp://${RPC} --grpc.address ${GRPC}`;
    const flags = '--api.enable --minimum-gas-prices 0.01stake --log_level error';
    const node = await startNode(program, home, `${listeners} ${flags}`);

    const terms = `--from admin --chain-id race --gas 9000000 --fees 90000stake --yes ${keys}`;
    /** @param {string} command @param {string} operand */
    const commit = async (command, operand) => {
      const sent = run(`tx wasm ${command} ${terms} --node tcp://${RPC} --output json`, operand);
      await until(() => hasSucceeded(Buffer.from(JSON.parse(sent).txhash, 'hex')));
    };
    const source = go('list', '-m', '-f', '{{.Dir}}', module);
    await commit('store', `${source}/benchmarks/testdata/cw20_base.wasm`);
    const balances = holders.map(address => ({ address, amount: '1000000' }));
    for (const name of TOKENS) {
      const token = { name, symbol: 'RACE', decimals: 0, initial_balances: balances };
      await commit(`instantiate 1 --label ${name} --no-admin`, JSON.stringify(token));
    }
    return { node, tokens: (await rest('/cosmwasm/wasm/v1/code/1/contracts')).contracts };
  },

  transfer: (from, recipient, token) =>
    message(
      '/cosmwasm.wasm.v1.MsgExecuteContract',
      message(from, token, JSON.stringify({ transfer: { recipient, amount: '1' } })),
    ),

  hasTransferred: tx => hasSucceeded(sha256(tx)),
};

/**
 * Makes a home whose authority is `admin`.
 *
 * @param {string} home
 * @param {string[]} holders
 * @param {string} coins of each
 */
export const initVatd = (home, holders, coins) => {
  const program = fromRoot('vatd');
  const run = commandLine(program, home);
  const listeners = Object.entries({ p2p: P2P, rpc: RPC, api: API, grpc: GRPC, abci: ABCI })
    .map(([name, address]) => `--${name}-address ${address}`)
    .join(' ');
  run('keys add admin --keyring-backend test');
  run(`init one --chain-id race --authority admin ${listeners}`);
  run('genesis add-account admin 1000000000000ubld');
  edit(`${home}/config/genesis.json`, text => {
    const genesis = JSON.parse(text);
    genesis.app_state.accounts.push(...holders.map(address => ({ address, coins })));
    return JSON.stringify(genesis);
  });
  return { run, start: () => startNode(program, home, '--log-level error') };
};

/** @type {Chain} */
export const vatd = {
  prefix: 'agoric',
  denom: 'ubld',

  async start(home) {
    const holders = SIGNERS.map(signer => signer.address('agoric'));
    const { run, start } = initVatd(home, holders, '1000000000000ubld');
    for (const name of TOKENS) {
      const source = fromRoot('bench/race/ledger.js');
      run(`genesis add-vat ${name}`, source, '--parameters', JSON.stringify({ holders }));
    }
    return { node: await start(), tokens: TOKENS };
  },

  transfer: (from, to, token) =>
    message('/vatchain.v1.MsgCall', message(from, token, 'transfer', JSON.stringify([to, '1']))),

  // A call counts once its vat has answered, which may be blocks after its transaction.
  async hasTransferred(tx) {
    const { state = '', result } = await outcomeOf(tx);
    if (state.includes('REJECTED')) throw Error(result);
    return state.includes('FULFILLED');
  },
};
