import { makeScalarBigMapStore, makeScalarBigWeakMapStore } from '@agoric/vat-data';
import { E, Far } from '@endo/far';

const KINDS = [
  () => new Map(),
  () => new WeakMap(),
  () => makeScalarBigMapStore('strong'),
  () => makeScalarBigWeakMapStore('weak'),
];

/** Holds another vat's objects in heap and virtual maps, strong and weak, and drops the maps. */
export function buildRootObject() {
  const maps = KINDS.map(make => make());
  const put = (kind, key, value) => {
    if (maps[kind].has(key)) return;
    if (kind < 2) maps[kind].set(key, value);
    else maps[kind].init(key, value);
  };
  let maker;
  return Far('root', {
    bootstrap(vats) {
      maker = vats.maker;
    },
    make: () => harden([Far('key', {}), Far('value', {})]),
    async hold(kinds) {
      const [key, value] = await E(maker).make();
      for (const kind of kinds) put(kind, key, value);
    },
    forget(kind) {
      maps[kind] = KINDS[kind]();
    },
  });
}
