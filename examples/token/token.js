import { AmountMath, prepareIssuerKit } from '@agoric/ertp';
import { provideDurableMapStore, provideDurableSetStore } from '@agoric/vat-data';
import { Fail } from '@endo/errors';
import { E, Far } from '@endo/far';

const GRANT = 1_000_000n;
const ADDRESS = /^agoric1[02-9ac-hj-np-z]{38}$/;

/** A token on ERTP, with one durable purse for each address. */
export function buildRootObject(_vatPowers, { chain }, baggage) {
  const { mint, issuer, brand } = prepareIssuerKit(baggage, 'Token');
  const purses = provideDurableMapStore(baggage, 'purses');
  const claimants = provideDurableSetStore(baggage, 'claimants');

  const purseOf = address => {
    (typeof address === 'string' && ADDRESS.test(address)) || Fail`that is not an address`;
    if (!purses.has(address)) purses.init(address, issuer.makeEmptyPurse());
    return purses.get(address);
  };
  const balanceOf = address =>
    purses.has(address) ? purses.get(address).getCurrentAmount().value : 0n;

  const token = Far('Token', {
    /** Gives each sender one grant, and returns the sender's balance. */
    claim({ sender }) {
      !claimants.has(sender) || Fail`each address can claim only once`;
      claimants.add(sender);
      purseOf(sender).deposit(mint.mintPayment(AmountMath.make(brand, GRANT)));
      return balanceOf(sender);
    },
    /** Takes a number or a decimal string, and returns the sender's balance. */
    transfer({ sender }, to, amount) {
      /^[0-9]{1,30}$/.test(`${amount}`) || Fail`the amount must be a whole number`;
      BigInt(amount) <= balanceOf(sender) || Fail`the sender's balance is too low`;
      // Found first, so that a bad address cannot strand a withdrawn payment.
      const destination = purseOf(to);
      destination.deposit(purseOf(sender).withdraw(AmountMath.make(brand, BigInt(amount))));
      return balanceOf(sender);
    },
    balance: ({ sender }, address = sender) => balanceOf(address),
  });

  void E(chain).publish(token);
  return Far('root', {});
}
