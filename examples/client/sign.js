// Usage: node sign.js DIR/testnet.json TEXT
import { readFile } from 'node:fs/promises';
import { stringToPath } from '@cosmjs/crypto';
import { DirectSecp256k1HdWallet } from '@cosmjs/proto-signing';
import { connect } from '@vatchain/client';

const [manifest, text] = process.argv.slice(2);
const { prefix, hdPath, accounts, nodes } = JSON.parse(await readFile(manifest, 'utf8'));

const signer = await DirectSecp256k1HdWallet.fromMnemonic(accounts[1].mnemonic, {
  prefix,
  hdPaths: [stringToPath(hdPath)],
});
const chain = await connect(nodes[0].rpc);
const wallet = await chain.withSigner(signer);

const after = await chain.cosmjs.getHeight();
const number = await wallet.vat('guestbook').call('sign', [text]);
console.log(`signed as number ${number}`);

for await (const { height, value = '{}' } of chain.follow('published.guestbook', { after })) {
  console.log(`block ${height} published ${value}`);
  if (JSON.parse(value).number === number) break;
}
