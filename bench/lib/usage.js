// What a server and all the processes that it started take of the machine. Linux only.

import fs from 'node:fs';
import { sum } from './figures.js';

const TICKS_PER_SECOND = 100;

/**
 * A file of /proc; empty if its process has ended.
 * @param {number | string} pid
 * @param {string} name
 */
function read(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/**
 * The fields of a process's status that follow its name.
 * @param {number | string} pid
 */
function status(pid) {
  return read(pid, 'stat').replace(/.*\) /s, '').split(' ').map(Number);
}

/**
 * The memory and processor time of these processes and their descendants.
 *
 * Memory is the proportional set size, in which a page that several processes share counts once. `dataMB` leaves out
 * pages of files, whose share depends on what else runs.
 * @param {number[]} roots
 * @returns {{processes: number, memoryMB: number, dataMB: number, cpuSeconds: number}}
 */
export function usage(roots) {
  const pids = fs.readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(pids.map((pid) => [pid, status(pid)[1]]));
  const family = [...roots];
  for (const parent of family) family.push(...pids.filter((pid) => parents.get(pid) === parent));

  const maps = family.map((pid) => read(pid, 'smaps_rollup'));
  /** @type {(field: string) => number} */
  const megabytes = (field) => sum(maps.map((map) => Number(map.match(`\n${field}: +(\\d+)`)?.[1] ?? 0))) / 1024;
  return {
    processes: family.length,
    memoryMB: megabytes('Pss'),
    dataMB: megabytes('Pss') - megabytes('Pss_File'),
    // Its own time and that of the children that it has reaped, in user and in kernel mode.
    cpuSeconds: sum(family.flatMap((pid) => status(pid).slice(11, 15))) / TICKS_PER_SECOND,
  };
}
