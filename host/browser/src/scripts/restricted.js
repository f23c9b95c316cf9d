// The world in which plugins' scripts run. Only `run` calls their code, and it is only ever called under V8's check
// for side effects.
//
// That check stops writes, navigation and the network. What is left to do here:
// - hide what can be read without a side effect, such as cookies and storage, in every frame that a script can reach;
// - let no object out, since describing one could run its getters after the check has ended;
// - let no work be put off until then.

import { firstReached, trap, untrap } from './culprit.js';

/** @typedef {Window & typeof globalThis} Realm */
/** @typedef {{ value: string } | { failure: string } | 'password' | 'newFrame'} Outcome */

/** The longest value, in UTF-16 units. */
const MAX_VALUE = 8 << 20;

/** The attributes of a window that stay readable. */
const READABLE = new Set(
  `window self top parent frames length frameElement document location origin isSecureContext screen visualViewport
  devicePixelRatio innerWidth innerHeight outerWidth outerHeight scrollX scrollY pageXOffset pageYOffset`.split(/\s+/),
);

/** What could call a script's function later. V8 refuses them today; this does not depend on it. */
const DEFERRING = ['Promise', 'AsyncDisposableStack', 'FinalizationRegistry', 'Atomics', 'WebAssembly'];

/** The prototypes of the windows that are hardened. A window itself keeps its identity when it navigates. */
const hardened = new WeakSet();

/**
 * @param {object} owner
 * @param {string} name
 */
function withhold(owner, name) {
  const get = () => {
    throw `${name} cannot be read by plugins`;
  };
  Object.defineProperty(owner, name, { get, set: undefined });
}

/** @param {Realm} realm */
function harden(realm) {
  // Looking at a global also creates it. The check lets a script write to whatever is created while it runs, so an
  // interface that came into being then could be given a `then` or a getter, to be called later.
  for (const name of Object.getOwnPropertyNames(realm)) {
    if (!READABLE.has(name) && Object.getOwnPropertyDescriptor(realm, name)?.get) withhold(realm, name);
  }
  for (const name of DEFERRING) withhold(realm, name);
  withhold(realm.Array, 'fromAsync');
  withhold(realm.Document.prototype, 'cookie');
  // It leads to promises.
  withhold(realm.Document.prototype, 'fonts');
  addStandIns(realm);
  hardened.add(Object.getPrototypeOf(realm));
}

/**
 * Replaces functions that only read, but which the check does not know to.
 * @param {Realm} realm
 */
function addStandIns(realm) {
  /** @type {(node: Node) => Node} */
  const rootOf = (node) => (node.parentNode ? rootOf(node.parentNode) : node);
  /** @type {(node: Node, selector: string) => Element[]} */
  const matchesAround = (node, selector) => [.../** @type {Document} */ (rootOf(node)).querySelectorAll(selector)];

  /** @type {ThisType<Element> & Record<string, (selector: string) => unknown>} */
  const ofElements = {
    matches(selector) {
      return matchesAround(this, selector).includes(this);
    },
    closest(selector) {
      return matchesAround(this, selector).findLast((found) => found.contains(this)) ?? null;
    },
  };
  /** @type {ThisType<Document> & Record<string, (id: string) => unknown>} */
  const ofRoots = {
    getElementById(id) {
      return this.querySelector(`[id=${JSON.stringify(String(id))}]`);
    },
  };
  Object.assign(realm.Element.prototype, ofElements);
  Object.assign(realm.Document.prototype, ofRoots);
  Object.assign(realm.DocumentFragment.prototype, ofRoots);
}

/**
 * The windows and the inputs that a script can get hold of. The check itself keeps it out of other origins.
 * @param {(element: Element) => ShadowRoot | null} shadowRootOf
 */
