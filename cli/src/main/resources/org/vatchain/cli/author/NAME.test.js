// Each test has a real chain of its own. Run them with: vatd test
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startChain } from '@vatchain/test';

/** @param {import('node:test').TestContext} t */
const deploy = async t => {
  const chain = await startChain(t);
  /** @type {import('@vatchain/test').TestVat<import('./NAME.js').Guestbook>} */
  const book = await chain.deploy('./NAME.js');
  return { book, ...chain.accounts };
};

test('each sender has one note', async t => {
  const { book, alice, bob } = await deploy(t);
  assert.equal(await book.from(alice).sign('hello'), 1);
  assert.equal(await book.from(alice).sign('hello again'), 1);
  assert.equal(await book.read(bob).read(alice), 'hello again');
  assert.equal(await book.read(bob).read(), null);
});

test('a bad note is refused, and changes nothing', async t => {
  const { book, alice } = await deploy(t);
  await assert.rejects(book.from(alice).sign('x'.repeat(281)), /at most 280 characters/);
  assert.equal(await book.read(alice).read(), null);
});

test('notes survive an upgrade', async t => {
  const { book, alice, bob } = await deploy(t);
  await book.from(alice).sign('hello');
  await book.upgrade();
  assert.equal(await book.read(alice).read(), 'hello');
  assert.equal(await book.from(bob).sign('hi'), 2);
});
