// Sums up measurements, and prints them as the tables of docs/benchmarks.md.

import os from 'node:os';

/**
 * One figure for each job and tool.
 * @typedef {Record<string, Record<string, number>>} Figures
 */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const mean = (values) => sum(values) / values.length;

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @template T, U
 * @param {Record<string, T>} record
 * @param {(value: T) => U} change
 * @returns {Record<string, U>}
 */
export function mapValues(record, change) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/**
 * A number with so many decimals, or nothing if there was nothing to measure.
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  if (!Number.isFinite(value)) return '';
  return value.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/**
 * Prints a Markdown table. Numbers are rounded to whole ones.
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 */
export function printTable(header, rows) {
  const cell = (/** @type {string | number} */ value) => (typeof value === 'number' ? fixed(value, 0) : value);
  const line = (/** @type {(string | number)[]} */ row) => `| ${row.map(cell).join(' | ')} |`.replace(/ {2}/g, ' ');
  console.log(['', line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line), ''].join('\n'));
}

/** The hardware, and how busy it is, without which a time means little. */
export const machine = () =>
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, at a load of ${os.loadavg()[0].toFixed(1)}`;
