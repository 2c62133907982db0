import { test } from 'node:test';
import { startChain } from '@vatchain/test';

test('a rejection is not caught', async t => {
  const chain = await startChain(t);
  const escrow = await chain.deploy('./escrow.js');
  await escrow.from(chain.accounts.alice).hold(chain.accounts.bob, 1);
});

test('time is not moved', async t => {
  const chain = await startChain(t);
  const escrow = await chain.deploy('./escrow.js');
  await escrow.from(chain.accounts.alice, '1ubld').hold(chain.accounts.bob, 9);
});
