// The chain that the tests run on. TESTNET is the path of its testnet.json.
import { readFile } from 'node:fs/promises';
import { Secp256k1HdWallet } from '@cosmjs/amino';
import { stringToPath } from '@cosmjs/crypto';
import { DirectSecp256k1HdWallet } from '@cosmjs/proto-signing';

/** @typedef {{ name: string, address: string, mnemonic: string }} Account */

/**
 * @type {Record<'chainId' | 'prefix' | 'hdPath' | 'denom', string> &
 *   { accounts: Account[], nodes: { rpc: string }[] }}
 */
const manifest = JSON.parse(await readFile(String(process.env.TESTNET), 'utf8'));

export const { chainId, prefix, denom } = manifest;
export const { rpc } = manifest.nodes[0];
export const accounts = Object.fromEntries(manifest.accounts.map(each => [each.name, each]));

/** @param {Account} account */
export const signersOf = async ({ mnemonic }) => {
  const options = { prefix, hdPaths: [stringToPath(manifest.hdPath)] };
  return {
    direct: await DirectSecp256k1HdWallet.fromMnemonic(mnemonic, options),
    amino: await Secp256k1HdWallet.fromMnemonic(mnemonic, options),
  };
};
