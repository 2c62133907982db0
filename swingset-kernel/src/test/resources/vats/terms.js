import { E, Far } from '@endo/far';

export const buildRootObject = (_vatPowers, { chain, ...terms }) => {
  void E(chain).publish(Far('Sale', { terms: () => harden(terms) }));
  return Far('root', {});
};
