import { AmountMath, makeIssuerKit } from '@agoric/ertp';
import { E, Far } from '@endo/far';

const PRICE = 10n;

/** Opens the shop in Zoe, and plays its customer. */
export function buildRootObject() {
  const money = makeIssuerKit('Money');
  let zoe;
  let shop;

  return Far('root', {
    async bootstrap(vats, devices) {
      const admin = await E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
      zoe = await E(vats.zoe).makeZoe(admin, await E(admin).getNamedBundleCap('zcf'));
      const installation = await E(zoe).installBundleID(await E(admin).getBundleIDByName('shop'));
      const terms = { price: AmountMath.make(money.brand, PRICE) };
      shop = await E(zoe).startInstance(installation, { Money: money.issuer }, terms);
    },

    /** Zoe sees to it that the customer gets the tickets and the change, or all the money back. */
    async buy(count, offered) {
      const { brands, issuers } = await E(zoe).getTerms(shop.instance);
      const give = { Money: AmountMath.make(money.brand, BigInt(offered)) };
      const want = { Tickets: AmountMath.make(brands.Tickets, BigInt(count)) };
      const payments = { Money: money.mint.mintPayment(give.Money) };
      const seat = E(zoe).offer(E(shop.publicFacet).makeInvitation(), { give, want }, payments);

      const received = async keyword =>
        (await E(issuers[keyword]).getAmountOf(E(seat).getPayout(keyword))).value;
      return {
        outcome: await E(seat)
          .getOfferResult()
          .catch(error => error.message),
        tickets: await received('Tickets'),
        money: await received('Money'),
      };
    },
  });
}
