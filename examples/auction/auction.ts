// An auction house. The highest bid at the deadline wins, and pays the second highest.
import { E, Far } from '@endo/far';
import type { Baggage, BuildRootObject, Caller, Chain, Remote } from '@vatchain/types';
import type { Registrar } from './deeds.ts';
import { provide, provideMap } from './durable.ts';

const DENOM = 'ubld';
const TITLE_LENGTH_MAX = 80;
const SECONDS_MAX = 30 * 24 * 3600;
const LISTED_MAX = 20;
/** The timer refuses a vat more wakeups than this, and a lot without one would never close. */
const WAKEUPS_MAX = 10_000;

export type Lot = {
  id: number;
  title: string;
  seller: string;
  deadline: bigint;
  /** What the leader would pay: the bid that it beat, or else the reserve. */
  price: bigint;
  /** The vat holds these coins. */
  leader: { bidder: string; amount: bigint } | null;
  closed: boolean;
};

export type Auction = ReturnType<typeof makeHouse>['auction'];
export type Records = ReturnType<typeof makeHouse>['records'];

const isWhole = (value: number, max: number) =>
  Number.isInteger(value) && value >= 1 && value <= max;

const makeHouse = (chain: Remote<Chain>, baggage: Baggage, raiseMin: bigint, openMax: number) => {
  const lots = provideMap<number, Lot>(baggage, 'lots');
  const storage = E(chain).getStorageNode();
  const timer = E(chain).getTimer();

  const openCount = () => provide(baggage, 'openCount', () => 0);

  const lotAt = (id: number) => {
    if (!lots.has(id)) throw Error(`there is no lot ${id}`);
    return lots.get(id);
  };

  const save = (lot: Lot) => {
    lots.addAll(harden([[lot.id, lot]]));
    const json = JSON.stringify(lot, (_key, part) => (typeof part === 'bigint' ? `${part}` : part));
    void E(storage).setValue(json);
  };

  const pay = (address: string, amount: bigint) => {
    if (amount > 0n) void E(chain).pay(address, [{ denom: DENOM, amount }]);
  };

  const close = (id: number) => {
    const lot = lots.get(id);
    save({ ...lot, closed: true });
    baggage.set('openCount', openCount() - 1);
    if (!lot.leader) return;
    pay(lot.seller, lot.price);
    pay(lot.leader.bidder, lot.leader.amount - lot.price);
    void E(chain).emit('sold', { lot: id, winner: lot.leader.bidder, price: lot.price });
    void E(E(chain).lookup<Registrar>('deeds')).record(id);
  };

  // The timer holds these through an upgrade, so they must be durable.
  const makeCloser = VatData.defineDurableKind(
    provide(baggage, 'closer', () => VatData.makeKindHandle('Closer')),
    (id: number) => ({ id }),
    { wake: ({ state }) => close(state.id) },
  );

  const auction = Far('Auction', {
    /** Puts a lot up for sale, and gives its id. */
    sell({ sender, time }: Caller, title: string, reserve: number, seconds: number) {
      if (typeof title !== 'string' || !isWhole(title.length, TITLE_LENGTH_MAX)) {
        throw Error(`a title has 1 to ${TITLE_LENGTH_MAX} characters`);
      }
      if (!isWhole(reserve, Number.MAX_SAFE_INTEGER)) throw Error('a reserve is a whole number');
      if (!isWhole(seconds, SECONDS_MAX)) throw Error(`a sale lasts 1 to ${SECONDS_MAX} seconds`);
      if (openCount() >= openMax) throw Error(`${openMax} lots are open: wait for one to close`);

      baggage.set('openCount', openCount() + 1);
      const id = lots.getSize() + 1;
      const deadline = time + BigInt(seconds);
      const price = BigInt(reserve);
      save({ id, title, seller: sender, deadline, price, leader: null, closed: false });
      void E(timer).setWakeup(deadline, makeCloser(id));
      return id;
    },

    /** Bids the coins that come with the call. If this throws, they go back. */
    bid({ sender, funds, time }: Caller, id: number) {
      const lot = lotAt(id);
      // A call that has waited in a queue can run after the timer, with an earlier time.
      if (lot.closed || time >= lot.deadline) throw Error(`lot ${id} is closed`);
      if (funds.length !== 1 || funds[0].denom !== DENOM) throw Error(`bid in ${DENOM}`);
      const amount = BigInt(funds[0].amount);
      const least = lot.leader ? lot.leader.amount + raiseMin : lot.price;
      if (amount < least) throw Error(`bid at least ${least}${DENOM}`);

      save({ ...lot, price: lot.leader?.amount ?? lot.price, leader: { bidder: sender, amount } });
      if (lot.leader) pay(lot.leader.bidder, lot.leader.amount);
      void E(chain).emit('bid', { lot: id, bidder: sender, amount });
    },

    /** The newest lots. */
    lots() {
      const count = lots.getSize();
      return Array.from({ length: Math.min(count, LISTED_MAX) }, (_, age) => lots.get(count - age));
    },
  });

  // Any vat can look this up, so it only reads.
  const records = Far('Records', { lotAt });

  return { auction, records };
};

export const buildRootObject: BuildRootObject<{ raiseMin?: number; openMax?: number }> = (
  _vatPowers,
  { chain, raiseMin = 1, openMax = WAKEUPS_MAX },
  baggage,
) => {
  if (!isWhole(openMax, WAKEUPS_MAX)) throw Error(`openMax is 1 to ${WAKEUPS_MAX}`);
  const { auction, records } = makeHouse(chain, baggage, BigInt(raiseMin), openMax);
  void E(chain).publish(auction, { payable: ['bid'] });
  void E(chain).share(records);
  return Far('root', {});
};
