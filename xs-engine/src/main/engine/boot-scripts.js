// Writes the scripts that boot a heap into the directory of a worker version, and prints their
// paths in order: lockdown, any scripts of that version's own, and the supervisor.
//
// Each bundle holds its modules as string literals. Bytecode lives for as long as any function in
// it, so the literals go into a script of their own. It hands on copies of them, since a literal
// points into that bytecode and would keep all of it.
import fs from 'node:fs';

const MODULE_LITERAL = /(?<=^\[)"\(\{imports:(?:[^"\\]|\\.)*"/gm;

const version = process.argv[2];

/** @param {string} bundle */
const scriptsOf = bundle => {
  /** @type {string[]} */
  const literals = [];
  /** @type {{ source: string }} */
  const { source } = JSON.parse(fs.readFileSync(`node_modules/@agoric/${bundle}`, 'utf8'));
  const loader = source.replace(MODULE_LITERAL, text => `modules[${literals.push(text) - 1}]`);
  return [
    `globalThis.modules = JSON.parse(JSON.stringify([${literals}])); 0`,
    `(${loader}\n)(); delete globalThis.modules`,
  ];
};

const own = `src/${version}`;
const scripts = [
  ...scriptsOf('xsnap-lockdown/dist/lockdown.bundle'),
  ...(fs.existsSync(own) ? fs.readdirSync(own).sort() : [])
    .filter(name => name.endsWith('.js'))
    .map(name => fs.readFileSync(`${own}/${name}`, 'utf8')),
  ...scriptsOf('swingset-xsnap-supervisor/dist/supervisor.bundle'),
];

for (const [index, script] of scripts.entries()) {
  fs.writeFileSync(`${version}/boot-${index}.js`, script);
  process.stdout.write(`${version}/boot-${index}.js\n`);
}
