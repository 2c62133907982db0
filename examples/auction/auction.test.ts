import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { startChain } from '@vatchain/test';
import type { Auction } from './auction.ts';
import type { Deeds } from './deeds.ts';

const HOUR = 3600;

/** Everyone has 1,000 ubld, and Carol offers a lamp for at least 100, for two hours. */
const startSale = async (t: TestContext) => {
  const chain = await startChain(t, { coins: '1000ubld,1000uist' });
  const auction = await chain.deploy<Auction>('./auction.ts');
  const deeds = await chain.deploy<Deeds>('./deeds.ts');
  const { alice, bob, carol } = chain.accounts;
  const lamp = await auction.from(carol).sell('A lamp', 100, 2 * HOUR);
  const balances = () =>
    Promise.all([alice, bob, carol, auction.address].map(address => chain.balance(address)));
  return { chain, auction, deeds, alice, bob, lamp, balances };
};

test('the highest bid wins at the price of the second, across upgrades', async t => {
  const { chain, auction, deeds, alice, bob, lamp, balances } = await startSale(t);
  await auction.from(bob, '300ubld').bid(lamp);
  await auction.upgrade();
  await auction.from(alice, '500ubld').bid(lamp);
  await deeds.upgrade();
  await chain.advanceTime(2 * HOUR - 1);
  assert.deepEqual(await balances(), [500n, 1000n, 1000n, 500n]);
  await assert.rejects(deeds.from(alice).record(lamp), /not sold/);

  await chain.advanceTime(1);
  assert.deepEqual(await balances(), [700n, 1000n, 1300n, 0n]);
  assert.equal(await deeds.read().ownerOf(lamp), alice);
  assert.deepEqual(
    chain.events('vat.auction').map(event => event.attributes.type),
    ['bid', 'bid', 'sold'],
  );
});

test('a bad bid is refused and costs nothing, and a lot with none is not sold', async t => {
  const { chain, auction, deeds, alice, lamp, balances } = await startSale(t);
  await assert.rejects(auction.from(alice, '99ubld').bid(lamp), /at least 100ubld/);
  await assert.rejects(auction.from(alice, '500uist').bid(lamp), /bid in ubld/);
  await assert.rejects(auction.from(alice, '500ubld').bid(2), /no lot 2/);
  await chain.advanceTime(2 * HOUR);
  await assert.rejects(auction.from(alice, '500ubld').bid(lamp), /closed/);

  assert.deepEqual(await balances(), [1000n, 1000n, 1000n, 0n]);
  assert.equal(await deeds.read().ownerOf(lamp), null);
});

test('a full house takes no lot until one closes, across upgrades', async t => {
  const { chain, auction, alice } = await startSale(t);
  const sell = () => auction.from(alice).sell('A rug', 100, 3 * HOUR);
  const limitTo = (openMax: number) => auction.upgrade('./auction.ts', { parameters: { openMax } });
  await assert.rejects(limitTo(10_001), /openMax is 1 to 10000/);
  await limitTo(2);
  await sell();
  await auction.upgrade();
  await assert.rejects(sell(), /2 lots are open/);

  await chain.advanceTime(2 * HOUR);
  assert.equal(await sell(), 3);
  await assert.rejects(sell(), /2 lots are open/);
});
