import { makeDurableZoeKit } from '@agoric/zoe';
import { Far } from '@endo/far';

/** Agoric's Zoe, as it is published. */
export function buildRootObject({ exitVatWithFailure }, _parameters, zoeBaggage) {
  return Far('root', {
    makeZoe(vatAdminSvc, bundleCap) {
      const { zoeService } = makeDurableZoeKit({
        vatAdminSvc,
        zoeBaggage,
        zcfSpec: { bundleCap },
        shutdownZoeVat: exitVatWithFailure,
      });
      return zoeService;
    },
  });
}