function reach(shadowRootOf) {
  /** @type {Realm[]} */
  const realms = [];
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [];
  /** @param {Window | null} candidate */
  const enter = (candidate) => {
    const realm = /** @type {Realm | null} */ (candidate);
    if (!realm || Object.getPrototypeOf(realm) === null || realms.includes(realm)) return;
    realms.push(realm);
    roots.push(realm.document);
    for (let index = 0; index < realm.length; index++) enter(realm[index]);
  };
  enter(window);
  for (const root of roots) {
    const elements = root.querySelectorAll('*');
    for (let index = 0, { length } = elements; index < length; index++) {
      const shadowRoot = shadowRootOf(elements[index]);
      if (shadowRoot?.host === elements[index]) roots.push(shadowRoot);
    }
    // A window does not list the frames in its shadow roots.
    for (const frame of root.querySelectorAll('iframe, frame, object')) {
      enter(/** @type {HTMLIFrameElement} */ (frame).contentWindow);
    }
  }
  return { realms, inputs: roots.flatMap((root) => [...root.querySelectorAll('input')]) };
}

/** @param {Realm} realm */
function isHardened(realm) {
  return hardened.has(Object.getPrototypeOf(realm));
}

function hardenReach() {
  // This runs unchecked, so it calls no getter that an element's own class could have.
  const { realms } = reach((element) => Reflect.get(Element.prototype, 'shadowRoot', element));
  for (const realm of realms) if (!isHardened(realm)) harden(realm);
}

/**
 * Why `body` is not the body of a function; nothing if it is. It is only compiled.
 * @param {string} body
 */
function syntaxError(body) {
  try {
    new Function(body);
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/**
 * `script` as the body of a function that returns the value of its last statement, if that is an expression.
 * @param {string} script
 */
function returningLast(script) {
  const bare = script.replace(/;(\s|\/\/.*$)*(?![^])/m, '');
  for (const source of new Set([script, bare])) {
    for (const { index } of source.matchAll(/^|(?<=[;}])/gm)) {
      const [before, last] = [source.slice(0, index), `return (${source.slice(index)}\n);`];
      if (!syntaxError(last) && !syntaxError(before)) return `${before}\n;${last}`;
    }
  }
  return script;
}

/**
 * Turns `script` into the body of a function for `run`.
 * @param {string} script
 * @returns {Outcome}
 */
function prepare(script) {
  untrap();
  // An async function that returns an object with `then` has that called after the check. Spelled with an escape, the
  // word means the same in a string or a name, but is no keyword.
  const body = returningLast(script.replaceAll('async', 'as\\u0079nc'));
  if (!syntaxError(body)) return { value: body };
  return { failure: syntaxError(returningLast(script)) ?? 'it cannot have async functions' };
}

/**
 * Runs a plugin's function. The page's own scripts cannot run between the look at what is in reach and the call.
 * @param {() => unknown} script
 * @returns {Outcome}
 */
function run(script) {
  const { realms, inputs } = reach((element) => element.shadowRoot);
  if (!realms.every(isHardened)) return 'newFrame';
  if (inputs.some((input) => input.type === 'password' && (input.value || input.defaultValue))) return 'password';
  try {
    const value = script();
    if ((typeof value === 'object' && value !== null) || typeof value === 'function')
      return { failure: 'its value is an object; give it to JSON.stringify' };
    const text = String(value);
    return text.length > MAX_VALUE ? { failure: `its value is over ${MAX_VALUE} characters` } : { value: text };
  } catch (error) {
    return { failure: describe(error) };
  }
}

/** @param {unknown} thrown */
function describe(thrown) {
  try {
    const { name, message } = /** @type {Partial<Error>} */ (thrown ?? {});
    return (message === undefined ? `${thrown}` : `${name}: ${message}`).slice(0, 500);
  } catch {
    return 'it threw something that is no error';
  }
}

hardenReach();
Object.defineProperty(globalThis, 'kashsearchRestricted', {
  value: { firstReached, hardenReach, prepare, run, trap, untrap },
});
