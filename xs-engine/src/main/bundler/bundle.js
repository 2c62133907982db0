// Reads a JSON array of { file, inProject, traced } from stdin. Writes one with, for each, its
// inputs and either a bundle or an error. The inputs are the files that were looked for, relative
// to the source, each with its SHA-256 or "absent": the outcome holds for as long as they stay so.
// A traced bundle comes with the names that its modules import, and where.
import '@endo/init';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import url from 'node:url';
import bundleSource from '@endo/bundle-source';
import { importedNames, scan, SourceError } from './imports.js';
import { traceModule } from './trace.js';

/** @typedef {import('./imports.js').Load} Load */
/** @typedef {{ file: string, inProject: boolean, traced: boolean }} Source */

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
 * Shows the author's modules rewritten by trace.js, and its runtime beside the entry. Files are
 * named relative to the entry, so that the bundle does not depend on where it lies.
 *
 * @param {string} entry
 * @param {Map<string, import('./imports.js').Program>} programs
 * @param {Load} load
 * @returns {Load}
 */
const withTracing = (entry, programs, load) => {
  const runtime = path.join(path.dirname(entry), 'vatd-trace.mjs');
  return file => {
    if (file === runtime) return load(path.join(home, 'trace-runtime.js'));
    const program = programs.get(file);
    if (program?.sourceType !== 'module') return load(file);
    const tree = /** @type {import('./trace.js').Node} */ (program);
    const name = path.relative(path.dirname(entry), file);
    const specifier = path.relative(path.dirname(file), runtime).replace(/^(?!\.\.\/)/, './');
    return Buffer.from(traceModule(`${load(file)}`, tree, name, specifier));
  };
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
const bundleOne = async ({ file, inProject, traced }, load) => {
  const { files, programs, packageImports } = scan(file, load);
  const root = inProject ? undefined : commonDirectory(files);
  const powers = makePowers(traced ? withTracing(file, programs, load) : load, root);
  try {
    const entry = root ? path.join(stage, path.relative(root, file)) : file;
    const bundle = await bundleSource(entry, { format: 'endoZipBase64' }, powers);
    return { bundle, names: traced ? importedNames(programs) : [] };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const missing = packageImports.find(({ specifier }) => message.includes(`"${specifier}"`));
    if (!missing) throw new SourceError(`${file}: ${message.replaceAll(stage, root ?? stage)}`);
    const remedy = inProject
      ? 'install it, and list it under "dependencies" in package.json'
      : 'to use other packages, put the source in an npm project that installs them';
    throw new SourceError(`${missing.place}: cannot find "${missing.specifier}"; ${remedy}`);
  }
};

const outcomes = [];
for (const source of /** @type {Source[]} */ (await json(process.stdin))) {
  const { inputs, load } = makeLoader(source.file);
  try {
    outcomes.push({ ...(await bundleOne(source, load)), inputs });
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    outcomes.push({ error: error.message, inputs });
  }
}
process.stdout.write(JSON.stringify(outcomes));
