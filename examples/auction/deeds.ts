// Who owns what the auction has sold.
import { E, Far } from '@endo/far';
import type { Baggage, BuildRootObject, Caller, Chain, Remote } from '@vatchain/types';
import type { Records } from './auction.ts';
import { provideMap } from './durable.ts';

export type Deeds = ReturnType<typeof makeRegistry>['deeds'];
export type Registrar = ReturnType<typeof makeRegistry>['registrar'];

const makeRegistry = (chain: Remote<Chain>, baggage: Baggage) => {
  const owners = provideMap<number, string>(baggage, 'owners');

  // A vat cannot tell who calls it, but knows whom it looks up. So this asks the auction.
  const record = async (id: number) => {
    const { closed, leader } = await E(E(chain).lookup<Records>('auction')).lotAt(id);
    if (!closed || !leader) throw Error(`lot ${id} is not sold`);
    if (owners.has(id)) return;
    owners.init(id, leader.bidder);
    void E(chain).emit('deed', { lot: id, owner: leader.bidder });
  };

  const deeds = Far('Deeds', {
    ownerOf: (_caller: Caller, id: number) => (owners.has(id) ? owners.get(id) : null),

    /** For a sale whose recording an upgrade has cut short. */
    record: (_caller: Caller, id: number) => record(id),
  });

  return { deeds, registrar: Far('Registrar', { record }) };
};

export const buildRootObject: BuildRootObject = (_vatPowers, { chain }, baggage) => {
  const { deeds, registrar } = makeRegistry(chain, baggage);
  void E(chain).publish(deeds);
  void E(chain).share(registrar);
  return Far('root', {});
};
