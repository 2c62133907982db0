import { stringToPath } from '@cosmjs/crypto';
import { DirectSecp256k1HdWallet, type OfflineSigner } from '@cosmjs/proto-signing';
import { chainInfo, type ChainInfo, type ChainOptions } from '@vatchain/client';

interface Keplr {
  experimentalSuggestChain(chain: ChainInfo): Promise<void>;
  enable(chainId: string): Promise<void>;
  getOfflineSignerAuto(chainId: string): Promise<OfflineSigner>;
}

export const keplrSigner = async (chain: ChainOptions) => {
  const { keplr } = globalThis as { keplr?: Keplr };
  if (!keplr) throw Error('This browser has no Keplr.');
  await keplr.experimentalSuggestChain(chainInfo(chain));
  await keplr.enable(chain.chainId);
  return keplr.getOfflineSignerAuto(chain.chainId);
};

/** For the accounts of a dev chain or a testnet. A page should never ask for a real mnemonic. */
export const mnemonicSigner = (mnemonic: string) =>
  DirectSecp256k1HdWallet.fromMnemonic(mnemonic.trim(), {
    prefix: 'agoric',
    hdPaths: [stringToPath("m/44'/564'/0'/0/0")],
  });
