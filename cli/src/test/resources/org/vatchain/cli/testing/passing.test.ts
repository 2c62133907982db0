import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Context, startChain } from '@vatchain/test';

const start = async (t: Context) => {
  const chain = await startChain(t, { coins: '1000ubld,50uist' });
  const escrow = await chain.deploy('./escrow.js', { parameters: { greeting: 'hello' } });
  return { chain, escrow, ...chain.accounts };
};

test('a payment waits for moved time, and for nothing else', async t => {
  const { chain, escrow, alice, bob } = await start(t);
  const held = escrow.from(alice, '20uist').hold(bob, 7300n);

  await chain.advanceTime(7299);
  assert.equal(await chain.balance(escrow.address, 'uist'), 20n);
  assert.equal(await chain.storage('published.escrow'), undefined);
  await chain.advanceTime(1);

  assert.equal(await held, 1);
  assert.equal(await chain.balance(bob, 'uist'), 70n);
  assert.equal(await chain.balance(alice), 1000n);
  assert.equal(await chain.storage('published.escrow'), `paid ${bob}`);
  assert.equal(chain.time, Date.parse('2030-01-01') / 1000 + 7300);
  assert.equal(chain.events('vat_pay')[0].attributes.recipient, bob);
  assert.deepEqual(chain.logs, [{ vat: 'escrow', level: 'log', text: 'holding for 7300 s' }]);
});

test('a new chain has its own senders, upgrades and saved states', async t => {
  const { chain, escrow, alice } = await start(t);
  const dave = await chain.addAccount('5ubld');
  const back = await chain.save();
  const { height, time } = chain;

  await assert.rejects(escrow.from(dave).hold(alice, 1), { message: 'there is nothing to hold' });
  await assert.rejects(escrow.from(dave, '6ubld').hold(alice, 1), /insufficient funds/);
  await chain.send(alice, dave, '1ubld');
  const held = escrow.from(dave, '6ubld').hold(alice, 60);
  await chain.advanceTime(10);
  await escrow.upgrade('./escrow.js', { parameters: { greeting: 'salut' } });
  await assert.rejects(held, /upgraded/i);
  await escrow.upgrade();
  assert.deepEqual(await escrow.read(dave).describe(), {
    greeting: 'salut',
    sender: dave,
    time: `${time + 10}`,
    count: 1,
  });

  await back();
  assert.deepEqual([chain.height, chain.time], [height, time]);
  assert.equal(await chain.balance(dave), 5n);
  assert.equal((await escrow.from(alice).describe()).count, 0);
  await assert.rejects(chain.addAccount('1uatom'), /has no uatom/);
  await assert.rejects(chain.deploy('./absent.js'), /cannot read the source file/);

  const mistakes: [(wrong: any) => Promise<unknown>, unknown, RegExp][] = [
    [wrong => startChain(t, wrong), '5ubld', /are { coins }, not '5ubld'/],
    [wrong => chain.deploy('./escrow.js', wrong), { params: {} }, /parameters }, not 'params'/],
    [wrong => escrow.upgrade('./escrow.js', wrong), { greeting: 'hi' }, /replay }, not 'greeting'/],
    [wrong => escrow.upgrade(wrong), { replay: true }, /code is a path.*not { replay: true }/],
    [wrong => chain.advanceTime(wrong), '2h', /whole seconds, not '2h'/],
  ];
  for (const [use, wrong, cause] of mistakes) await assert.rejects(use(wrong), cause);
});
