// Reads lines of JSON, each a { file, inProject }, until stdin ends. Answers each with a line: its
// inputs and either a bundle or an error. The inputs are the files that were looked for, relative
// to the source, each with its SHA-256 or "absent": the outcome holds for as long as they stay so.
// A bundle comes with each module's file and script, for the engine to compile.
import './detached.js';
import '@endo/init';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { readArchive } from './archive.js';
import { makeBundle } from './endo.js';
import { isRelative, scan } from './imports.js';
import { home, isWithin, makeStage } from './stage.js';
import { SourceError, stripTypes } from './syntax.js';

/** @typedef {import('./imports.js').Load} Load */
/** @typedef {{ file: string, inProject: boolean }} Source */

/**
 * Reads each file once, so that a save in the middle cannot give a mixture of versions.
 *
 * @param {string} entry
 */
const makeLoader = entry => {
  /** @type {Record<string, string>} */
  const inputs = {};
  /** @type {Map<string, Buffer | undefined>} */
  const loaded = new Map();

  /** @type {Load} */
  const load = file => {
    if (loaded.has(file)) return loaded.get(file);
    const isFile = fs.existsSync(file) && fs.statSync(file).isFile();
    const bytes = isFile ? fs.readFileSync(file) : undefined;
    if (!isWithin(file, home)) {
      inputs[path.relative(path.dirname(entry), file)] = bytes
        ? crypto.createHash('sha256').update(bytes).digest('hex')
        : 'absent';
    }
    loaded.set(file, bytes);
    return bytes;
  };
  return { inputs, load };
};

/**
 * Shows TypeScript as JavaScript.
 *
 * @param {Load} load
 * @returns {Load}
 */
const withoutTypes = load => file => {
  const bytes = load(file);
  return bytes && /\.[cm]?ts$/.test(file) ? Buffer.from(stripTypes(file, `${bytes}`)) : bytes;
};

/** @param {Source} source @param {Load} load */
const bundleOne = async ({ file, inProject }, load) => {
  const imports = scan(file, load);
  const stage = makeStage(file, inProject, imports, load);
  let bundle;
  try {
    bundle = await makeBundle(stage);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const missing = [...imports.values()]
      .flat()
      .find(({ specifier }) => !isRelative(specifier) && message.includes(`"${specifier}"`));
    if (!missing) throw new SourceError(`${file}: ${stage.withRealPaths(message)}`);
    const remedy = stage.hasPackageOf(missing.specifier)
      ? 'its package exports no such module'
      : 'install it with npm, in the directory of the source or one above';
    throw new SourceError(`${missing.place}: cannot find "${missing.specifier}"; ${remedy}`);
  }
  const archive = readArchive(bundle.endoZipBase64, file);
  archive.checkImports(imports);
  return { bundle, scripts: archive.scripts };
};

/** @param {Source} source */
const outcomeOf = async source => {
  const { inputs, load } = makeLoader(source.file);
  try {
    return { ...(await bundleOne(source, withoutTypes(load))), inputs };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return { error: error.message, inputs };
  }
};

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await outcomeOf(JSON.parse(line)))}\n`);
}
