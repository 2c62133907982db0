// Reads a JSON array of { file, inProject } from stdin. Writes one with, for each, its
// inputs and either a bundle or an error. The inputs are the files that were looked for, relative
// to the source, each with its SHA-256 or "absent": the outcome holds for as long as they stay so.
// A bundle comes with each module's file and script, for the engine to compile.
import '@endo/init';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import url from 'node:url';
import bundleSource from '@endo/bundle-source';
import { readArchive } from './archive.js';
import { isRelative, scan } from './imports.js';
import { SourceError, stripTypes } from './syntax.js';

/** @typedef {import('./imports.js').Load} Load */
/** @typedef {{ file: string, inProject: boolean }} Source */

const home = path.dirname(url.fileURLToPath(import.meta.url));

/** Where a source with no project of its own seems to lie, so that it finds our packages. */
const stage = path.join(home, 'contract');

/** @param {string} file @param {string} directory */
const isWithin = (file, directory) => path.relative(directory, file).split(path.sep)[0] !== '..';

/** @param {string[]} files */
const commonDirectory = files => {
  let directory = path.dirname(files[0]);
  while (!files.every(file => isWithin(file, directory))) directory = path.dirname(directory);
  return directory;
};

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

/**
 * Makes the file system that Endo reads, in which `stage` shows `root`, if there is one.
 *
 * @param {Load} load
 * @param {string | undefined} root
 */
const makePowers = (load, root) => {
  /** @param {string} location */
  const maybeRead = async location => {
    const file = url.fileURLToPath(location);
    if (!root) return load(file);
    // An optional package that ours lack must not be found above the cache.
    if (!isWithin(file, stage)) return isWithin(file, home) ? load(file) : undefined;
    const name = path.relative(stage, file);
    if (name.split(path.sep).includes('node_modules')) return undefined;
    if (path.basename(name) !== 'package.json') return load(path.join(root, name));
    return name === 'package.json' ? load(path.join(home, name)) : undefined;
  };

  /** @param {string} location */
  const read = async location => {
    const bytes = await maybeRead(location);
    if (!bytes) throw Error(`cannot find ${location}`);
    return bytes;
  };

  return { read, maybeRead };
};

/** @param {Source} source @param {Load} load */
const bundleOne = async ({ file, inProject }, load) => {
  const imports = scan(file, load);
  const root = inProject ? undefined : commonDirectory([...imports.keys()]);
  const entry = root ? path.join(stage, path.relative(root, file)) : file;
  let bundle;
  try {
    bundle = await bundleSource(entry, { format: 'endoZipBase64' }, makePowers(load, root));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const missing = [...imports.values()]
      .flat()
      .find(({ specifier }) => !isRelative(specifier) && message.includes(`"${specifier}"`));
    if (!missing) throw new SourceError(`${file}: ${message.replaceAll(stage, root ?? stage)}`);
    const remedy = inProject
      ? 'install it, and list it under "dependencies" in package.json'
      : 'to use other packages, put the source in an npm project that installs them';
    throw new SourceError(`${missing.place}: cannot find "${missing.specifier}"; ${remedy}`);
  }
  const archive = readArchive(bundle.endoZipBase64, file);
  archive.checkImports(imports);
  return { bundle, scripts: archive.scripts };
};

const outcomes = [];
for (const source of /** @type {Source[]} */ (await json(process.stdin))) {
  const { inputs, load } = makeLoader(source.file);
  try {
    outcomes.push({ ...(await bundleOne(source, withoutTypes(load))), inputs });
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    outcomes.push({ error: error.message, inputs });
  }
}
process.stdout.write(JSON.stringify(outcomes));
