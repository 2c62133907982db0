import { DEFAULT_PREFIX } from './messages.js';

/** @import * as api from './api.js' */

/** Agoric's, so that a mnemonic gives the same address there, here and in `vatd keys`. */
const COIN_TYPE = 564;

/** @param {string} denom such as `ubld`, which is a millionth of a BLD */
const currencyOf = denom => {
  const isMicro = denom.startsWith('u');
  return {
    coinDenom: denom.slice(isMicro ? 1 : 0).toUpperCase(),
    coinMinimalDenom: denom,
    coinDecimals: isMicro ? 6 : 0,
  };
};

/** @type {typeof api.chainInfo} */
export const chainInfo = ({
  chainId,
  rpc,
  rest,
  chainName = chainId,
  prefix = DEFAULT_PREFIX,
  denom = 'ubld',
  gasPrice = 0.01,
}) => ({
  chainId,
  chainName,
  rpc,
  rest,
  bip44: { coinType: COIN_TYPE },
  bech32Config: {
    bech32PrefixAccAddr: prefix,
    bech32PrefixAccPub: `${prefix}pub`,
    bech32PrefixValAddr: `${prefix}valoper`,
    bech32PrefixValPub: `${prefix}valoperpub`,
    bech32PrefixConsAddr: `${prefix}valcons`,
    bech32PrefixConsPub: `${prefix}valconspub`,
  },
  currencies: [currencyOf(denom)],
  feeCurrencies: [
    {
      ...currencyOf(denom),
      gasPriceStep: { low: gasPrice, average: gasPrice, high: 2 * gasPrice },
    },
  ],
});
