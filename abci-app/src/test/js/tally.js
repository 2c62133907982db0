import { E, Far } from '@endo/far';

const recurse = () => 1 + recurse();

/** Keeps one sum in its heap and another in its vatstore, and misbehaves when it is asked to. */
export function buildRootObject({ exitVat, exitVatWithFailure }, { chain }, baggage) {
  // A row this long is not in the engine's cache, so each read of it reaches the store.
  const rowOf = sum => harden([sum, ' '.repeat(512)]);
  baggage.init('sum', rowOf(0));
  let sum = 0;
  const hoard = [];
  const read = () => [sum, baggage.get('sum')[0]];
  const add = (_caller, amount) => {
    sum += amount;
    baggage.set('sum', rowOf(baggage.get('sum')[0] + amount));
    return read();
  };

  const tally = Far('Tally', {
    read,
    add,
    echo: (caller, ...args) => ({ caller, args, big: 7n, self: tally, none: undefined }),
    long: (_caller, length) => 'x'.repeat(length),
    ask: () => E(chain).getAddress(),
    /** Costs in proportion to the sum. */
    work() {
      for (let i = 0; i < sum; i += 1);
    },
    refuse(caller, amount) {
      add(caller, amount);
      throw Error('no');
    },
    misbehave(caller, how) {
      add(caller, 1000);
      if (how === 'loop') for (;;);
      if (how === 'recurse') recurse();
      if (how === 'allocate') for (;;) hoard.push(new ArrayBuffer(50_000_000));
      if (how === 'exit') exitVat('bye');
      if (how === 'fail') exitVatWithFailure(Error('bye'));
      return new Promise(() => {});
    },
  });
  void E(chain).publish(tally, { payable: ['refuse'] });
  return Far('root', {});
}
