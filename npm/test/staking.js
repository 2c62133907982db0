// Stock CosmJS, with nothing of ours, on a testnet that was made with --staking.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  createMultisigThresholdPubkey,
  encodeSecp256k1Pubkey,
  pubkeyToAddress,
} from '@cosmjs/amino';
import { fromBech32, toBech32 } from '@cosmjs/encoding';
import {
  GasPrice,
  SigningStargateClient,
  assertIsDeliverTxSuccess,
  coin,
  coins,
  makeMultisignedTxBytes,
} from '@cosmjs/stargate';
import { accounts, chainId, denom, prefix, rpc, signersOf } from './testnet.js';

/** @param {import('@cosmjs/proto-signing').OfflineSigner} signer */
const connect = signer =>
  SigningStargateClient.connectWithSigner(rpc, signer, {
    gasPrice: GasPrice.fromString(`0.01${denom}`),
    broadcastPollIntervalMs: 200,
  });

const validator = toBech32(`${prefix}valoper`, fromBech32(accounts.node0.address, 90).data);
const bob = accounts.bob.address;

for (const [mode, signer] of Object.entries(await signersOf(accounts.bob))) {
  test(`delegates, withdraws, votes and undelegates, in ${mode} mode`, async () => {
    const client = await connect(signer);
    const stake = coin(5_000_000, denom);
    assertIsDeliverTxSuccess(await client.delegateTokens(bob, validator, stake, 'auto'));
    assert.deepEqual(await client.getDelegation(bob, validator), stake);

    const withdrawal = await client.withdrawRewards(bob, validator, 'auto');
    const paid = withdrawal.events.find(event => event.type === 'withdraw_rewards');
    assert.match(paid?.attributes[0].value ?? '', /^[1-9]/);

    const content = {
      typeUrl: '/cosmos.gov.v1.MsgSubmitProposal',
      value: {
        proposer: bob,
        title: 'A question',
        summary: 'Yes?',
        metadata: 'none',
        initialDeposit: coins(10_000_000, denom),
      },
    };
    const proposer = await connect((await signersOf(accounts.bob)).direct);
    const { events } = await proposer.signAndBroadcast(bob, [content], 'auto');
    const id = events.flatMap(event => event.attributes).find(({ key }) => key === 'proposal_id');
    const value = { proposalId: BigInt(id?.value ?? 0), voter: bob, option: 1 };
    const typeUrl = `/cosmos.gov.${mode === 'amino' ? 'v1beta1' : 'v1'}.MsgVote`;
    assertIsDeliverTxSuccess(await client.signAndBroadcast(bob, [{ typeUrl, value }], 'auto'));

    assertIsDeliverTxSuccess(await client.undelegateTokens(bob, validator, stake, 'auto'));
    assert.equal(await client.getDelegation(bob, validator), null);
  });
}

test('two of three delegate', async () => {
  const members = await Promise.all(
    [accounts.alice, accounts.bob, accounts.carol].map(async account => {
      const { amino } = await signersOf(account);
      const [{ address, pubkey }] = await amino.getAccounts();
      return { address, key: encodeSecp256k1Pubkey(pubkey), client: await connect(amino) };
    }),
  );
  const key = createMultisigThresholdPubkey(
    members.map(member => member.key),
    2,
  );
  const shared = pubkeyToAddress(key, prefix);
  const { client, address } = members[0];
  await client.sendTokens(address, shared, coins(2_000_000, denom), 'auto');

  const value = { delegatorAddress: shared, validatorAddress: validator, amount: coin(7, denom) };
  const messages = [{ typeUrl: '/cosmos.staking.v1beta1.MsgDelegate', value }];
  const fee = { amount: coins(3000, denom), gas: '300000' };
  const signing = { ...(await client.getSequence(shared)), chainId };
  const signers = members.slice(1);
  const signed = await Promise.all(
    signers.map(each => each.client.sign(each.address, messages, fee, '', signing)),
  );
  const signatures = new Map(signers.map((each, i) => [each.address, signed[i].signatures[0]]));
  const tx = makeMultisignedTxBytes(key, signing.sequence, fee, signed[0].bodyBytes, signatures);
  assertIsDeliverTxSuccess(await client.broadcastTx(tx, 60_000, 200));
  assert.deepEqual(await client.getDelegation(shared, validator), value.amount);
});
