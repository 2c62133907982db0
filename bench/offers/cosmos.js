// A model of the bank and the storage that Agoric's kernel finds on the Cosmos side of its chain.
import { isCompared } from './scenario.js';

const MODULES = {
  'vbank/reserve': 'agoric1ae0lmtzlgrcnla9xjkpaarq5d5dfez63h3nucl',
  'vbank/provision': 'agoric1megzytg65cyrgzs6fvzxgrcqvwwl7ugpt62346',
};

/** @param {{ address: string, coins: string }[]} accounts of a genesis of ours */
export const makeCosmos = accounts => {
  const balances = new Map(
    accounts.flatMap(({ address, coins }) =>
      [...coins.matchAll(/(\d+)([^,]+)/g)].map(([, amount, denom]) => [
        `${address} ${denom}`,
        BigInt(amount),
      ]),
    ),
  );
  const stored = new Map();
  const published = {};
  let nonce = 0;

  const balance = (address, denom) => balances.get(`${address} ${denom}`) ?? 0n;
  const add = (address, denom, change) => {
    const amount = balance(address, denom) + change;
    if (amount < 0n) return { error: `cannot grab ${-change}${denom} coins: insufficient funds` };
    balances.set(`${address} ${denom}`, amount);
    nonce += 1;
    return {
      type: 'VBANK_BALANCE_UPDATE',
      nonce,
      updated: [{ address, denom, amount: `${amount}` }],
    };
  };
  const bank = {
    VBANK_GET_MODULE_ACCOUNT_ADDRESS: ({ moduleName }) => MODULES[moduleName],
    VBANK_GET_BALANCE: ({ address, denom }) => `${balance(address, denom)}`,
    VBANK_GRAB: ({ sender, denom, amount }) => add(sender, denom, -BigInt(amount)),
    VBANK_GIVE: ({ recipient, denom, amount }) => add(recipient, denom, BigInt(amount)),
  };

  // The block loop keeps its own queues here too.
  const storage = ({ method, args }) => {
    if (method === 'get') return stored.get(args[0]) ?? null;
    if (method === 'children' || method === 'entries') return [];
    for (const [path, value] of args) {
      if (method !== 'append') stored.set(path, value);
      else if (isCompared(value)) published[path] = value;
    }
    return true;
  };

  return {
    balance,
    published,
    supply: denom => accounts.reduce((sum, { address }) => sum + balance(address, denom), 0n),
    handle: (port, message) => {
      if (port === 'bank') return bank[message.type](message);
      return port === 'storage' ? storage(message) : true;
    },
  };
};
