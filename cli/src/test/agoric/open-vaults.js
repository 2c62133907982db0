/* global E */

/**
 * Does what mainnet's oracles and committee would, whose keys no test has: gives ATOM a price of
 * 12 USD, and votes a debt limit in place of zero.
 */
const openVaults = async ({ consume }) => {
  const lookUp = (kind, name) => E(consume.agoricNames).lookup(kind, name);
  const [feedKits, vaultKit, ATOM, IST] = await Promise.all([
    consume.governedContractKits,
    consume.vaultFactoryKit,
    lookUp('brand', 'ATOM'),
    lookUp('brand', 'IST'),
  ]);

  const feed = [...feedKits.values()].find(({ label }) => label.includes('ATOM'));
  for (const name of ['first', 'second', 'third']) {
    const { oracle } = await E(feed.creatorFacet).initOracle(name);
    await E(oracle).pushPrice({ roundId: 1, unitPrice: 12_000_000n });
  }

  const invitations = await E(consume.economicCommitteeCreatorFacet).getVoterInvitations();
  const members = await Promise.all(
    invitations.map(invitation => E(E(consume.zoe).offer(invitation)).getOfferResult()),
  );
  const now = await E(consume.chainTimerService).getCurrentTimestamp();
  const vote = await E(vaultKit.governorCreatorFacet).voteOnParamChanges(
    await lookUp('installation', 'binaryVoteCounter'),
    now.absValue + 60n,
    {
      paramPath: { key: { collateralBrand: ATOM } },
      changes: { DebtLimit: { brand: IST, value: 1_000_000_000n } },
    },
  );
  const { questionHandle, positions } = await vote.details;
  await Promise.all(
    members.map(({ voter }) => E(voter).castBallotFor(questionHandle, [positions[0]])),
  );
  await vote.outcomeOfUpdate;
};

// The script's value.
openVaults;
