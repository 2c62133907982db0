// node agoric-config.js FILE chain|kernel: prints one of Agoric's configs as { config, coreEvals },
// or else { error }. Every source has its path, and the core proposals have become bundles and
// code. A kernel has no host to evaluate that code, so its bootstrap vat is given it.
import '@endo/init';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { extractCoreProposalBundles } from '@agoric/deploy-script-support/src/extract-proposal.js';

/** @typedef {{ sourceSpec?: string, bundleSpec?: string, parameters?: object }} Entry */
/**
 * @typedef {object} Config
 * @property {string} bootstrap
 * @property {Record<string, Entry>} vats
 * @property {Record<string, Entry>} bundles
 * @property {unknown} [coreProposals]
 */

/** The least that gives a chain smart wallets: they need the pool, and that needs a committee. */
const WALLET_PROPOSALS = [
  '@agoric/builders/scripts/vats/init-core.js',
  {
    module: '@agoric/builders/scripts/inter-protocol/init-core.js',
    entrypoint: 'committeeProposalBuilder',
  },
];

const [file, target] = process.argv.slice(2);
const directory = path.dirname(file);
const ours = createRequire(import.meta.url);

/** A file beside the config, or one in its project's packages, or one in ours. */
const locate = (/** @type {string} */ specifier) => {
  const beside = path.resolve(directory, specifier);
  return fs.existsSync(beside)
    ? beside
    : ours.resolve(specifier, { paths: [directory, import.meta.dirname] });
};

/** The same wherever the packages lie, since it is part of the genesis. */
const nameOf = (/** @type {string} */ source) =>
  source.includes('/node_modules/')
    ? source.replace(/.*\/node_modules\//, '')
    : path.relative(directory, source);

/** Adds each source that the proposals need once, under the name that it has if it has one. */
const codeOf = async (/** @type {unknown} */ proposals, /** @type {Config} */ { bundles }) => {
  /** @param {{ bundleName?: string }} handle @param {string} sourceSpec */
  const handleToBundleSpec = async (handle, sourceSpec) => {
    const known = Object.keys(bundles).find(name => bundles[name].sourceSpec === sourceSpec);
    handle.bundleName = known ?? nameOf(sourceSpec);
    bundles[handle.bundleName] = { sourceSpec };
    return harden([handle.bundleName, {}]);
  };
  const { codeSteps } = await extractCoreProposalBundles(proposals, directory, {
    handleToBundleSpec,
  });
  return codeSteps;
};

const convert = async () => {
  /** @type {Config} */
  const { coreProposals, ...config } = { bundles: {}, ...JSON.parse(fs.readFileSync(0, 'utf8')) };
  for (const entry of [...Object.values(config.vats), ...Object.values(config.bundles)]) {
    entry.sourceSpec &&= locate(entry.sourceSpec);
  }
  if (target === 'chain') {
    config.bundles.bridge = { sourceSpec: ours.resolve('./bridge-vat.js') };
    return { config, coreEvals: await codeOf(coreProposals ?? WALLET_PROPOSALS, config) };
  }
  const bootstrap = config.vats[config.bootstrap];
  const coreProposalCodeSteps = coreProposals && (await codeOf(coreProposals, config));
  bootstrap.parameters = { argv: {}, coreProposalCodeSteps, ...bootstrap.parameters };
  return { config, coreEvals: [] };
};

// What a proposal's builder prints must not mix with the answer.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = () => true;
print(JSON.stringify(await convert().catch(({ message }) => ({ error: message.split('\n')[0] }))));
