// Follows a source's relative imports. Endo would find the same mistakes, but not say where.
import path from 'node:path';
import { parse } from '@babel/parser';

/** A mistake in a source. Its message starts with the file and line. */
export class SourceError extends Error {}

/** @typedef {{ specifier: string, place: string }} Import */
/** @typedef {Import & { name: string }} ImportedName */

/** What Endo tries adding to a relative specifier. */
const SUFFIXES = ['', '.js', '.json', '/index.js', '/index.json'];

/** @typedef {(file: string) => Buffer | undefined} Load */

/** @param {string} file @param {string} source */
const parseModule = (file, source) => {
  try {
    const options = { createParenthesizedExpressions: true, attachComment: false };
    return parse(source, { sourceType: 'unambiguous', ...options }).program;
  } catch (error) {
    const { loc, message } = /** @type {Error & { loc?: { line: number } }} */ (error);
    throw new SourceError(`${file}:${loc?.line ?? 1}: ${message.replace(/ \(\d+:\d+\)$/, '')}`);
  }
};

/** @typedef {ReturnType<typeof parseModule>} Program */

/**
 * @param {string} file
 * @param {Program | undefined} program
 * @returns {Import[]}
 */
const importsOf = (file, program) =>
  (program?.body ?? []).flatMap(node =>
    'source' in node && node.source
      ? [{ specifier: node.source.value, place: `${file}:${node.source.loc?.start.line}` }]
      : [],
  );

/**
 * @param {Map<string, Program>} programs
 * @returns {ImportedName[]}
 */
export const importedNames = programs =>
  [...programs].flatMap(([file, { body }]) =>
    body.flatMap(node =>
      node.type === 'ImportDeclaration'
        ? node.specifiers.map(one => ({
            specifier: node.source.value,
            name: 'imported' in one && 'name' in one.imported ? one.imported.name : 'default',
            place: `${file}:${one.loc?.start.line}`,
          }))
        : [],
    ),
  );

/**
 * Returns the files that `entry` reaches by relative imports, the syntax of those that are
 * JavaScript, and their imports of packages.
 *
 * @param {string} entry
 * @param {Load} load
 */
export const scan = (entry, load) => {
  const files = new Set([entry]);
  /** @type {Map<string, Program>} */
  const programs = new Map();
  /** @type {Import[]} */
  const packageImports = [];
  for (const file of files) {
    if (/\.m?js$/.test(file)) programs.set(file, parseModule(file, `${load(file) ?? ''}`));
    for (const { specifier, place } of importsOf(file, programs.get(file))) {
      if (specifier.startsWith('node:')) {
        throw new SourceError(
          `${place}: a vat cannot import "${specifier}", which is part of Node`,
        );
      }
      if (!/^\.\.?(\/|$)/.test(specifier)) {
        packageImports.push({ specifier, place });
        continue;
      }
      const target = path.resolve(path.dirname(file), specifier);
      const found = SUFFIXES.map(suffix => target + suffix).find(file => load(file));
      if (!found) throw new SourceError(`${place}: cannot find "${specifier}"`);
      files.add(found);
    }
  }
  return { files: [...files], programs, packageImports };
};
