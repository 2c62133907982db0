// node agoric.js DIRECTORY: the scenario on Agoric's kernel, XS and block loop, with no consensus.
// It takes the bundles and accounts from plan.json there, and writes report.json.
import '@endo/init/unsafe-fast.js';
import fs from 'node:fs';
import { makeCosmicSwingsetTestKit } from '@agoric/cosmic-swingset/tools/test-kit.js';
import { initSwingStore } from '@agoric/swing-store';
import { makeCosmos } from './cosmos.js';
import { cpuMillis } from './cpu.js';
import { runScenario } from './scenario.js';

/** Mainnet's 65M computrons a block, at 100 beans each. */
const BLOCK_BEANS = '6500000000';

const directory = process.argv[2];
const { genesis, contract, start, owners } = JSON.parse(fs.readFileSync(`${directory}/plan.json`));
const cosmos = makeCosmos(genesis.accounts);
const block = { blockHeight: 1, blockTime: 1 };
const bundles = Object.fromEntries(genesis.bundles.map(({ name, bundle }) => [name, { bundle }]));

const kit = await makeCosmicSwingsetTestKit(cosmos.handle, {
  bundleDir: null,
  swingStore: initSwingStore(`${directory}/swingstore`),
  fixupConfig: () => ({
    bootstrap: 'bootstrap',
    defaultManagerType: 'xs-worker',
    defaultReapInterval: 1000,
    vats: {
      bootstrap: { bundleName: genesis.vats[0].bundle, creationOptions: { critical: true } },
    },
    bundles: { ...bundles, contract: { bundle: contract } },
  }),
  fixupInitMessage: message => {
    message.params.beans_per_unit.find(({ key }) => key === 'blockComputeLimit').beans =
      BLOCK_BEANS;
    const supplyCoins = [{ denom: 'uist', amount: `${cosmos.supply('uist')}` }];
    return {
      ...message,
      ...block,
      supplyCoins,
      isBootstrap: true,
      vlocalchainPort: 5,
      vtransferPort: 6,
    };
  },
});
await kit.runNextBlock();

const runUntilQuiet = async actions => {
  actions.forEach(action => kit.pushQueueRecord({ ...action, ...block }));
  for (let waiting = 1; waiting > 0;) {
    block.blockHeight += 1;
    block.blockTime += 1;
    await kit.runNextBlock({ ...block });
    const { runQueueLength, acceptanceQueueLength } = kit.controller.getStats();
    waiting = runQueueLength + acceptanceQueueLength + kit.actionQueue.size();
  }
};
await runUntilQuiet(
  [...genesis.agoric.core_evals, start].map(each => ({ type: 'CORE_EVAL', evals: [each] })),
);

/** As Agoric's Cosmos side does, this makes a wallet ahead of its first action. */
const provisioned = new Set();
const actionsFor = ({ owner, spendAction }) => {
  const actions = [];
  if (!provisioned.has(owner)) {
    provisioned.add(owner);
    actions.push({
      type: 'PLEASE_PROVISION',
      nickname: '',
      address: owner,
      powerFlags: ['SMART_WALLET'],
    });
  }
  if (spendAction) actions.push({ type: 'WALLET_SPEND_ACTION', owner, spendAction });
  return actions;
};

const report = await runScenario(
  {
    run: actions => runUntilQuiet(actions.flatMap(actionsFor)),
    published: async () => ({ ...cosmos.published }),
    ist: async address => cosmos.balance(address, 'uist'),
    cpuMillis: () => cpuMillis(process.pid),
  },
  owners,
);
fs.writeFileSync(`${directory}/report.json`, JSON.stringify(report));
await kit.shutdown();
