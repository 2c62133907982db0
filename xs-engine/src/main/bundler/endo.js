// Makes an endoZipBase64 bundle with Endo's compartment mapper.
import crypto from 'node:crypto';
import path from 'node:path';
import url from 'node:url';
import { makeAndHashArchiveFromMap } from '@endo/compartment-mapper/archive-lite.js';
import { defaultParserForLanguage } from '@endo/compartment-mapper/archive-parsers.js';
import { mapNodeModules } from '@endo/compartment-mapper/node-modules.js';
import { evadeCensorSync } from '@endo/evasive-transform';
import { remembered } from './memo.js';
import { directoryAbove } from './stage.js';
import { hasModuleSyntax } from './syntax.js';
import './zip-growth.js';

/** @typedef {import('./stage.js').Stage} Stage */

/** These have lost their types by the time Endo reads them. */
const TYPESCRIPT = { ts: 'mjs', mts: 'mjs', cts: 'cjs' };

/** @type {import('@endo/compartment-mapper').ParserForLanguage} */
const parserForLanguage = Object.fromEntries(
  Object.entries(defaultParserForLanguage).map(([language, parser]) => [
    language,
    {
      ...parser,
      parse: (bytes, specifier, location, ...rest) =>
        remembered(`${language} ${location} ${Buffer.from(bytes).toString('latin1')}`, () =>
          parser.parse(bytes, specifier, location, ...rest),
        ),
    },
  ]),
);

/** @param {Stage} stage */
const makePowers = ({ show, realDirectory }) => {
  const maybeRead = async (/** @type {string} */ location) => show(url.fileURLToPath(location));
  return {
    maybeRead,
    read: async (/** @type {string} */ location) => {
      const bytes = await maybeRead(location);
      if (!bytes) throw Error(`cannot find ${location}`);
      return bytes;
    },
    canonical: async (/** @type {string} */ location) =>
      /** @type {`file://${string}`} */ (
        url.pathToFileURL(path.join(realDirectory(url.fileURLToPath(location)), '/')).href
      ),
    computeSha512: (/** @type {Uint8Array} */ bytes) =>
      crypto.createHash('sha512').update(bytes).digest('hex'),
  };
};

/**
 * Goes by the extension, the nearest package.json and then the syntax. Endo would take one answer
 * for a whole package, though many hold both kinds of module.
 *
 * @param {Stage} stage
 * @param {string} file
 * @param {string} source
 */
const isModule = ({ show }, file, source) => {
  if (/\.[cm][jt]s$/.test(file)) return /\.m.s$/.test(file);
  const manifestIn = (/** @type {string} */ directory) =>
    show(path.join(directory, 'package.json'));
  const { type } = JSON.parse(`${manifestIn(directoryAbove(file, manifestIn))}`);
  return type === 'module' || remembered(`syntax ${source}`, () => hasModuleSyntax(source));
};

/** @param {Stage} stage */
export const makeBundle = async stage => {
  /**
   * Also keeps SES from refusing a comment or a string for what it contains.
   *
   * @type {import('@endo/compartment-mapper').ModuleTransform}
   */
  const transform = async (bytes, _specifier, location) => {
    const source = new TextDecoder().decode(bytes);
    const asModule = isModule(stage, url.fileURLToPath(location), source);
    const sourceType = asModule ? 'module' : 'script';
    const code = remembered(
      `${sourceType} ${source}`,
      () => evadeCensorSync(source, { sourceType }).code,
    );
    return { bytes: Buffer.from(code), parser: asModule ? 'mjs' : 'cjs' };
  };

  const powers = makePowers(stage);
  const map = await mapNodeModules(powers, url.pathToFileURL(stage.entry).href, {
    languageForExtension: TYPESCRIPT,
  });
  const { bytes, sha512 } = await makeAndHashArchiveFromMap(powers, map, {
    parserForLanguage,
    moduleTransforms: { mjs: transform, cjs: transform },
  });
  return {
    moduleFormat: 'endoZipBase64',
    endoZipBase64: Buffer.from(bytes).toString('base64'),
    endoZipBase64Sha512: sha512,
  };
};
