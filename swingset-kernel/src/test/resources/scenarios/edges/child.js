import { E, Far } from '@endo/far';

export function buildRootObject({ exitVat, exitVatWithFailure }, parameters) {
  const recurse = () => recurse() + 1;
  const deeds = {
    throw() {
      throw RangeError('kaboom');
    },
    throwText() {
      // eslint-disable-next-line no-throw-literal
      throw 'kaboom';
    },
    exit: () => exitVat('bye'),
    fail: () => exitVatWithFailure(RangeError('failed')),
    spin() {
      for (;;);
    },
    recurse,
  };
  deeds[parameters?.atStart]?.();
  return Far('child', {
    ...deeds,
    ping: () => 'pong',
    never: () => new Promise(() => {}),
    makeEphemeral: () => Far('ephemeral', { ping: () => 'pong' }),
    relay: (promise, listener) => E.when(promise, value => E(listener).hear(value)),
    async chatter(listener) {
      for (;;) await E(listener).hear();
    },
    end: adminNode => E(adminNode).terminateWithFailure('by itself'),
  });
}
