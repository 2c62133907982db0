// Writes the scripts that boot a heap into the directory of a worker version, and prints their
// paths in order: lockdown, any scripts of that version's own, and the supervisor.
//
// Each bundle holds its modules as string literals. Bytecode lives for as long as any function in
// it, so the literals go into a script of their own. It hands on copies of them, since a literal
// points into that bytecode and would keep all of it.
import fs from 'node:fs';

const MODULE_LITERAL = /(?<=^\[)"\(\{imports:(?:[^"\\]|\\.)*"/gm;

const version = process.argv[2];

/**
 * What xsnap-2 changes in the text of the supervisor's modules. They would name a file without its
 * package's scope, tell the author's from no other, and leave a CommonJS module with no name.
 *
 * @type {[RegExp, string][]}
 */
const NAMING = [
  [
    /(?<=computeSourceLocation = )undefined(?=,\\n[^,]+,\\n +Compartment: CompartmentParseOption)/g,
    '(...at) => nameSource(compartmentMap, ...at)',
  ],
  [/(?<=functor = compartment\.evaluate\()source(?=\))/g, "source + '//# sourceURL=' + location"],
];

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
    `(${loader}\n)(); delete globalThis.modules`,
  ];
};

const own = `src/${version}`;
const scripts = [
  ...scriptsOf('xsnap-lockdown/dist/lockdown.bundle'),
  ...(fs.existsSync(own) ? fs.readdirSync(own).sort() : [])
    .filter(name => name.endsWith('.js'))
    .map(name => fs.readFileSync(`${own}/${name}`, 'utf8')),
  ...scriptsOf(
    'swingset-xsnap-supervisor/dist/supervisor.bundle',
    version === 'xsnap-1' ? [] : NAMING,
  ),
];

for (const [index, script] of scripts.entries()) {
  fs.writeFileSync(`${version}/boot-${index}.js`, script);
  process.stdout.write(`${version}/boot-${index}.js\n`);
}
