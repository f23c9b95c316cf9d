// The JavaScript SDK. A plugin's default export is a Plugin, and it may import this as `kashsearch`.
// What it writes to the console goes to the call's log.

/** @import * as host from './host.js' */

/**
 * @typedef {object} Plugin One or more of an extractor, a stage and actions.
 * @property {string} name Up to 40 of a-z, 0-9, - and _, starting with a letter.
 * @property {string} [description] Agents read this.
 * @property {string} [version]
 * @property {string[]} [sites] Where it is consulted, and all that its actions can reach. `{{name}}` is a setting.
 * @property {Settings} [settings] What its users can choose, with the defaults.
 * @property {Extract} [extract]
 * @property {string[]} [keywords] Words in `what` that call for `extract`, besides the name.
 * @property {Resolve} [resolve]
 * @property {Builtin} [before] When `resolve` runs.
 * @property {Builtin} [after]
 * @property {Record<string, Action>} [actions]
 */

/**
 * @typedef {object} Action A named job.
 * @property {string} [description] Agents read this.
 * @property {Record<string, string | Param>} [params] A description alone makes a parameter required text.
 * @property {'read' | 'write'} [access] Without `write` it sends no input, and only GET requests.
 * @property {(values: Record<string, any>, tools: Tools & { settings: Settings }) => unknown} run
 */

/**
 * @typedef {object} Param
 * @property {string} [description]
 * @property {'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object'} [type]
 * @property {unknown} [default]
 * @property {boolean} [optional]
 * @property {unknown[]} [enum]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 * @property {Param} [items]
 */

/**
 * @typedef {import('./tools.js').Tools} Tools
 * @typedef {Record<string, any>} Settings Each is text, a number or a boolean.
 * @typedef {'id' | 'exact' | 'semantic' | 'spatial' | 'fuzzy'} Builtin
 */

/**
 * Turns a page into an array of records, one object, or a string whose paragraphs are parted by blank lines.
 * A record's field `$node`, set to a Node, is shown as that element's ref. `null` leaves the page to the next extractor.
 * @typedef {(page: Page, request: Extraction) => unknown} Extract
 */

/**
 * Finds every element that a target may mean; none leaves the decision to later stages.
 * @typedef {(page: Page, request: Lookup) => Iterable<Candidate> | Promise<Iterable<Candidate>>} Resolve
 */

/**
 * @typedef {object} Extraction A call of the `extract` tool.
 * @property {string} what The caller's own words, such as `product prices`.
 * @property {Settings} settings
 */

/**
 * @typedef {object} Lookup The search for one target of an intent, such as `click the second Delete button`.
 * @property {string} verb What is to be done to the target, such as `click`.
 * @property {string} target The words that name it, without its qualifiers: `Delete`.
 * @property {[string, string][]} qualifiers Kinds and values. The host applies them, so a stage need not.
 * @property {Settings} settings
 */

/**
 * @typedef {{ node: Node, confidence: number }} Candidate An element, and a confidence from 0 to 1.
 * @typedef {{ x: number, y: number, width: number, height: number }} Rect CSS pixels, from the top document's corner.
 * @typedef {'tag' | 'role' | 'name' | 'text' | 'all-text' | 'line' | 'data' | 'value' | 'url' | 'json' | 'html' | 'visible-html'
 *   | `@${string}`} Field
 * @typedef {'visible' | 'rendered' | 'on-screen' | 'pinned' | 'block' | 'bold' | 'struck' | 'preformatted' | 'control'
 *   | 'row' | 'checked' | 'selected' | 'pressed' | 'expanded' | 'current' | 'disabled' | 'read-only' | 'required'
 *   | 'invalid' | 'focused'} State
 * @typedef {'font-size' | 'heading-level'} Quantity
 * @typedef {'parent' | 'previous-sibling' | 'next-sibling' | 'last' | 'control' | 'row' | 'landmark' | 'frame'
 *   | 'heading'} Relation
 */

/** Why the host gave no answer. */
export class Fault extends Error {
  name = 'Fault';

  /** @param {{ kind: string, message: string }} fault */
  constructor({ kind, message }) {
    super(message);
    /** From an open set: `bad-selector`, `side-effect`, `not_found`, `off_site` and the others that wit/ names. */
    this.kind = kind;
  }
}

/**
 * Asks the host, and throws its fault as a Fault. It is for the SDK's own use.
 * @template T
 * @param {() => T} question
 */
export function ask(question) {
  try {
    return question();
  } catch (error) {
    const { payload } = /** @type {{ payload?: { kind: string, message: string } }} */ (error);
    throw payload ? new Fault(payload) : error;
  }
}

/** @type {(page: host.Page, within: host.Span, selector: string) => Node[]} */
const select = (page, within, selector) =>
  ask(() => Array.from(page.select(within, selector), (id) => new Node(page, id)));

/** One tab at one moment: every element and run of text, hidden ones too, with frames and shadow roots stitched in. */
export class Page {
  #host;

