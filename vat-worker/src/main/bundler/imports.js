// Follows a source's relative imports. Endo would find the same mistakes, but not say where.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from '@babel/parser';

/** A mistake in a source. Its message starts with the file and line. */
export class SourceError extends Error {}

/** @typedef {{ specifier: string, place: string }} Import */

/** What Endo tries adding to a relative specifier. */
const SUFFIXES = ['', '.js', '.json', '/index.js', '/index.json'];

/** @param {string} file */
const parseFile = file => {
  try {
    return parse(fs.readFileSync(file, 'utf8'), { sourceType: 'unambiguous' }).program.body;
  } catch (error) {
    const { loc, message } = /** @type {Error & { loc?: { line: number } }} */ (error);
    throw new SourceError(`${file}:${loc?.line ?? 1}: ${message.replace(/ \(\d+:\d+\)$/, '')}`);
  }
};

/**
 * @param {string} file
 * @returns {Import[]}
 */
const importsOf = file =>
  (/\.m?js$/.test(file) ? parseFile(file) : []).flatMap(node =>
    'source' in node && node.source
      ? [{ specifier: node.source.value, place: `${file}:${node.source.loc?.start.line}` }]
      : [],
  );

/** @param {string} file */
const isFile = file => fs.existsSync(file) && fs.statSync(file).isFile();

/**
 * Returns the files that `entry` reaches by relative imports, and their imports of packages.
 *
 * @param {string} entry
 */
export const scan = entry => {
  const files = new Set([entry]);
  /** @type {Import[]} */
  const packageImports = [];
  for (const file of files) {
    for (const { specifier, place } of importsOf(file)) {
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
      const found = SUFFIXES.map(suffix => target + suffix).find(isFile);
      if (!found) throw new SourceError(`${place}: cannot find "${specifier}"`);
      files.add(found);
    }
  }
  return { files: [...files], packageImports };
};
