// The benchmark's workloads, which are scenarios of the kernel's tests.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

export const WORKLOADS = ['pingpong', 'fanout', 'compute', 'vatstore', 'ertp'];

/**
 * Reads the options that take a value, and the workloads. Anything else prints the usage.
 *
 * @param {string} synopsis the command and its options
 * @param {string[]} names of those options
 */
export const readCommandLine = (synopsis, names = []) => {
  /** @type {() => never} */
  const usage = () => {
    console.error(`usage: ${synopsis} [${WORKLOADS.join('|')}]...`);
    process.exit(2);
  };
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: Object.fromEntries(names.map(name => [name, { type: 'string' }])),
    });
    if (positionals.some(name => !WORKLOADS.includes(name))) usage();
    return { values, workloads: positionals.length ? positionals : WORKLOADS };
  } catch {
    return usage();
  }
};

/** @param {string} path */
export const fromRoot = path => fileURLToPath(new URL(`../${path}`, import.meta.url));

/**
 * Gives the options that run a workload, and the result of its usual length.
 *
 * @param {string} workload
 * @param {number} length multiplies its first argument, which counts its rounds
 */
export const scenario = (workload, length = 1) => {
  const directory = fromRoot(`swingset-kernel/src/test/resources/scenarios/${workload}`);
  const { call, args, result } = JSON.parse(readFileSync(`${directory}/expect.json`, 'utf8'));
  args[0][Object.keys(args[0])[0]] *= length;
  const options = [`${directory}/config.json`, '--call', call, '--args', JSON.stringify(args)];
  return { options, result };
};