  /** @param {host.Page} page */
  constructor(page) {
    this.#host = page;
  }

  /** The top document's address. */
  get url() {
    return this.#host.url();
  }

  /** The top document's title. */
  get title() {
    return this.#host.title();
  }

  /** The part of the page that is on screen. */
  get viewport() {
    return this.#host.viewport();
  }

  /** The document element. Start here to look beyond the region that the caller narrowed the call to. */
  get root() {
    return new Node(this.#host, 0);
  }

  /** Every node in scope, in document order. */
  get nodes() {
    const { start, end } = this.#host.scope();
    return Array.from({ length: end - start }, (_, index) => new Node(this.#host, start + index));
  }

  /**
   * The elements in scope that match a CSS selector list, in document order.
   * @param {string} selector
   */
  select(selector) {
    return select(this.#host, this.#host.scope(), selector);
  }

  /**
   * One field of many nodes in a single call.
   * @param {Node[]} nodes
   * @param {Field} field
   */
  read(nodes, field) {
    const ids = Uint32Array.from(nodes, (node) => node.id);
    return ask(() => this.#host.read(ids, field));
  }

  /**
   * Every JSON-LD block of the top document that is well-formed.
   * @returns {any[]}
   */
  jsonLd() {
    const scripts = this.root.select('script[type*="ld+json" i]').filter((script) => !script.follow('frame'));
    return this.read(scripts, 'json').flatMap((source) => {
      try {
        return [JSON.parse(source ?? '')];
      } catch {
        return [];
      }
    });
  }

  /**
   * The visible text in `nodes` as one Markdown document.
   * @param {Node[]} nodes
   */
  markdown(nodes) {
    return ask(() => this.#host.markdown(Uint32Array.from(nodes, (node) => node.id)));
  }

  /**
   * Runs read-only JavaScript on the live page. Its value must be a primitive, and comes back as text.
   * @param {string} script
   */
  evaluate(script) {
    return ask(() => this.#host.evaluate(script));
  }
}

/** An element or a run of text. Two objects may stand for one node, so compare their ids. */
export class Node {
  #host;
  #ids;

  /**
   * @param {host.Page} page
   * @param {number} id
   */
  constructor(page, id) {
    this.#host = page;
    this.#ids = Uint32Array.of(id);
    /** Its place in document order. It means nothing beyond this call. */
    this.id = id;
  }

  /** Its tag in lower case; empty for text. */
  get tag() {
    return this.read('tag') ?? '';
  }

  /** Its ARIA role where there is one, `generic` for a plain element, `text` for text. */
  get role() {
    return this.read('role') ?? '';
  }

  /** Its accessible name or, for a control without one, a guess. */
  get name() {
    return this.read('name') ?? '';
  }

  /** All the text that a person can see in it, on one line. */
  get text() {
    return this.read('text') ?? '';
  }

  /** What a field holds now. Never a password. */
  get value() {
    return this.read('value');
  }

  /** A link's or an image's absolute address. */
  get url() {
    return this.read('url');
  }

  /** Its box. It means nothing unless the node is rendered. */
  get rect() {
    return ask(() => this.#host.boxes(this.#ids))[0];
  }

  /** Every attribute but `style`. */
  get attributes() {
    return Object.fromEntries(ask(() => this.#host.attributes(this.#ids))[0]);
  }

  /** @returns {Node | undefined} */
  get parent() {
    return this.follow('parent');
  }

  /**
   * Its children, text too.
   * @returns {Node[]}
   */
  get children() {
    const children = [];
    /** @type {Node | undefined} */
    let child = this.#end > this.id + 1 ? new Node(this.#host, this.id + 1) : undefined;
    for (; child; child = child.follow('next-sibling')) children.push(child);
    return children;
  }

  /** @param {string} name */
  attribute(name) {
    return this.read(`@${name}`);
  }

  /** @param {Field} field */
  read(field) {
    return ask(() => this.#host.read(this.#ids, field))[0];
  }

  /** @param {State} state */
  is(state) {
    return ask(() => this.#host.test(this.#ids, state))[0];
  }

  /** @param {Quantity} quantity */
  measure(quantity) {
    return ask(() => this.#host.measure(this.#ids, quantity))[0];
  }

  /**
   * @param {Relation} relation
   * @returns {Node | undefined}
   */
  follow(relation) {
    const [id] = ask(() => this.#host.follow(this.#ids, relation));
    return id === undefined ? undefined : new Node(this.#host, id);
  }

  /**
   * The elements within it that match a CSS selector list, in document order.
   * @param {string} selector
   */
  select(selector) {
    return select(this.#host, { start: this.id + 1, end: this.#end }, selector);
  }

  /** @param {string} selector */
  matches(selector) {
    return select(this.#host, { start: this.id, end: this.id + 1 }, selector).length > 0;
  }

  toJSON() {
    return this.id;
  }

  /**
   * One past the id of the last node within it.
   * @returns {number}
   */
  get #end() {
    return (this.follow('last') ?? this).id + 1;
  }
}
