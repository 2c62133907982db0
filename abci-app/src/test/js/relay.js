import { E, Far } from '@endo/far';

/** Keeps deliveries in flight and a promise unresolved, all in its heap, until it is stopped. */
export function buildRootObject(_vatPowers, { chain }) {
  let timer;
  let laps = 0;
  let running = false;
  let finish;
  const finished = new Promise(resolve => {
    finish = resolve;
  });
  const lap = async () => {
    while (running) {
      await E(chain).getStorageNode();
      laps += 1;
    }
  };
  const relay = Far('Relay', {
    async run() {
      running = true;
      await Promise.all([lap(), lap(), lap(), finished]);
      return laps;
    },
    async stop() {
      if (timer) await E(timer).getCurrentTimestamp();
      running = false;
      finish();
    },
  });
  void E(chain).publish(relay);
  return Far('root', {
    async bootstrap(vats, devices) {
      timer = await E(vats.timer).createTimerService(devices.timer);
    },
  });
}
