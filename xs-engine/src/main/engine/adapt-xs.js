// Makes the copy of XS that one worker version is compiled from: node adapt-xs.js xsnap-N
//
// These are all the ways in which XS is changed. Each fails the build if it stops applying.
//
// 1. Patches. Those in patches/ are for every version, and those in patches/xsnap-N follow them.
// 2. Rewrites, of habits that are too widespread to patch. Each states how often XS has it.
// 3. Replacements. A function that src/ defines under the name of one of XS's takes its place, and
//    can call the original as stock_NAME.
// 4. Metered loops. platform.h redefines `while`, `for` and `goto`, so that each turn is charged.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const XS = 'node_modules/@agoric/xsnap/moddable/xs/sources';

/** The heap, the collector and the snapshots in src/ stand in for the first two. */
const LEFT_OUT = ['xsMemory.c', 'xsSnapshot.c', 'xsMarshall.c', 'xsProfile.c', 'xsmc.c'];

const REWRITES = [
  {
    habit: 'prints an int as a long, which CPUs pass differently',
    from: /%ld/g,
    to: '%d',
    count: 36,
  },
  {
    habit: "uses a typed array's element after vat code could have shrunk its buffer",
    from: /\*\)\(data->value\.arrayBuffer\.address \+ offset\)/g,
    to: '*)element_at(data, offset)',
    count: 21,
  },
  {
    habit: 'converts a double straight to 32 bits, which CPUs differ on if it is too large',
    from: /([^f\n]\(tx(?:Integer|Index|Unsigned)\))([a-zA-Z(])/g,
    to: '$1(txS8)$2',
    count: 197,
  },
];

const LOOP_CHECK = `
#if !defined(while) || !defined(for) || !defined(goto)
#error "The loops of this file are not metered."
#endif
`;

const version = process.argv[2];

/** @param {string} file */
const read = file => fs.readFileSync(file, 'latin1');

/** @param {string} directory @param {RegExp} name */
const filesIn = (directory, name) =>
  (fs.existsSync(directory) ? fs.readdirSync(directory).sort() : [])
    .filter(one => name.test(one))
    .map(one => path.join(directory, one));

/** @param {string} directory @param {RegExp} name */
const filesForVersion = (directory, name) => [
  ...filesIn(directory, name),
  ...filesIn(path.join(directory, version), name),
];

/** @param {string} directory */
const readSources = directory =>
  new Map(filesIn(directory, /\.[ch]$/).map(file => [path.basename(file), read(file)]));

/** @param {string} name */
const isCompiled = name => name.endsWith('.c') && !LEFT_OUT.includes(name);

/** @param {Map<string, string>} sources */
const compiledText = sources =>
  [...sources].flatMap(([name, text]) => (isCompiled(name) ? [text] : [])).join('\n');

/** @param {string} text @param {RegExp} pattern */
const matches = (text, pattern) => [...text.matchAll(pattern)];

/** An unchanged file keeps its time, so that make passes over it. */
const write = (/** @type {string} */ name, /** @type {string} */ text) => {
  const file = path.join(version, name);
  if (!fs.existsSync(file) || read(file) !== text) fs.writeFileSync(file, text, 'latin1');
};

const patchedSources = () => {
  const copy = path.join(version, 'patched');
  fs.cpSync(XS, copy, { recursive: true });
  const options = ['--silent', '--strip=3', '--fuzz=0', '--batch', '--forward'];
  for (const patch of filesForVersion('patches', /\.patch$/)) {
    execFileSync('patch', [...options, `--directory=${copy}`, `--input=${path.resolve(patch)}`], {
      stdio: 'inherit',
    });
  }
  const sources = readSources(copy);
  fs.rmSync(copy, { recursive: true });
  return sources;
};

/** @param {string} text @param {string[]} replaced */
const adapt = (text, replaced) => {
  const name = `(?:${replaced.join('|')})\\(`;
  const renamed = text
    .replace(new RegExp(`^static (?=.*[ *]${name})`, 'gm'), '')
    .replace(new RegExp(`^(?!.*;)([a-z][^(\\n]*[ *])(?=${name})`, 'gm'), '$1stock_');
  return REWRITES.reduce((done, { from, to }) => done.replace(from, to), renamed) + LOOP_CHECK;
};

const original = readSources(XS);
const ours = filesForVersion('src', /\.c$/).map(read).join('\n');
const replaced = matches(ours, /^[a-z]\w* \**(fx\w*)\(/gm).map(([, name]) => name);

for (const { habit, from, count } of REWRITES) {
  const found = matches(compiledText(original), from).length;
  if (found !== count) throw Error(`XS ${habit} in ${found} places, not ${count}`);
}

fs.mkdirSync(version, { recursive: true });
const sources = patchedSources();
for (const [name, text] of sources) {
  if (isCompiled(name)) sources.set(name, adapt(text, replaced));
}

// A replacement that takes nothing's place would never be called, and no linker would say so.
const stock = matches(compiledText(sources), /^[a-z].*stock_(fx\w*)[^)]*\)/gm);
const elsewhere = [...original]
  .flatMap(([name, text]) => (isCompiled(name) ? [] : [text]))
  .join('');
for (const name of replaced) {
  const isLeftToUs = new RegExp(`^(?!static).*\\b${name}\\(`, 'm').test(elsewhere);
  if (!isLeftToUs && !stock.some(([, renamed]) => renamed === name)) {
    throw Error(`src/ defines ${name}, and XS has no such function`);
  }
}

const builtIns = /^static txCallback gxCallbacks.*\n([^]*?)^};/m.exec(
  `${original.get('xsSnapshot.c')}`,
);
if (!builtIns) throw Error("XS's snapshot code no longer lists its built-ins");

for (const [name, text] of sources) {
  if (!LEFT_OUT.includes(name)) write(name, text);
}
write('stock.inc', stock.map(([declaration]) => `${declaration};\n`).join(''));
write('built_ins.inc', builtIns[1]);
write(
  'opcodes.inc',
  matches(ours, /^(?:OPCODE|ALIAS)\((\w+)(?:, (\w+))?\)/gm)
    .map(([, name, sameAs = name]) => `ENTRY(${name}, ${sameAs})\n`)
    .join(''),
);
