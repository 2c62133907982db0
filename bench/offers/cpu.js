import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Of a process and its children, living or not. @param {number | undefined} pid */
export const cpuMillis = pid =>
  execFileSync('ps', ['-o', 'pid=,comm=', '--pid', `${pid}`, '--ppid', `${pid}`], {
    encoding: 'utf8',
  })
    .trim()
    .split('\n')
    .filter(line => !line.endsWith(' ps'))
    .flatMap(line =>
      readFileSync(`/proc/${parseInt(line, 10)}/stat`, 'utf8')
        .split(') ')[1]
        .split(' ')
        .slice(11, 15),
    )
    .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
