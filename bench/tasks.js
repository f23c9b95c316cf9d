// usage: scripts/bench tasks prepare RUN --apps FOLDER [--tool kashsearch|agent-browser] [--difficulty hard] [--seed 1]
//        scripts/bench tasks report RUN...
// A model does whole tasks with one tool's command line, and each task's own verifier judges it. FOLDER is `apps` in a
// clone of web-arena-x/webarena-infinity. `prepare` makes the new folder RUN and prints the brief to give to the model.
// `report` compares the runs of the two tools that have the same difficulty and seed.
// The verifiers need a python3 with `requests`.

import { parseArgs } from 'node:util';
import { prepare } from './tasks/prepare.js';
import { report } from './tasks/report.js';

const { values, positionals } = parseArgs({
  options: {
    apps: { type: 'string' },
    tool: { type: 'string', default: 'kashsearch' },
    difficulty: { type: 'string', default: 'hard' },
    seed: { type: 'string', default: '1' },
  },
  allowPositionals: true,
});
const [command, ...runs] = positionals;
const { apps } = values;

if (command === 'prepare' && runs.length === 1 && apps) console.log(prepare(runs[0], { ...values, apps }));
else if (command === 'report' && runs.length) report(runs);
else throw new Error('give `prepare RUN --apps FOLDER` or `report RUN...`');
