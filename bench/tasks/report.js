// Sums up runs.

import { fixed, printTable, sum } from '../lib/figures.js';
import { tokens } from '../lib/text.js';
import { callsOf, load } from './run.js';

/** About what a model pays to look at a picture of 1280x720. */
const PICTURE_TOKENS = 1200;

/** @param {import('./run.js').Call} call */
function screenshotsIn({ args }) {
  return args.join(' ').split('screenshot').length - 1;
}

/**
 * What one call adds to each figure.
 * @type {Record<string, (call: import('./run.js').Call) => number>}
 */
const MEASURES = {
  Calls: () => 1,
  'Failed calls': ({ code }) => Number(code !== 0),
  'Tokens of text': ({ reply }) => tokens(reply),
  Screenshots: screenshotsIn,
  'Tokens, screenshots included': (call) => tokens(call.reply) + screenshotsIn(call) * PICTURE_TOKENS,
  'Seconds in the tool': ({ ms }) => ms / 1000,
};

/**
 * The tasks of a run that have been judged.
 * @param {string} folder
 */
function attemptsOf(folder) {
  const { tool, difficulty, seed, tasks } = load(folder);
  return tasks
    .filter(({ passed }) => passed !== undefined)
    .map((task) => {
      const calls = callsOf(folder, task);
      const figures = Object.values(MEASURES).map((measure) => sum(calls.map(measure)));
      return { tool, task: `${difficulty} ${seed}: ${task.app} ${task.id}`, passed: task.passed, figures };
    });
}

/**
 * Prints each attempt, and then compares the tools on the tasks that both tried.
 * @param {string[]} folders
 */
export function report(folders) {
  const attempts = folders.flatMap(attemptsOf);
  if (new Set(attempts.map(({ tool, task }) => tool + task)).size < attempts.length) {
    throw new Error('two of the runs have the same tool, difficulty and seed');
  }
  printTable(
    ['Tool', 'Task', 'Passed', ...Object.keys(MEASURES)],
    attempts.map(({ tool, task, passed, figures }) => [tool, task, passed ? 'yes' : 'no', ...figures]),
  );

  const [ours, theirs] = ['kashsearch', 'agent-browser'].map((name) => attempts.filter(({ tool }) => tool === name));
  const pairs = ours.flatMap((our) => theirs.filter(({ task }) => task === our.task).map((their) => [our, their]));
  if (!pairs.length) return;
  // A tool that gives up early would otherwise look cheap.
  const solved = pairs.filter((pair) => pair.every(({ passed }) => passed));
  const passes = [0, 1].map((side) => pairs.filter((pair) => pair[side].passed).length);
  printTable(
    ['Whole tasks', 'KashSearch', 'agent-browser', 'Ratio'],
    [
      [`Passed, of ${pairs.length}`, ...passes, ''],
      ...Object.keys(MEASURES).map((name, index) => {
        const [our, their] = [0, 1].map((side) => sum(solved.map((pair) => pair[side].figures[index])));
        return [index ? name : `${name}, on the ${solved.length} that both passed`, our, their, fixed(our / their, 2)];
      }),
    ],
  );
}
