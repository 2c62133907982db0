// Stock CosmJS, with nothing of ours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DirectSecp256k1HdWallet } from '@cosmjs/proto-signing';
import { GasPrice, SigningStargateClient, coin, coins } from '@cosmjs/stargate';
import { accounts, chainId, denom, prefix, rpc, signersOf } from './testnet.js';

const sender = accounts.bob.address;
const signers = await signersOf(accounts.bob);

/** @param {import('@cosmjs/proto-signing').OfflineSigner} signer */
const connect = signer =>
  SigningStargateClient.connectWithSigner(rpc, signer, {
    gasPrice: GasPrice.fromString(`0.01${denom}`),
    broadcastPollIntervalMs: 200,
  });

const newAddress = async () => {
  const wallet = await DirectSecp256k1HdWallet.generate(12, { prefix });
  return (await wallet.getAccounts())[0].address;
};

const direct = await connect(signers.direct);
const amino = await connect(signers.amino);

test('reads the chain, accounts and balances', async () => {
  assert.equal(await direct.getChainId(), chainId);
  assert.equal((await direct.getAccount(sender))?.address, sender);
  const balance = await direct.getBalance(sender, denom);
  assert(BigInt(balance.amount) >= 10n ** 9n);
  assert.deepEqual(await direct.getAllBalances(sender), [balance]);

  const stranger = await newAddress();
  assert.equal(await direct.getAccount(stranger), null);
  assert.deepEqual(await direct.getBalance(stranger, denom), coin(0, denom));
});

test('simulates, and changes nothing', async () => {
  const toAddress = await newAddress();
  const value = { fromAddress: sender, toAddress, amount: coins(1, denom) };
  const gas = await direct.simulate(
    sender,
    [{ typeUrl: '/cosmos.bank.v1beta1.MsgSend', value }],
    '',
  );
  assert(gas > 1000);
  assert.equal(await direct.getAccount(toAddress), null);
});

for (const [mode, client] of Object.entries({ direct, amino })) {
  test(`sends with "auto" gas in ${mode} mode, and finds it by hash and by event`, async () => {
    const recipient = await newAddress();
    const sent = await client.sendTokens(sender, recipient, coins(123, denom), 'auto', 'é <&>');
    assert.equal(sent.code, 0, sent.rawLog);
    assert.deepEqual(await client.getAllBalances(recipient), coins(123, denom));

    assert.equal((await client.getTx(sent.transactionHash))?.height, sent.height);
    const found = await client.searchTx([{ key: 'transfer.recipient', value: recipient }]);
    assert.deepEqual(
      found.map(tx => tx.hash),
      [sent.transactionHash],
    );
  });
}

for (const [mode, client] of Object.entries({ direct, amino })) {
  test(`signs a transfer to another chain in ${mode} mode`, async () => {
    const value = {
      sourcePort: 'transfer',
      sourceChannel: 'channel-0',
      token: coin(5, denom),
      sender,
      receiver: 'cosmos1abroad',
      timeoutTimestamp: 2n ** 62n,
      memo: '{"é":"<&>"}',
    };
    const sent = await client.signAndBroadcast(
      sender,
      [{ typeUrl: '/ibc.applications.transfer.v1.MsgTransfer', value }],
      { amount: coins(2000, denom), gas: '200000' },
    );
    // This chain has no channel. Only a transaction whose signature holds gets to hear so.
    assert.match(sent.rawLog ?? '', /transfer\/channel-0: channel not found/);
  });
}
