// Usage: node sign.js DIR/testnet.json TEXT
import { readFile } from 'node:fs/promises';
import { stringToPath } from '@cosmjs/crypto';
import { DirectSecp256k1HdWallet } from '@cosmjs/proto-signing';
import { GasPrice, SigningStargateClient } from '@cosmjs/stargate';
import { connectVatchain, registry } from './vatchain.js';

const [manifest, text] = process.argv.slice(2);
const { prefix, hdPath, denom, accounts, nodes } = JSON.parse(await readFile(manifest, 'utf8'));
const { address: sender, mnemonic } = accounts[1];

const wallet = await DirectSecp256k1HdWallet.fromMnemonic(mnemonic, {
  prefix,
  hdPaths: [stringToPath(hdPath)],
});
const client = await SigningStargateClient.connectWithSigner(nodes[0].rpc, wallet, {
  registry,
  gasPrice: GasPrice.fromString(`0.01${denom}`),
  broadcastPollIntervalMs: 300,
});
const chain = await connectVatchain(nodes[0].rpc);

const start = await client.getHeight();
const number = await chain.call(client, { sender, vat: 'guestbook', method: 'sign', args: [text] });
console.log(`signed as number ${number}`);

for await (const { blockHeight, value } of chain.follow('published.guestbook', start)) {
  console.log(`block ${blockHeight} published ${value}`);
  if (JSON.parse(value).number === number) break;
}
