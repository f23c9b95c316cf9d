// One job, signing in and placing an order, in the same five calls for each tool.

/**
 * A tool's name, its input, and what its reply has to hold.
 * @typedef {[string, Record<string, unknown>, string?]} Call
 * @typedef {(origin: string, user: string, reference: string) => Call[]} Job
 */

/** @type {Job} */
export const kashsearchJob = (origin, user, reference) => [
  ['navigate', { url: origin }],
  ['act', { intent: `fill Username with ${user}, fill Password with key-${user}` }],
  ['act', { intent: 'click Sign in' }, `Account of ${user}`],
  ['act', { intent: `fill Reference with ${reference}, select Large from Size, check Gift wrap` }],
  ['act', { intent: 'click Place order' }, `Thanks ${user}`],
];

/** @type {(...fields: [string, string, string][]) => Call} */
const fillForm = (...fields) => [
  'browser_fill_form',
  { fields: fields.map(([name, type, value]) => ({ name, type, value, target: `#${name}` })) },
];

/** @type {Job} */
export const playwrightJob = (origin, user, reference) => [
  ['browser_navigate', { url: origin }],
  fillForm(['user', 'textbox', user], ['password', 'textbox', `key-${user}`]),
  ['browser_click', { target: '#send' }, `Account of ${user}`],
  fillForm(['reference', 'textbox', reference], ['size', 'combobox', 'Large'], ['gift', 'checkbox', 'true']),
  ['browser_click', { target: '#send' }, `Thanks ${user}`],
];
