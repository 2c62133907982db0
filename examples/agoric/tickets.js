import { AmountMath } from '@agoric/ertp';
import { Far } from '@endo/far';
import { M } from '@endo/patterns';

const TICKETS_PER_OFFER_MAX = 3n;

/** A Zoe contract that mints tickets, and sells them at the price in its terms. */
export const start = async zcf => {
  const { price } = zcf.getTerms();
  const mint = await zcf.makeZCFMint('Ticket');
  const { brand } = mint.getIssuerRecord();
  const { zcfSeat: till } = zcf.makeEmptySeatKit();

  const sell = buyer => {
    const { want } = buyer.getProposal();
    const count = want.Tickets.value;
    if (count > TICKETS_PER_OFFER_MAX) {
      throw Error(`an offer buys at most ${TICKETS_PER_OFFER_MAX} tickets`);
    }
    const due = { Price: AmountMath.make(price.brand, price.value * count) };
    const printer = mint.mintGains(want);
    zcf.atomicRearrange(
      harden([
        [buyer, till, due],
        [printer, buyer, want],
      ]),
    );
    printer.exit();
    buyer.exit();
    return 'enjoy the show';
  };

  const proposalShape = harden({
    give: { Price: M.gte(price) },
    want: { Tickets: { brand, value: M.nat() } },
    exit: M.any(),
  });
  const publicFacet = Far('Box office', {
    makeBuyInvitation: () => zcf.makeInvitation(sell, 'buy tickets', undefined, proposalShape),
  });
  return harden({ publicFacet });
};
