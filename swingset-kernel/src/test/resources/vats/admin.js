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
    async upgradeOnEmptyMeter() {
      const meter = await E(admin).createMeter(7_000_000n, 0n);
      const { root, adminNode } = await E(admin).createVatByName('admin', { meter });
      await E(adminNode).upgrade(await E(admin).getNamedBundleCap('admin'));
      const { remaining } = await E(meter).get();
      await E(meter).addRemaining(1_000_000n);
      return [remaining, await E(root).spin()];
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
    async falsyTokens() {
      const woken = [undefined, null, false, 0, 0n, '', NaN].map(token => {
        const wait = E(timer).delay(1n, token);
        return E.when(E(timer).cancel(token), () => wait);
      });
      await E(timer).cancel('no token');
      return (await Promise.all(woken)).length;
    },
    async ownTokens() {
      const notifier = await E(timer).makeNotifier(1n, 1n, timer);
      const tokens = await Promise.all([
        timer,
        notifier,
        E(timer).getClock(),
        E(timer).getTimerBrand(),
        E(timer).makeRepeater(1n, 1n),
        E(notifier)[Symbol.asyncIterator](),
      ]);
      // Each token cancels its own wait, and no other.
      return Promise.all(
        tokens.map(async (_, cancelled) => {
          await E(timer).delay(BigInt(10 * cancelled));
          const waits = tokens.map(token => E(timer).delay(5n, token));
          void E(timer).cancel(tokens[cancelled]);
          const outcomes = await Promise.allSettled(waits);
          return outcomes.flatMap(({ status }, i) => (status === 'rejected' ? [i] : [])).join();
        }),
      );
    },
    async farFuture() {
      const token = Far('token', {});
      const far = [2n ** 63n, 2n ** 64n, 2n ** 256n];
      const waits = far.flatMap(time => [
        E(timer).wakeAt(time, token),
        E(timer).delay(time, token),
      ]);
      const { absValue } = await E(timer).setWakeup(far[1], token, token);
      const notifier = await E(timer).makeNotifier(0n, far[1], token);
      const { updateCount } = await E(notifier).getUpdateSince();
      await E(timer).delay(2n);
      void E(timer).cancel(token);
      const statuses = (await Promise.allSettled(waits)).map(({ reason }) => reason.message);
      return [absValue, updateCount, ...new Set(statuses)];
    },
    spin() {
      for (let i = 0; i < 1000; i += 1);
    },
  });
}
