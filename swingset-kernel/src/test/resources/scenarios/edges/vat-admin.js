import { E, Far } from '@endo/far';
import { range, reasonOf, statusOf } from '../lib/cases.js';
import { orderOf, outcomeOf, outcomesOf } from './outcome.js';

export const vatAdminCases = (adminRoot, admin) => {
  const create = options => E(admin).createVatByName('child', harden(options));
  const code = () => E(admin).getNamedBundleCap('child');
  // Agoric limits one delivery only in a vat that has a meter.
  const metered = async options =>
    create({ ...options, meter: await E(admin).createUnlimitedMeter() });
  const each = async (names, probe) => {
    const outcomes = {};
    for (const name of names) outcomes[name] = await probe(name);
    return outcomes;
  };
  return {
    async labels() {
      const { adminNode } = await create();
      return outcomesOf([
        Promise.resolve(admin),
        Promise.resolve(adminNode),
        E(adminRoot).getCriticalVatKey(),
        E(admin).createMeter(1n, 0n),
        E(admin).createUnlimitedMeter(),
        code(),
      ]);
    },

    failedCreation: () =>
      each(['throw', 'throwText', 'exit', 'fail', 'recurse'], atStart =>
        outcomeOf(metered({ vatParameters: { atStart } })),
      ),

    async failedUpgrade() {
      const [{ root, adminNode }, bundlecap] = await Promise.all([metered(), code()]);
      return each(['throw', 'exit', 'fail'], atStart =>
        outcomesOf([
          E(adminNode).upgrade(bundlecap, harden({ vatParameters: { atStart } })),
          E(root).ping(),
        ]),
      );
    },

    endsOfItself: () =>
      each(['exit', 'fail', 'spin', 'recurse'], async deed => {
        const { root, adminNode } = await metered();
        const never = E(root).never();
        const last = outcomeOf(E(root)[deed]());
        const order = await orderOf({ never, later: E(root).ping(), done: E(adminNode).done() });
        return [await last, ...order];
      }),

    async sendsAroundAKill() {
      const { root, adminNode } = await create();
      return orderOf({
        never: E(root).never(),
        before: E(root).ping(),
        kill: E(adminNode).terminateWithFailure('kill'),
        after: E(root).ping(),
        done: E(adminNode).done(),
      });
    },

    async manySendsThenKill() {
      const { root, adminNode } = await create();
      const calls = range(100).map(() => statusOf(E(root).ping()));
      await E(adminNode).terminateWithFailure('kill');
      return (await Promise.all(calls)).filter(status => status === 'fulfilled').length;
    },

    async resolveThenKill() {
      const { root, adminNode } = await create();
      const heard = [];
      let resolve;
      const promise = new Promise(settle => (resolve = settle));
      void statusOf(E(root).relay(promise, Far('listener', { hear: word => heard.push(word) })));
      await E(root).ping();
      resolve('last words');
      await E(admin).getBundleIDByName('child');
      await E(adminNode).terminateWithFailure('kill');
      return heard;
    },

    async killABusyVat() {
      const { root, adminNode } = await create();
      await new Promise(hear => void statusOf(E(root).chatter(Far('listener', { hear }))));
      return outcomesOf([E(adminNode).done(), E(adminNode).terminateWithFailure('enough')]);
    },

    async killedByItself() {
      const { root, adminNode } = await create();
      return outcomesOf([E(adminNode).done(), E(root).end(adminNode)]);
    },

    async callsWhileExitingAndAfter() {
      const [{ adminNode }, bundlecap] = await Promise.all([create(), code()]);
      const ask = () =>
        outcomesOf([
          E(adminNode).terminateWithFailure('second'),
          E(adminNode).upgrade(bundlecap),
          E(adminNode).changeOptions(harden({})),
          E(adminNode).done(),
        ]);
      void E(adminNode).terminateWithFailure('first');
      return [await ask(), await ask()];
    },

    async sendThenUpgrade() {
      const [{ root, adminNode }, bundlecap] = await Promise.all([create(), code()]);
      const old = await E(root).makeEphemeral();
      const calls = range(100).map(() => statusOf(E(old).ping()));
      const never = E(root)
        .never()
        .catch(reason => reason);
      const upgraded = await E(adminNode).upgrade(bundlecap);
      return [[...new Set(await Promise.all(calls))], await never, upgraded];
    },

    async sendDuringUpgrade() {
      const [{ root, adminNode }, bundlecap] = await Promise.all([create(), code()]);
      const old = await E(root).makeEphemeral();
      void E(adminNode).upgrade(bundlecap);
      await E(admin).getBundleIDByName('child');
      return outcomesOf([E(old).ping(), E(root).ping()]);
    },

    async changeOptions() {
      const { adminNode } = await create();
      return outcomesOf(
        ['maybe', 'never', 0, -1, 1.5, undefined].map(reapInterval =>
          E(adminNode).changeOptions(harden({ reapInterval })),
        ),
      );
    },

    async badArguments() {
      const [{ adminNode }, bundlecap] = await Promise.all([create(), code()]);
      const options = [{ bogus: 1 }, { name: 7 }, { name: 'a b' }, { critical: true }];
      return Promise.all(
        [
          ...options.map(create),
          E(adminNode).upgrade(bundlecap, harden({ bogus: 1 })),
          E(adminNode).upgrade(bundlecap, harden({ upgradeMessage: 7 })),
          E(adminNode).changeOptions(harden({ bogus: 1 })),
          E(admin).createVat(admin),
          E(admin).getBundleCap('b1-'),
          E(admin).createVatByName('nobody'),
        ].map(statusOf),
      );
    },

    idleOptions: () =>
      statusOf(create({ nodeOptions: undefined, managerType: 'xsnap', meter: null })),

    missingBundle: () => outcomeOf(E(admin).getBundleCap(`b1-${'0'.repeat(128)}`)),

    async meters() {
      const unlimited = await E(admin).createUnlimitedMeter();
      await E(unlimited).addRemaining('anything');
      await E(unlimited).setThreshold();
      const empty = await E(admin).createMeter(1n, 5n);
      const vast = await E(admin).createMeter(2n ** 70n, 0n);
      await E(vast).addRemaining(2n ** 70n);
      return [
        await E(unlimited).get(),
        await outcomeOf(create({ meter: empty })),
        await E(empty).get(),
        await statusOf(create({ meter: vast })),
      ];
    },

    async callOfData() {
      const { root } = await create();
      return outcomeOf(E(E(root).ping()).bogus());
    },

    unknownMethod: async () => (await reasonOf(E(admin).bogus())).message.split(',')[0],
  };
};
