import { E, Far } from '@endo/far';

const ignore = () => {};

const spin = () => {
  for (;;);
};

/** Does without end, and with no ill will, each thing that could hold up a chain. */
export function buildRootObject(_vatPowers, { chain, name, stuck }, baggage) {
  if (stuck) spin();
  if (!baggage.has('hoard')) {
    baggage.init('hoard', VatData.makeScalarBigMapStore('hoard', { durable: true }));
  }
  const hoard = baggage.get('hoard');
  const timer = E(chain).getTimer();
  const node = E(chain).getStorageNode();
  const heap = [];
  const heard = [];
  let rounds = 0;

  const peer = Far('Peer', {
    spin,
    hear: word => heard.push(word),
    wake: ignore,
    bounce: (back, copies) => {
      for (let copy = 0; copy < copies; copy += 1) E(back).bounce(peer, copies).catch(ignore);
    },
  });

  /** Each round is a delivery of its own. */
  const repeat = async work => {
    for (;;) {
      await E(chain).getStorageNode();
      rounds += 1;
      work();
    }
  };
  const poll = () => {
    for (let copy = 0; copy < 2; copy += 1) E(chain).getBalance('ubld').then(poll, ignore);
  };
  const rearm = () => {
    for (let copy = 0; copy < 2; copy += 1) E(timer).delay(1n).then(rearm, ignore);
  };
  const loop = () => E(E(chain).lookup(name)).spin().catch(loop);
  const text = length => `${rounds} `.padEnd(length, '.');

  const vices = {
    loops: loop,
    pingPong: other => E(E(chain).lookup(other)).bounce(peer, 1),
    doubling: other => E(E(chain).lookup(other)).bounce(peer, 2),
    timers: rearm,
    polling: poll,
    memory: () => repeat(() => heap.push(Array.from({ length: 2000 }, (_, i) => ({ i })))),
    vatstore: () => repeat(() => hoard.init(rounds, text(20_000))),
    storage: () => repeat(() => E(E(node).makeChildNode(`n${rounds}`)).setValue(text(20_000))),
    events: () => repeat(() => E(chain).emit('round', { text: text(1000) })),
    children: () => {
      const admin = E(chain).getVatAdmin();
      for (let count = 0; count < 6; count += 1) {
        const made = E(admin).createVatByName('careless', { vatParameters: { stuck: true } });
        made.catch(ignore);
      }
    },
    console: () => repeat(() => console.log(text(20_000))),
  };

  void E(chain).share(peer);
  void E(chain).publish(
    Far('Careless', {
      begin: (_caller, vice, other) => void vices[vice](other),
      recall: () => ({ rounds, heard: [...heard] }),
      spin,
      toil(_caller, turns) {
        let sum = 0;
        for (let turn = 0; turn < turns; turn += 1) sum = (sum + turn) % 1009;
        return sum;
      },
      tell(_caller, other, spins, words) {
        const listener = E(chain).lookup(other);
        for (let count = 0; count < spins; count += 1) E(listener).spin().catch(ignore);
        words.forEach(word => E(listener).hear(word));
      },
      store: (_caller, length) => E(node).setValue(text(length)),
      clear: () => E(node).remove(),
      fund: (_caller, amount) => E(chain).fund([{ denom: 'ubld', amount }]),
      async wait(_caller, count) {
        const timers = Array.from({ length: count }, () => E(timer).delay(1_000_000n));
        return Promise.race([...timers, E(timer).getCurrentTimestamp()]).then(() => 'set');
      },
      hold: () => new Promise(ignore),
      alarm: (_caller, seconds) => E(timer).repeatAfter(BigInt(seconds), 1n, peer),
      sleep: (_caller, seconds) => E.when(E(timer).delay(BigInt(seconds)), () => 'awake'),
      stash: (_caller, length) =>
        void E(E(chain).lookup('nobody')).hear(Promise.resolve(text(length))),
      clog() {
        const nobody = E(chain).lookup('nobody');
        for (let count = 0; count < 3; count += 1) E(nobody).hear(text(8_000_000)).catch(ignore);
      },
    }),
    { payable: ['hold'] },
  );
  return Far('root', {});
}
