// node buy.js TESTNET_JSON ACCOUNT COUNT: buys tickets, with Agoric's own clients.
// With a real harden, client-utils reverses a frozen array, and waits for ever.
import '@endo/init/unsafe-fast.js';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { iterateEach, makeFollower, makeLeader } from '@agoric/casting';
import { makeSigningSmartWalletKit, makeSmartWalletKit } from '@agoric/client-utils';
import { SigningStargateClient } from '@cosmjs/stargate';

const [file, name, count] = process.argv.slice(2);
const network = JSON.parse(fs.readFileSync(file, 'utf8'));
const rpc = network.rpc ?? network.nodes[0].rpc;
const { mnemonic } = network.accounts.find(account => account.name === name);

const kit = await makeSmartWalletKit(
  { fetch, delay },
  { chainName: network.chainId, rpcAddrs: [rpc] },
);
const wallet = await makeSigningSmartWalletKit(
  { connectWithSigner: SigningStargateClient.connectWithSigner, walletUtils: kit },
  mnemonic,
);

const { brand, instance } = kit.agoricNames;
const offer = {
  id: `tickets-${Date.now()}`,
  invitationSpec: {
    source: 'contract',
    instance: instance.tickets,
    publicInvitationMaker: 'makeBuyInvitation',
  },
  proposal: {
    give: { Price: { brand: brand.IST, value: 250_000n * BigInt(count) } },
    want: { Tickets: { brand: brand.Ticket, value: BigInt(count) } },
  },
};

// An account's first action makes its wallet too.
const sent = await wallet.sendBridgeAction(harden({ method: 'executeOffer', offer }));
if (sent.code) throw Error(sent.rawLog);

const follower = makeFollower(`:published.wallet.${wallet.address}`, makeLeader(rpc), {
  proof: 'none',
});
for await (const { value, blockHeight } of iterateEach(follower, { height: sent.height })) {
  const { status } = value;
  if (status?.id === offer.id && status.payouts && (status.result ?? status.error)) {
    const tickets = Number(status.payouts.Tickets.value);
    const blocks = blockHeight - sent.height + 1;
    console.log(JSON.stringify({ tickets, blocks, result: status.result, error: status.error }));
    process.exit();
  }
}
