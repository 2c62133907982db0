// Each meter holds what Agoric's kernel needs for the case, and a little more.
import { E, Far } from '@endo/far';
import { runCases, statusOf } from '../lib/cases.js';

const makeCases = (admin, zoeRoot) => {
  const start = async (name, limit, vatParameters) => {
    const meter = await E(admin).createMeter(limit, 0n);
    return E(admin).createVatByName(name, harden({ meter, vatParameters }));
  };
  return {
    bare: () => statusOf(start('bare', 170_000n)),
    issuer: () => statusOf(start('mint', 58_000_000n)),
    tooLittle: () => statusOf(start('mint', 10_000_000n)),

    async work() {
      const { root } = await start('compute', 15_200_000n, { id: 1, size: 500 });
      return Promise.all([0, 1, 2, 3, 4].map(seq => E(root).work(seq)));
    },

    // Zoe gives its contracts no meter, so this service adds one.
    async contract() {
      const meter = await E(admin).createMeter(101_000_000n, 0n);
      const metering = Far('vatAdminService', {
        waitForBundleCap: id => E(admin).waitForBundleCap(id),
        getBundleCap: id => E(admin).getBundleCap(id),
        createVat: (code, options) => E(admin).createVat(code, harden({ ...options, meter })),
      });
      const zoe = E(zoeRoot).start(metering, await E(admin).getNamedBundleCap('zcf'));
      const installation = E(zoe).installBundleID(await E(admin).getBundleIDByName('swap'));
      return statusOf(E(zoe).startInstance(installation));
    },
  };
};

export function buildRootObject() {
  let cases;
  return Far('driver', {
    async bootstrap(vats, devices) {
      cases = makeCases(await E(vats.vatAdmin).createVatAdminService(devices.vatAdmin), vats.zoe);
    },
    run: () => runCases(cases),
  });
}
