import { E, Far } from '@endo/far';

const recurse = () => 1 + recurse();

/** How a method goes on once its books are written. */
const ENDINGS = {
  answer: () => 'done',
  throw() {
    throw Error('a change of mind');
  },
  recurse,
  loop() {
    for (;;);
  },
  hang: () => new Promise(() => {}),
};

/** Keeps durable books of the uist that it holds, and fails wherever its caller says. */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  if (!baggage.has('books')) {
    baggage.init('books', VatData.makeScalarBigMapStore('books', { durable: true }));
    baggage.init('starts', 0);
  }
  baggage.set('starts', baggage.get('starts') + 1);
  const books = baggage.get('books');
  const hoard = [];

  const creditOf = sender => (books.has(sender) ? books.get(sender) : 0n);
  const book = (sender, amount) => {
    const credit = creditOf(sender) + amount;
    if (credit < 0n) throw RangeError('overdrawn');
    if (books.has(sender)) books.set(sender, credit);
    else books.init(sender, credit);
  };
  const pay = (to, amount) => E(chain).pay(to, [{ denom: 'uist', amount }]);
  const end = async (ending, awaits) => {
    for (let i = 0; i < awaits; i += 1) await E(chain).getAddress();
    return ENDINGS[ending]();
  };
  const nodeAt = path =>
    path.reduce((node, name) => E(node).makeChildNode(name), E(chain).getStorageNode());

  const desk = Far('Desk', {
    deposit({ sender, funds }, ending, awaits) {
      book(sender, BigInt(funds[0].amount));
      return end(ending, awaits);
    },
    withdraw({ sender }, ending, awaits, amount) {
      book(sender, -BigInt(amount));
      void pay(sender, amount);
      return end(ending, awaits);
    },
    async buy({ sender, funds }, price) {
      book(sender, BigInt(price));
      await pay(sender, BigInt(funds[0].amount) - BigInt(price));
      return 'bought';
    },
    act: (_caller, ending, awaits) => end(ending, awaits),
    read: () => ({
      starts: baggage.get('starts'),
      total: [...books.values()].reduce((sum, credit) => sum + credit, 0n),
    }),
    hoard: (_caller, bytes) => hoard.push(new ArrayBuffer(bytes)),
    ask: (_caller, method, args) => E(chain)[method](...args),
    store: (_caller, path) => E(nodeAt(path)).setValue('a value'),
    remove: (_caller, path) => E(nodeAt(path)).remove(),
  });
  void E(chain).publish(desk, { payable: ['deposit', 'buy'] });
  return Far('root', {});
}
