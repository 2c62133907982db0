// Writes the inputs that each fuzzer starts from, into corpus/TARGET: node seeds.js HEAP PROBES
import fs from 'node:fs';

const [heap, probes] = process.argv.slice(2).map(file => fs.readFileSync(file));

const frame = (tag, ...parts) => {
  const body = Buffer.concat(parts.map(part => Buffer.from(part)));
  const head = Buffer.alloc(5, tag);
  head.writeUInt32LE(body.length, 1);
  return Buffer.concat([head, body]);
};
const command = (tag, text) => frame(tag, Buffer.alloc(8, 1), text);
const syscall = (...fields) => command('C', JSON.stringify(['syscall', fields]));

// With the bytes that follow it below, the smallest heap: one key, and an empty stack.
const HEADER = [...Buffer.from('vatchain heap\n'), 2, 0, 0, 0, 0];

const seeds = {
  json: [
    '{"a":[1,-2.5e-3,true,false,null,{"__proto__":{}}],"0":"\\u00e9\\ud83d\\ude00\\n","a":"é😀"}',
    ' [ [ [ ] , { } ] , 1E400 , -0 , 4294967296, "\\u0000" ] ',
  ],
  regexp: [
    'gi\n(?<a>[a-z\\d]+?)(?=\\s)|\\b(x{2,3})\\2\nab1 xxxx',
    'dumy\n^(?<!\\p{Lu})(?:😀|[^\\u{10000}-\\u{10400}])*\\k<a>(?<a>.)$\né😀\n$&$2',
    's\n(?<=(a|b)+\\1)(?!c)[\\w-.]\\cA\\x41\\07{\naab-',
    'v\n[[a-z]--[aeiou]\\q{xy}]&&\\p{L}\nxyz',
  ],
  wire: [
    Buffer.concat([
      syscall('vatstoreGet', 'key'),
      frame('A', '["ok","value"]'),
      syscall('vatstoreSet', 'key', 'other'),
      syscall('vatstoreDelete', 'key'),
      syscall('callNow', 'd-1'),
      frame('U'),
      frame('B', [1]),
      frame('S'),
    ]),
    ...Object.values(JSON.parse(probes)).map(({ script }) => command('E', script)),
  ],
  snapshot: [heap, Buffer.from([...HEADER, 1, 1, 1, 0, 1, 0, 0, 0])],
};

for (const [target, inputs] of Object.entries(seeds)) {
  fs.mkdirSync(`corpus/${target}`, { recursive: true });
  for (const [index, input] of inputs.entries()) {
    fs.writeFileSync(`corpus/${target}/seed-${index}`, input);
  }
}
