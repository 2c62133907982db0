import { E, Far } from '@endo/far';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Gets into each of the plights that the dashboard has to explain. */
export function buildRootObject(_vatPowers, { chain }) {
  const children = [];
  const desk = Far('Workshop', {
    hang: () => new Promise(() => {}),
    complain(_caller, length) {
      console.log('first line\nsecond line');
      throw Error(`${'long '.repeat(length)}story`);
    },
    async scatter(_caller, count) {
      const root = E(chain).getStorageNode();
      const name = i => `n${String(i).padStart(3, '0')}`;
      await Promise.all(times(count, i => E(E(root).makeChildNode(name(i))).setValue(`${i}`)));
    },
    async breed(_caller, bundleId, count) {
      const admin = E(chain).getVatAdmin();
      const code = await E(admin).getBundleCap(bundleId);
      const create = i => E(admin).createVat(code, { name: `c${i}`, vatParameters: {} });
      children.push(...(await Promise.all(times(count, create))));
    },
    swamp(_caller, count) {
      times(count, () =>
        E(children[0].root)
          .toil()
          .catch(() => {}),
      );
    },
  });
  if (chain) void E(chain).publish(desk);
  return Far('root', {
    toil() {
      for (let i = 0; i < 1_000_000; i += 1);
    },
  });
}
