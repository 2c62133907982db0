import { E, Far } from '@endo/far';

/** Each call sorts and clears a batch of orders, and keeps the totals in durable state. */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  const clear = (_caller, batch) => {
    let seed = batch + 1;
    const next = limit => (seed = (seed * 48271) % 2147483647) % limit;
    const orders = Array.from({ length: 1000 }, (_, id) => ({
      id,
      owner: `account-${next(97)}`,
      price: next(10007),
      quantity: 1 + next(500),
    }));
    orders.sort((a, b) => a.price - b.price || a.id - b.id);
    const totals = new Map();
    for (const { owner, price, quantity } of JSON.parse(JSON.stringify(orders))) {
      totals.set(owner, (totals.get(owner) ?? 0n) + BigInt(price) * BigInt(quantity));
    }
    for (const [owner, total] of [...totals].slice(0, 5)) {
      if (baggage.has(owner)) baggage.set(owner, baggage.get(owner) + total);
      else baggage.init(owner, total);
    }
    return totals.size;
  };
  void E(chain).publish(Far('Exchange', { clear }));
  return Far('root', {});
}
