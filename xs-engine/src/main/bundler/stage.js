// The file system as Endo is shown it, in which every source has a project and the built-in packages.
import fs from 'node:fs';
import path from 'node:path';
import url from 'node:url';
import { isRelative } from './imports.js';
import { SourceError } from './syntax.js';

/** @typedef {import('./imports.js').Import} Import */
/** @typedef {import('./imports.js').Load} Load */
/** @typedef {ReturnType<typeof makeStage>} Stage */

export const home = path.dirname(url.fileURLToPath(import.meta.url));

const BUILT_IN = Object.keys(
  JSON.parse(fs.readFileSync(path.join(home, 'package.json'), 'utf8')).dependencies,
);

/** Where a source with no project seems to lie, so that nothing around it reaches its bundle. */
const NOWHERE = path.join(home, 'contract');

/** The last place where a package is sought, and so where the built-in ones seem to lie. */
export const OUTERMOST = '/node_modules';

const DEFAULT_NAME = 'vatchain-contract';

/** @param {string} file @param {string} directory */
export const isWithin = (file, directory) =>
  path.relative(directory, file).split(path.sep)[0] !== '..';

/** @param {string} file @param {(directory: string) => unknown} test */
export const directoryAbove = (file, test) => {
  let directory = path.dirname(file);
  while (!test(directory) && directory !== path.sep) directory = path.dirname(directory);
  return directory;
};

/** @param {string} specifier */
const packageOf = specifier => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');

/** @param {Map<string, Import[]>} imports */
const packagesIn = imports =>
  [...imports.values()]
    .flat()
    .filter(({ specifier }) => !isRelative(specifier) && !specifier.startsWith('#'))
    .map(({ specifier }) => packageOf(specifier));

/**
 * Endo finds only the packages that a manifest lists, where Node finds any that is installed.
 *
 * @param {Record<string, any>} manifest
 * @param {string[]} packages
 */
const listing = (manifest, packages) => {
  const added = packages.filter(name => name !== manifest.name).map(name => [name, '*']);
  const dependencies = { ...Object.fromEntries(added), ...manifest.dependencies };
  return Buffer.from(JSON.stringify({ name: DEFAULT_NAME, ...manifest, dependencies }));
};

/** @param {string} entry @param {Map<string, Import[]>} imports @param {Load} load */
const inItsProject = (entry, imports, load) => {
  const root = directoryAbove(entry, directory => load(path.join(directory, 'package.json')));
  const manifest = path.join(root, 'package.json');
  const stray = [...imports.keys()].find(file => !isWithin(file, root));
  if (stray) throw new SourceError(`${entry}: imports ${stray}, which is outside its npm project`);

  /** @type {Load} */
  const show = file =>
    file === manifest ? listing(JSON.parse(`${load(file)}`), packagesIn(imports)) : load(file);
  return { root, shownRoot: root, show };
};

/** @param {string} entry @param {Map<string, Import[]>} imports @param {Load} load */
const alone = (entry, imports, load) => {
  const files = [...imports.keys()];
  const root = directoryAbove(entry, directory => files.every(file => isWithin(file, directory)));
  const packages = packagesIn(imports).filter(name => BUILT_IN.includes(name));

  /** @type {Load} */
  const show = file => {
    // An optional package that ours lack must not be found above the cache.
    if (!isWithin(file, NOWHERE)) return isWithin(file, home) ? load(file) : undefined;
    const name = path.relative(NOWHERE, file);
    if (name === 'package.json') return listing({ type: 'module' }, packages);
    const isHidden = /(^|\/)(node_modules\/|package\.json$)/.test(name);
    return isHidden ? undefined : load(path.join(root, name));
  };
  return { root, shownRoot: NOWHERE, show };
};

/** @param {string} directory */
const realDirectory = directory => {
  const name = path.relative(OUTERMOST, directory);
  if (BUILT_IN.includes(name)) return path.join(home, 'node_modules', name);
  return fs.existsSync(directory) ? fs.realpathSync(directory) : directory;
};

/**
 * @param {string} entry
 * @param {boolean} inProject
 * @param {Map<string, Import[]>} imports of each of the author's files
 * @param {Load} load
 */
export const makeStage = (entry, inProject, imports, load) => {
  const { root, shownRoot, show } = (inProject ? inItsProject : alone)(entry, imports, load);
  return {
    entry: path.join(shownRoot, path.relative(root, entry)),
    show,
    realDirectory,
    /** @param {string} specifier */
    hasPackageOf(specifier) {
      const name = packageOf(specifier);
      const hasIt = (/** @type {string} */ directory) =>
        fs.existsSync(path.join(directory, 'node_modules', name));
      return BUILT_IN.includes(name) || (inProject && hasIt(directoryAbove(entry, hasIt)));
    },
    withRealPaths: (/** @type {string} */ text) => text.replaceAll(shownRoot, root),
  };
};
