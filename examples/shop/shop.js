import { AmountMath } from '@agoric/ertp';
import { Fail } from '@endo/errors';
import { Far } from '@endo/far';

/** A Zoe contract that mints tickets, and sells them at the price in its terms. */
export async function start(zcf) {
  const { price } = zcf.getTerms();
  const tickets = await zcf.makeZCFMint('Tickets');
  const { zcfSeat: till } = zcf.makeEmptySeatKit();

  const sell = buyer => {
    const { give, want } = buyer.getProposal();
    const cost = AmountMath.make(price.brand, price.value * want.Tickets.value);
    AmountMath.isGTE(give.Money, cost) || Fail`the offer does not cover the price`;
    tickets.mintGains(want, till);
    zcf.atomicRearrange(
      harden([
        [buyer, till, { Money: cost }],
        [till, buyer, want],
      ]),
    );
    buyer.exit();
    return 'sold';
  };

  return { publicFacet: Far('Shop', { makeInvitation: () => zcf.makeInvitation(sell, 'buy') }) };
}
harden(start);
