// Finds the call at which V8 stopped a plugin's script, which V8 does not say.
//
// Nothing survives such a stop, and nothing can be noted under the check. So the functions that the script names are
// made to throw their names, and the host lets them pass one by one: the last to be reached is the suspect.
// A write has no name, since V8 stops it before any setter runs.

/** @type {(() => void)[]} */
const restorers = [];

class Reached {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }
}

/**
 * Makes every function with one of these names throw instead of running or, with `afterwards`, once it has.
 * @param {string[]} names
 * @param {boolean} afterwards
 */
export function trap(names, afterwards) {
  untrap();
  const globals = Object.values(Object.getOwnPropertyDescriptors(globalThis)).map(({ value }) => value);
  const owners = new Set([...globals, ...globals.map((value) => value?.prototype)].filter((it) => it === Object(it)));
  // All are found before any is replaced, since this code calls some of them too.
  const found = [...owners].flatMap((owner) =>
    names.flatMap((name) => {
      const descriptor = Object.getOwnPropertyDescriptor(owner, name);
      const original = descriptor?.value;
      if (!descriptor?.configurable || typeof original !== 'function') return [];
      return [{ owner, name, descriptor, trapped: { ...descriptor, value: throwing(original, name, afterwards) } }];
    }),
  );
  const { defineProperty } = Object;
  for (const { owner, name, descriptor, trapped } of found) {
    restorers[restorers.length] = () => defineProperty(owner, name, descriptor);
    defineProperty(owner, name, trapped);
  }
}

export function untrap() {
  for (const restore of restorers) restore();
  restorers.length = 0;
}

/**
 * @param {any} original
 * @param {string} name
 * @param {boolean} afterwards
 */
function throwing(original, name, afterwards) {
  /** @type {(this: unknown, ...values: unknown[]) => never} */
  const replacement = function (...values) {
    if (afterwards && new.target) new original(...values);
    else if (afterwards) original.apply(this, values);
    throw new Reached(name);
  };
  replacement.prototype = original.prototype;
  return Object.setPrototypeOf(replacement, original);
}

/**
 * The name of the trap that `script` reaches first; empty if it reaches none.
 * @param {() => unknown} script
 * @param {(script: () => unknown) => unknown} run What a plugin's code is always run through.
 */
export function firstReached(script, run) {
  // The check lets a closure write to a new object, but not to a variable.
  const reached = { name: '' };
  /** @param {() => unknown} call */
  const noting = (call) => {
    try {
      call();
    } catch (thrown) {
      if (thrown instanceof Reached) reached.name = thrown.name;
    }
  };
  noting(() => run(() => noting(script)));
  return { value: typeof reached.name === 'string' ? reached.name : '' };
}
