// Writes the scripts that boot a heap, in the order of their names: lockdown, then the supervisor.
//
// Each bundle holds its modules as string literals. Bytecode lives for as long as any function in
// it, so the literals go into a script of their own. It hands on copies of them, since a literal
// points into that bytecode and would keep all of it.
import fs from 'node:fs';

const BUNDLES = [
  'node_modules/@agoric/xsnap-lockdown/dist/lockdown.bundle',
  'node_modules/@agoric/swingset-xsnap-supervisor/dist/supervisor.bundle',
];
const MODULE_LITERAL = /(?<=^\[)"\(\{imports:(?:[^"\\]|\\.)*"/gm;

for (const [index, bundle] of BUNDLES.entries()) {
  /** @type {string[]} */
  const literals = [];
  /** @type {{ source: string }} */
  const { source } = JSON.parse(fs.readFileSync(bundle, 'utf8'));
  const loader = source.replace(MODULE_LITERAL, text => `modules[${literals.push(text) - 1}]`);
  const copies = `JSON.parse(JSON.stringify([${literals}]))`;
  fs.writeFileSync(`boot-${index}-a.js`, `globalThis.modules = ${copies}; 0`);
  fs.writeFileSync(`boot-${index}-b.js`, `(${loader}\n)(); delete globalThis.modules`);
}
