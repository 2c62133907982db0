// The benchmark's workloads, which are scenarios of the kernel's tests.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const WORKLOADS = ['pingpong', 'fanout', 'compute', 'vatstore', 'ertp'];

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
