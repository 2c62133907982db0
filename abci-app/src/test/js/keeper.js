import { E, Far } from '@endo/far';

/** Keeps a little of everything that must outlive an upgrade of the chain. */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  if (!baggage.has('starts')) baggage.init('starts', 0);
  baggage.set('starts', baggage.get('starts') + 1);

  const notes = [];
  const holders = [];
  let timer;
  let child;

  const desk = Far('Desk', {
    note: (_caller, text) => notes.push(text),
    recall: () => ({ notes: [...notes], starts: baggage.get('starts') }),
    hold: () => new Promise((resolve, reject) => holders.push({ resolve, reject })),
    release() {
      holders.shift().resolve('released');
      holders.splice(0).forEach(({ reject }) => reject(Error('turned down')));
    },
    sleep: (_caller, seconds) => E.when(E(timer).delay(BigInt(seconds)), () => 'awake'),
    toil(_caller, turns) {
      let sum = 0;
      for (let turn = 0; turn < turns; turn += 1) sum = (sum + turn) % 1009;
      return sum;
    },
    store: (_caller, text) => E(E(chain).getStorageNode()).setValue(text),
    pay: ({ sender }, amount) => E(chain).pay(sender, [{ denom: 'uist', amount }]),
    askChild: () => E(child).count(),
  });
  if (chain) void E(chain).publish(desk);

  return Far('root', {
    async bootstrap(vats, devices) {
      timer = await E(vats.timer).createTimerService(devices.timer);
      const admin = await E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
      const options = { name: 'child', vatParameters: {} };
      ({ root: child } = await E(admin).createVatByName('keeper', options));
    },
    count: () => notes.push('counted'),
  });
}
