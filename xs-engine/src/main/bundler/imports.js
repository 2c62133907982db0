// Follows a source's relative imports. Endo would find the same mistakes, but not say where.
import path from 'node:path';
import { parseModule, placeOf, SourceError, walk } from './syntax.js';

/** @typedef {import('./syntax.js').Node} Node */
/** @typedef {{ name: string, place: string }} ImportedName */
/**
 * @typedef {object} Import
 * @property {string} specifier
 * @property {string} place
 * @property {ImportedName[]} names
 * @property {boolean} optional a `require`, which fails only if it is reached
 */
/** @typedef {(file: string) => Buffer | undefined} Load */

/** What Endo tries adding to a relative specifier. */
const SUFFIXES = ['', '.js', '.json', '/index.js', '/index.json'];

/** @param {string} specifier */
export const isRelative = specifier => /^\.\.?(\/|$)/.test(specifier);

/** @param {string} file @param {Node[]} specifiers */
const namesIn = (file, specifiers = []) =>
  specifiers
    .filter(one => !one.type.includes('Namespace'))
    .map(one => ({
      name: one.type === 'ImportDefaultSpecifier' ? 'default' : (one.imported ?? one.local).name,
      place: placeOf(file, one),
    }));

/**
 * Endo would leave this until the vat starts.
 *
 * @param {string} file
 * @param {Load} load
 */
const checkJson = (file, load) => {
  try {
    JSON.parse(new TextDecoder().decode(load(file)));
  } catch (error) {
    throw new SourceError(`${file}: ${/** @type {Error} */ (error).message}`);
  }
};

/**
 * @param {string} file
 * @param {Load} load
 * @returns {Import[]}
 */
const importsOf = (file, load) => {
  if (file.endsWith('.json')) checkJson(file, load);
  if (!/\.[cm]?[jt]s$/.test(file)) return [];
  const program = parseModule(file, `${load(file) ?? ''}`);
  return [...walk(program)].flatMap(({ node }) => {
    const optional = program.sourceType === 'script' && node.callee?.name === 'require';
    const literal = optional ? node.arguments[0] : node.source;
    if (literal?.type !== 'StringLiteral') return [];
    const names = namesIn(file, node.specifiers);
    return [{ specifier: literal.value, place: placeOf(file, literal), names, optional }];
  });
};

/**
 * Returns the files that `entry` reaches by relative imports, each with all its imports.
 *
 * @param {string} entry
 * @param {Load} load
 */
export const scan = (entry, load) => {
  const files = new Map([[entry, importsOf(entry, load)]]);
  for (const [file, imports] of files) {
    for (const { specifier, place, optional } of imports) {
      if (specifier.startsWith('node:') && !optional) {
        throw new SourceError(
          `${place}: a vat cannot import "${specifier}", which is part of Node`,
        );
      }
      if (!isRelative(specifier)) continue;
      const target = path.resolve(path.dirname(file), specifier);
      const found = SUFFIXES.map(suffix => target + suffix).find(file => load(file));
      if (!found && optional) continue;
      if (!found) {
        const typed = specifier.replace(/js$/, 'ts');
        const hint = load(path.resolve(path.dirname(file), typed)) ? `; import "${typed}"` : '';
        throw new SourceError(`${place}: cannot find "${specifier}"${hint}`);
      }
      if (!files.has(found)) files.set(found, importsOf(found, load));
    }
  }
  return files;
};
