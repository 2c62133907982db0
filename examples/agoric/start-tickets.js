/* global E, ticketsBundleId */

/** A core eval is a script, and its last value is called with the powers in its permit. */
const startTickets = async ({ consume: { zoe, startUpgradable }, brand, issuer, instance }) => {
  const price = harden({ brand: await brand.consume.IST, value: 250_000n });
  const started = await E(startUpgradable)({
    label: 'tickets',
    installation: await E(zoe).installBundleID(ticketsBundleId),
    issuerKeywordRecord: { Price: await issuer.consume.IST },
    terms: { price },
  });

  // These go to agoricNames, where wallets and clients find them.
  const { brands, issuers } = await E(zoe).getTerms(started.instance);
  brand.produce.Ticket.resolve(brands.Ticket);
  issuer.produce.Ticket.resolve(issuers.Ticket);
  instance.produce.tickets.resolve(started.instance);
};

// The script's value.
startTickets;
