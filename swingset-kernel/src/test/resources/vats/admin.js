import { E, Far } from '@endo/far';

/** Uses the parts of the vatAdmin and timer APIs that the scenarios leave out. */
export function buildRootObject({ D }) {
  let admin;
  let adminRoot;
  let timer;
  return Far('admin', {
    async bootstrap(vats, devices) {
      adminRoot = vats.vatAdmin;
      admin = await E(adminRoot).createVatAdminService(devices.vatAdmin);
      timer = await E(vats.timer).createTimerService(devices.timer);
    },
    waitFor: async id => D(await E(admin).waitForBundleCap(id)).getBundleID(),
    async drainMeter() {
      const meter = await E(admin).createMeter(1_000_000_000n, 0n);
      await E(admin).createVatByName('admin', { meter });
      const { remaining } = await E(meter).get();
      const tight = await E(admin).createMeter(1_000_000_000n - remaining, 0n);
      await E(tight).addRemaining(1n);
      const { root, adminNode } = await E(admin).createVatByName('admin', { meter: tight });
      void E(root)
        .spin()
        .catch(() => {});
      return E(adminNode).done();
    },
    async closeMeter() {
      const meter = await E(admin).createUnlimitedMeter();
      const { root, adminNode } = await E(admin).createVatByName('admin', { meter });
      await E(meter).close();
      const asked = [E(meter).get(), E(root).spin(), E(adminNode).done()];
      return (await Promise.allSettled(asked)).map(({ reason }) => reason);
    },
    async failCritically() {
      const critical = await E(adminRoot).getCriticalVatKey();
      const { adminNode } = await E(admin).createVatByName('admin', { critical });
      await E(adminNode).terminateWithFailure(Error('fatal'));
    },
    create: options => E(admin).createVatByName('admin', options),
    async ticks() {
      const token = Far('token', {});
      const notifier = await E(timer).makeNotifier(2n, 3n, token);
      const iterator = await E(notifier)[Symbol.asyncIterator]();
      const [first, second] = [await E(iterator).next(), await E(iterator).next()];
      const third = E(iterator).next();
      await E(timer).delay(1n);
      await E(timer).cancel(token);
      const brand = await E(E(timer).getClock()).getTimerBrand();
      return [
        second.value.absValue - first.value.absValue,
        [first.done, (await third).done],
        (await E(notifier).getUpdateSince()).updateCount,
        brand === first.value.timerBrand && (await E(brand).isMyTimerService(timer)),
      ];
    },
    spin() {
      for (let i = 0; i < 1000; i += 1);
    },
  });
}
