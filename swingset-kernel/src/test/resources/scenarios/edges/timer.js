import { E, Far } from '@endo/far';
import { reasonOf, statusOf } from '../lib/cases.js';
import { outcomesOf } from './outcome.js';

const handler = wake => Far('handler', { wake });
const ignore = () => handler(() => {});

export const timerCases = timer => {
  const iterate = (...series) => E(E(timer).makeNotifier(...series))[Symbol.asyncIterator]();
  return {
    labels: () =>
      outcomesOf([
        Promise.resolve(timer),
        E(timer).getTimerBrand(),
        E(timer).getClock(),
        E(timer).makeRepeater(1n, 1n),
        E(timer).makeNotifier(1n, 1n),
        iterate(1n, 1n),
      ]),

    cancelWhatIsNoToken: () =>
      outcomesOf(
        ['bogus', undefined, null, 0, 7n, {}, [], Promise.resolve()].map(token =>
          E(timer).cancel(harden(token)),
        ),
      ),

    badTokensAndHandlers: () =>
      Promise.all(
        [
          E(timer).setWakeup(2n ** 40n, ignore(), 'text'),
          E(timer).makeNotifier(1n, 1n, 'text'),
          E(timer).delay(1n, harden({})),
          E(timer).setWakeup(1n, 'text'),
          E(timer).setWakeup(1n),
          E(E(timer).makeRepeater(1n, 1n)).schedule(harden({})),
        ].map(statusOf),
      ),

    zeroIntervals: () =>
      outcomesOf([
        E(timer).makeRepeater(1n, 0n),
        E(timer).makeNotifier(1n, 0n),
        E(timer).repeatAfter(1n, 0n, ignore()),
      ]),

    async badTimes() {
      const timerBrand = await E(timer).getTimerBrand();
      const times = [
        ...[-1n, 0.5, '0', undefined, 0],
        { timerBrand, absValue: 0n },
        { timerBrand, relValue: 0n },
        { timerBrand: ignore(), absValue: 0n },
      ];
      return Promise.all(times.map(time => statusOf(E(timer).setWakeup(harden(time), ignore()))));
    },

    surplusArguments: () =>
      Promise.all(
        [
          E(timer).getCurrentTimestamp('more'),
          E(timer).delay(0n, undefined, 'more'),
          E(iterate(0n, 1n)).next(undefined),
          E(E(timer).getTimerBrand()).isMyClock(),
        ].map(statusOf),
      ),

    async scheduleAfterHandlerFailed() {
      const repeater = await E(timer).makeRepeater(1n, 2n);
      await E(repeater).schedule(handler(() => Promise.reject('deliberate')));
      await E(timer).delay(6n);
      return outcomesOf([
        E(repeater).schedule(ignore()),
        E(repeater).disable(),
        E(repeater).schedule(ignore()),
        E(repeater).disable(),
      ]);
    },

    async overlappingNext() {
      const steps = async (iterator, count) =>
        outcomesOf(
          Array.from({ length: count }, async () => `done: ${(await E(iterator).next()).done}`),
        );
      const [waiting, started] = await Promise.all([iterate(5n, 10n), iterate(0n, 3n)]);
      return [await steps(started, 3), await steps(waiting, 2), await steps(waiting, 1)];
    },

    async countOfAnotherType() {
      const notifier = await E(timer).makeNotifier(0n, 50n);
      const updates = [1, 'one', null].map(count => E(notifier).getUpdateSince(count));
      return outcomesOf(updates.map(async update => (await update).updateCount));
    },

    async orderWithinOneSecond() {
      const heard = [];
      const note = name => handler(() => void heard.push(name));
      const token = Far('token', {});
      const { absValue: now } = await E(timer).delay(1n);
      void E(timer).repeatAfter(1n, 2n, note('repeater'), token);
      void E(timer).setWakeup(now + 3n, note('first'));
      void E(timer).setWakeup(now + 3n, note('second'));
      await E(timer).delay(4n);
      await E(timer).cancel(token);
      return heard;
    },

    async wakesAndPromisesWithinOneSecond() {
      const heard = [];
      const { absValue: now } = await E(timer).delay(1n);
      void E.when(E(timer).wakeAt(now + 1n), () => heard.push('early promise'));
      void E(timer).setWakeup(
        now + 1n,
        handler(() => void heard.push('wake')),
      );
      void E.when(E(timer).wakeAt(now + 1n), () => heard.push('late promise'));
      await E(timer).delay(2n);
      return heard;
    },

    unknownMethod: async () => (await reasonOf(E(timer).bogus())).message.split(',')[0],
  };
};
