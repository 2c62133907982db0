// Writes the scripts that boot a heap into the directory of a worker version, and prints their
// paths in order: Agoric's lockdown and supervisor, among any scripts of that version's own.
//
// Each bundle holds its modules as string literals. Bytecode lives for as long as any function in
// it, so the literals go into a script of their own. It hands on copies of them, since a literal
// points into that bytecode and would keep all of it.
import fs from 'node:fs';

const MODULE_LITERAL = /(?<=^\[)"\(\{imports:(?:[^"\\]|\\.)*"/gm;

const version = process.argv[2];
const isOldest = version === 'xsnap-1';

/**
 * What xsnap-2 changes in the text of the supervisor's modules. They would name a file without its
 * package's scope, tell the author's from no other, leave a CommonJS module with no name, and not
 * know which objects the engine has found to be passable.
 *
 * @type {[RegExp, string][]}
 */
const MODULE_EDITS = [
  [
    /(?<=computeSourceLocation = )undefined(?=,\\n[^,]+,\\n +Compartment: CompartmentParseOption)/g,
    '(...at) => nameSource(compartmentMap, ...at)',
  ],
  [/(?<=functor = compartment\.evaluate\()source(?=\))/g, "source + '//# sourceURL=' + location"],
  [/passStyleMemo\.get\(inner\)/g, '$& ?? knownStyleOf(inner)'],
];

/**
 * What it changes in each bundle's loader, so that `refinements` can wrap what a module exports.
 *
 * @type {[RegExp, string]}
 */
const REFINING = [/(?<=value = )newValue(?=;)/g, 'refinements[name]?.(newValue) ?? newValue'];

/** @param {string} text @param {[RegExp, string]} edit */
const edited = (text, [pattern, replacement]) => {
  if (text.match(pattern)?.length !== 1) throw Error(`${pattern} must match exactly once`);
  return text.replace(pattern, replacement);
};

/** @param {string} bundle @param {[RegExp, string][]} edits */
const scriptsOf = (bundle, edits = []) => {
  /** @type {string[]} */
  const literals = [];
  /** @type {{ source: string }} */
  const { source } = JSON.parse(fs.readFileSync(`node_modules/@agoric/${bundle}`, 'utf8'));
  const loader = source.replace(MODULE_LITERAL, text => `modules[${literals.push(text) - 1}]`);
  return [
    `globalThis.modules = JSON.parse(JSON.stringify([${edits.reduce(edited, `${literals}`)}])); 0`,
    `(${isOldest ? loader : edited(loader, REFINING)}\n)(); delete globalThis.modules`,
  ];
};

/** @param {string[]} names */
const own = (...names) =>
  isOldest ? [] : names.map(name => fs.readFileSync(`src/${version}/${name}.js`, 'utf8'));

const scripts = [
  ...own('quick-promises'),
  ...scriptsOf('xsnap-lockdown/dist/lockdown.bundle'),
  ...own('name-sources', 'report-errors', 'quick-marshal', 'supervisor'),
  ...scriptsOf('swingset-xsnap-supervisor/dist/supervisor.bundle', isOldest ? [] : MODULE_EDITS),
  ...(isOldest ? [] : ['takeOver(); delete globalThis.refinements']),
];

for (const [index, script] of scripts.entries()) {
  fs.writeFileSync(`${version}/boot-${index}.js`, script);
  process.stdout.write(`${version}/boot-${index}.js\n`);
}
