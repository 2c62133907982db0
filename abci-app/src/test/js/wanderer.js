import { E, Far } from '@endo/far';

/** Joins in the Java wanderers' traffic, with a heap and weak holds that a reload must not upset. */
export function buildRootObject() {
  let peers = [];
  const kept = [];
  const seen = new WeakMap();
  const act = (seed, depth, gift) => {
    const choice = Math.abs(Number(seed));
    const token = Far('Token', { act });
    kept[choice % 4] = choice % 3 ? gift : token;
    if (gift) seen.set(gift, (seen.get(gift) ?? 0) + 1);
    if (choice % 11 === 0) throw Error('not in the mood');
    if (depth === 0) return token;
    const target = kept[choice % 5] ?? peers[choice % peers.length];
    return E(target).act((choice * 31 + 7) % 1_000_003, depth - 1, token);
  };
  return Far('root', {
    meet(others) {
      peers = others;
    },
    act,
  });
}
