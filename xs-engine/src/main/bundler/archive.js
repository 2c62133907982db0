// Reads a bundle back, for the mistakes that would otherwise show only when a vat starts.
import path from 'node:path';
import url from 'node:url';
import { ZipReader } from '@endo/zip';
import { isRelative } from './imports.js';
import { SourceError } from './syntax.js';

/**
 * An entry of the compartment map: a file of the archive, or another name for a module.
 *
 * @typedef {{ location?: string, parser?: string, compartment?: string, module?: string }} Entry
 */

/** The field that holds the script, in each kind of module that has one. */
const SCRIPT_FIELDS = new Map([
  ['pre-mjs-json', '__syncModuleProgram__'],
  ['pre-cjs-json', 'source'],
]);

/** @param {string} specifier @param {string} importer */
const resolve = (specifier, importer) =>
  isRelative(specifier) ? `./${path.posix.join(importer, '..', specifier)}` : specifier;

/** @param {string} base64 @param {string} entryFile */
export const readArchive = (base64, entryFile) => {
  const zip = new ZipReader(Buffer.from(base64, 'base64'));
  const readJson = (/** @type {string} */ name) => JSON.parse(`${Buffer.from(zip.read(name))}`);
  /**
   * @type {{
   *   entry: { compartment: string, module: string },
   *   compartments: Record<string, { name: string, modules: Record<string, Entry> }>,
   * }}
   */
  const { entry, compartments } = readJson('compartment-map.json');
  const depth = entry.module.split('/').length - 2;
  const root = new URL(`./${'../'.repeat(depth)}`, url.pathToFileURL(entryFile));

  const modules = Object.entries(compartments).flatMap(([compartment, { name, modules }]) =>
    Object.entries(modules).flatMap(([specifier, { location, parser = '' }]) => {
      const field = SCRIPT_FIELDS.get(parser);
      if (!field) return [];
      /** @type {string} */
      const script = readJson(`${compartment}/${location}`)[field];
      const file =
        compartment === entry.compartment
          ? url.fileURLToPath(new URL(specifier, root))
          : `${name}/${location}`;
      return [{ specifier, file, script }];
    }),
  );

  /**
   * Only running a CommonJS module tells what it exports, so it may export anything.
   *
   * @param {string} compartment
   * @param {string} specifier
   * @param {string} name
   * @param {Set<Entry>} seen
   * @returns {boolean}
   */
  const mayExport = (compartment, specifier, name, seen = new Set()) => {
    const found = compartments[compartment]?.modules[specifier] ?? {};
    if (seen.has(found)) return false;
    seen.add(found);
    if (found.module) return mayExport(found.compartment ?? compartment, found.module, name, seen);
    if (found.parser === 'json') return name === 'default';
    if (found.parser !== 'pre-mjs-json') return true;
    /** @type {Record<string, string[]>} */
    const { exports, reexports } = readJson(`${compartment}/${found.location}`);
    return (
      exports.includes(name) ||
      (name !== 'default' &&
        reexports.some(other => mayExport(compartment, resolve(other, specifier), name, seen)))
    );
  };

  return {
    scripts: modules.map(({ file, script }) => ({ file, script })),

    /** @param {Map<string, import('./imports.js').Import[]>} importsByFile */
    checkImports(importsByFile) {
      for (const importer of modules) {
        for (const { specifier, names } of importsByFile.get(importer.file) ?? []) {
          const target = resolve(specifier, importer.specifier);
          const missing = names.find(({ name }) => !mayExport(entry.compartment, target, name));
          if (missing) {
            throw new SourceError(
              `${missing.place}: "${specifier}" has no export named "${missing.name}"`,
            );
          }
        }
      }
    },
  };
};
