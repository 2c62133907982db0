// Each method that fails has its name in a comment, on the line where it does.
import { makeScalarMapStore, M, mustMatch } from '@agoric/store';
import { Fail } from '@endo/errors';
import { E, Far } from '@endo/far';

const nothing = undefined;
const id = value => value;
const fail = () => {
  throw Error('deep'); // viaHelper rethrown
};

class Base {
  #size = id(2);
  get size() {
    return this.#size;
  }
}

export default class Derived extends Base {
  constructor({ extra = 1 } = {}, more = extra, ...[last]) {
    super();
    this.sum = this.size + extra + more + last;
  }
}

function* count([from, to]) {
  outer: for (let i = from; i < to; i += 1) {
    for (const j of [0, 1])
      if (j === 1) continue outer;
      else yield i;
  }
}

// prettier-ignore
export const methods = {
  plain() {
    id(1)
    throw TypeError('plain') // plain
  },
  viaHelper: () => fail(),
  inAChain: () => [1]
    .map(id)
    .nonesuch() // inAChain
    .map(id),
  afterItsArguments() {
    nothing( // afterItsArguments
      id(1),
    );
  },
  inAnObject: () => ({
    good: id(1),
    bad: nothing.name, // inAnObject
  }),
  inATag() {
    id(false) ||
      Fail`tagged`; // inATag
  },
  inParameters({ name }) { // inParameters
    return name;
  },
  inALoopTest() {
    let list = [1];
    while (list.length > 0) { // inALoopTest
      list = nothing;
    }
  },
  inABranch() {
    if (id(false)) return 1;
    else if (id(true))
      return nothing.name; // inABranch
  },
  beforeFinally() {
    try {
      nothing(); // beforeFinally
    } finally {
      id(1);
    }
  },
  rethrown() {
    try {
      fail();
    } catch (error) {
      id(1);
      throw error;
    }
  },
  async beforeAwait() {
    if (id(true)) throw Error('at once');
    await null;
  },
  async afterAwait() {
    await null;
    await E(Far('Empty', {})).nonesuch(); // afterAwait
  },
  inAStore() {
    makeScalarMapStore('things').get('absent'); // inAStore
  },
  inAPattern() {
    mustMatch(harden([[[[[1]]]]]), harden([[[[[M.string()]]]]])); // inAPattern
  },
  spins() {
    for (;;); // spins
  },
  overflows() {
    const down = n => 1 + down(n + 1); // overflows
    return down(0);
  },
  wraps() {
    try {
      fail();
    } catch (cause) {
      throw Error('outer', { cause });
    }
  },
  unhandled() {
    void Promise.reject(Error('lost')); // unhandled
  },
  pries() {
    try {
      return fail();
    } catch (error) {
      const own = Reflect.ownKeys(error).map(key => error[key]);
      const { takePlaces, nameSource } = globalThis;
      return [`${error.stack} ${own} ${assert.quote(error)}`, typeof takePlaces, typeof nameSource];
    }
  },
  caught() {
    try {
      return fail();
    } catch {
      return 'fine';
    }
  },
  sound() {
    const box = { n: 1, next() { return this.n += 1; } };
    box
      .n++;
    box
      .n = box
      .next();
    ({ n: box
      .m } = box);
    switch (box.m) {
      case 3: box.tag = `${box
        .next()}`; break;
      default:
    }
    do box.n += 1; while (box.n < 6);
    return [new Derived(undefined, undefined, 4).sum, [...count([1, 3])], box?.n, box.tag];
  },
};
