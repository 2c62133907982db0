// Reads a JSON array of { file, inProject } from stdin. Writes one with, for each, either { error }
// or { bundle, inputs }. The inputs are the files that were looked for, relative to the source,
// each with its SHA-256 or "absent": the bundle is good for as long as they stay so.
import '@endo/init';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import url from 'node:url';
import bundleSource from '@endo/bundle-source';
import { scan, SourceError } from './imports.js';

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
 * Makes the file system that Endo reads, in which `stage` shows `root`, if there is one.
 *
 * @param {string} entry
 * @param {string | undefined} root
 */
const makePowers = (entry, root) => {
  /** @type {Record<string, string>} */
  const inputs = {};

  /** @param {string} file */
  const load = file => {
    const isFile = fs.existsSync(file) && fs.statSync(file).isFile();
    const bytes = isFile ? fs.readFileSync(file) : undefined;
    if (!isWithin(file, home)) {
      inputs[path.relative(path.dirname(entry), file)] = bytes
        ? crypto.createHash('sha256').update(bytes).digest('hex')
        : 'absent';
    }
    return bytes;
  };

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

  return { inputs, powers: { read, maybeRead } };
};

/** @param {{ file: string, inProject: boolean }} source */
const bundleOne = async ({ file, inProject }) => {
  const { files, packageImports } = scan(file);
  const root = inProject ? undefined : commonDirectory(files);
  const { inputs, powers } = makePowers(file, root);
  try {
    const entry = root ? path.join(stage, path.relative(root, file)) : file;
    return { bundle: await bundleSource(entry, { format: 'endoZipBase64' }, powers), inputs };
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
for (const source of /** @type {{ file: string, inProject: boolean }[]} */ (
  await json(process.stdin)
)) {
  try {
    outcomes.push(await bundleOne(source));
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    outcomes.push({ error: error.message });
  }
}
process.stdout.write(JSON.stringify(outcomes));
