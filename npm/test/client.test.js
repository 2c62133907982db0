// The client, against a chain that runs board.js.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { test } from 'node:test';
import { DirectSecp256k1HdWallet } from '@cosmjs/proto-signing';
import { coins } from '@cosmjs/stargate';
import { callAuthorization, connect } from '@vatchain/client';
import { accounts, denom, prefix, rpc, signersOf } from './testnet.js';

/** @import { CallableVat } from '@vatchain/client' */

const chain = await connect(rpc);
const wallet = await chain.withSigner((await signersOf(accounts.carol)).direct);
const sender = wallet.address;
/** @type {CallableVat<ReturnType<typeof import('./board.js').makeBoard>>} */
const board = wallet.vat('board');

/** @template T @param {AsyncGenerator<T, void>} stream @param {number} count */
const take = async (stream, count) => {
  const items = [];
  for await (const item of stream) if (items.push(item) === count) break;
  return items;
};

/** Relays to the node, until it is cut. */
const makeRelay = async () => {
  const { hostname, port } = new URL(rpc);
  /** @type {net.Socket[]} */
  const sockets = [];
  const server = net.createServer(client => {
    const node = net.connect(Number(port), hostname);
    for (const socket of [client, node]) sockets.push(socket.on('error', () => {}));
    client.pipe(node).pipe(client);
  });
  const listen = (/** @type {number} */ at) => once(server.listen(at, '127.0.0.1'), 'listening');
  await listen(0);
  const ownPort = /** @type {net.AddressInfo} */ (server.address()).port;
  return {
    url: `http://127.0.0.1:${ownPort}`,
    mend: () => listen(ownPort),
    cut() {
      server.close();
      for (const socket of sockets.splice(0)) socket.destroy();
    },
  };
};

test('calls in a row get their results, and all that they publish is followed', async () => {
  const after = await chain.cosmjs.getHeight();
  const live = take(chain.follow('published.board', { after }), 2);
  const funds = coins(5, denom);
  const [first, second] = await Promise.all([
    board.call('post', ["it's é 𝒳"], { funds }),
    board.call('post', ['two']),
  ]);
  assert.deepEqual(first, { number: '1', sender, funds });
  assert.equal(second.number, '2');

  const updates = await live;
  assert.deepEqual(
    updates.map(({ value }) => value),
    ["it's é 𝒳", 'two'],
  );
  assert.deepEqual(await take(chain.follow('published.board'), 1), updates.slice(1));
  for (const text of ["it's é 𝒳", 'two']) {
    const [event] = await take(board.events({ text }, { after }), 1);
    assert.equal(event.attributes.text, text);
  }
});

test('funds that are not a list are refused before anything is signed', async () => {
  for (const funds of [`5${denom}`, { denom, amount: '5' }]) {
    // @ts-expect-error A caller in plain JavaScript is not told.
    await assert.rejects(board.call('post', ['unpaid'], { funds }), /funds must be a list/);
  }
});

test('a read is free, and has the sender that it is given', async () => {
  assert.equal(await board.read('whoAsks'), sender);
  assert.equal(await chain.vat('board').read('whoAsks'), '');
  await assert.rejects(board.read('post', ['']), { name: 'Rejection', message: /nothing to post/ });
});

test('a key with no coins calls one vat for its granter, who pays', async () => {
  const key = await DirectSecp256k1HdWallet.generate(12, { prefix });
  const session = await chain.withSigner(key, { granter: sender, feeGranter: sender });
  const parties = { granter: sender, grantee: session.address };
  const authorization = callAuthorization({ vat: 'board', methods: ['whoAsks'] });
  const allowance = { typeUrl: '/cosmos.feegrant.v1beta1.BasicAllowance', value: new Uint8Array() };
  const grants = [
    { typeUrl: '/cosmos.authz.v1beta1.MsgGrant', value: { ...parties, grant: { authorization } } },
    { typeUrl: '/cosmos.feegrant.v1beta1.MsgGrantAllowance', value: { ...parties, allowance } },
  ];
  assert.equal((await wallet.cosmjs.signAndBroadcast(sender, grants, 'auto')).code, 0);

  assert.equal(await session.vat('board').call('whoAsks'), sender);
  await assert.rejects(session.vat('board').call('post', ['x']), /not for the method/);
});

test('a rejection says whose the coins are, in whichever block it comes', async () => {
  const funds = coins(7, denom);
  await assert.rejects(board.call('post', [''], { funds }), { keptFunds: '' });
  await assert.rejects(board.call('refuseLater', [], { funds }), {
    name: 'Rejection',
    message: /too late/,
    keptFunds: `7${denom}`,
  });
});

test('a transaction that fails in its block is no rejection', async () => {
  const options = { funds: coins(10n ** 30n + '', denom), gas: 300_000 };
  await assert.rejects(board.call('post', ['x'], options), {
    name: 'Error',
    message: /code 5.*insufficient funds/,
  });
});

test('a follower misses nothing while its connection is cut', async t => {
  const relay = await makeRelay();
  t.after(relay.cut);
  const stop = new AbortController();
  const follower = (await connect(relay.url)).follow('published.board', { signal: stop.signal });
  const next = async () => (await follower.next()).value?.value;
  assert.equal(await next(), 'two');
  assert.equal((await Promise.all([next(), board.call('post', ['a'])]))[0], 'a');

  relay.cut();
  const missed = next();
  const texts = ['b', 'c', 'd', 'e', 'f'];
  for (const text of texts) await board.call('post', [text]);
  await relay.mend();
  assert.equal(await missed, 'b');
  for (const text of texts.slice(1)) assert.equal(await next(), text);

  const end = follower.next();
  stop.abort();
  assert((await end).done);
});

test('an address with no node is named', async () => {
  const relay = await makeRelay();
  const cutOff = await connect(relay.url);
  relay.cut();
  await assert.rejects(connect(relay.url), { message: `no node answers at ${relay.url}` });
  await assert.rejects(cutOff.follow('published.board', { after: 1 }).next(), /cannot subscribe/);
});
