// What users do with the contract of examples/agoric, written once for both chains.

/**
 * @typedef {{ owner: string, spendAction?: string }} Action With no spendAction, it makes a wallet.
 * @typedef {object} TicketChain
 * @property {(actions: Action[]) => Promise<void>} run gives them all, and waits until all is quiet
 * @property {() => Promise<Record<string, string>>} published each path's last compared value
 * @property {(address: string) => Promise<bigint>} ist
 * @property {() => number} cpuMillis
 */

const PRICE = 250_000n;
export const WALLETS = 20;
const WARMING_OFFERS_EACH = 1;
const TIMED_OFFERS_EACH = 5;

/**
 * A purse's new balance comes before an offer's last status here, and after it on Agoric. The
 * wallet's `current` has the balances too.
 *
 * @param {string} value
 */
export const isCompared = value => !value.includes('\\"updated\\":\\"balance\\"');

/** @param {TicketChain} chain @param {string[]} owners */
export const runScenario = async (chain, owners) => {
  const names = await chain.published();
  /** @param {string} kind @param {string} name */
  const boardId = (kind, name) => {
    const { body, slots } = JSON.parse(names[`published.agoricNames.${kind}`]);
    return slots[parseInt(Object.fromEntries(JSON.parse(body.slice(1)))[name].slice(1), 10)];
  };
  const slots = [
    boardId('instance', 'tickets'),
    boardId('brand', 'IST'),
    boardId('brand', 'Ticket'),
  ];

  let offers = 0;
  /** @param {string} owner */
  const buy = (owner, count = 1n, price = count * PRICE) => {
    offers += 1;
    const offer = {
      id: `offer-${offers}`,
      invitationSpec: {
        source: 'contract',
        instance: '$0.Alleged: InstanceHandle',
        publicInvitationMaker: 'makeBuyInvitation',
      },
      proposal: {
        give: { Price: { brand: '$1.Alleged: IST brand', value: `+${price}` } },
        want: { Tickets: { brand: '$2.Alleged: Ticket brand', value: `+${count}` } },
      },
    };
    const body = `#${JSON.stringify({ method: 'executeOffer', offer })}`;
    return { owner, spendAction: JSON.stringify({ body, slots }) };
  };
  const buyAll = (/** @type {number} */ each) =>
    chain.run(Array.from({ length: each }).flatMap(() => owners.map(owner => buy(owner))));
  const balances = () => Promise.all(owners.map(async owner => `${await chain.ist(owner)}`));

  // Two trades, one that the contract refuses, one that the bank does, and a new account's first.
  const [first, second, ...others] = owners;
  const statuses = [];
  await chain.run([{ owner: first }]);
  for (const action of [
    buy(first),
    buy(first, 2n),
    buy(first, 4n),
    buy(first, 1n, 10n ** 15n),
    buy(second),
  ]) {
    await chain.run([action]);
    statuses.push((await chain.published())[`published.wallet.${action.owner}`]);
  }
  const checked = { statuses, balances: await balances(), published: await chain.published() };

  await chain.run(others.map(owner => ({ owner })));
  await buyAll(WARMING_OFFERS_EACH);
  const [began, cpuBefore] = [performance.now(), chain.cpuMillis()];
  await buyAll(TIMED_OFFERS_EACH);
  const count = TIMED_OFFERS_EACH * owners.length;
  const perSecond = (1000 * count) / (performance.now() - began);
  const cpuMillisEach = (chain.cpuMillis() - cpuBefore) / count;
  return { checked: { ...checked, finalBalances: await balances() }, perSecond, cpuMillisEach };
};
