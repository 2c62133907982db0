import { E, Far } from '@endo/far';

/** Takes coins from other chains and sends coins there, and notes what comes of it. */
export function buildRootObject(_vatPowers, { chain }) {
  const notes = [];
  const send = (...args) =>
    void E(chain)
      .transfer(...args)
      .then(
        () => notes.push('delivered'),
        error => notes.push(error.message.split(':')[0]),
      );
  const trader = Far('Trader', {
    keep({ sender, funds: [{ amount, denom }] }, ...args) {
      notes.push(`${amount}${denom} from ${sender} for ${args}`);
    },
    deposit() {},
    refuse() {
      throw Error('no thanks');
    },
    async regret() {
      await E(chain).getAddress();
      throw Error('too late');
    },
    spin() {
      for (;;);
    },
    bounce: ({ sender, funds }) => send(sender, funds[0]),
    send: (_caller, ...args) => send(...args),
    flood(_caller, count, to) {
      for (let i = 0; i < count; i += 1) send(to, { denom: 'ubld', amount: 1n });
    },
    notes: () => harden(notes.splice(0)),
  });
  void E(chain).publish(trader, {
    payable: ['deposit'],
    ibcPayable: ['keep', 'refuse', 'regret', 'spin', 'bounce'],
  });
  return Far('root', {});
}
