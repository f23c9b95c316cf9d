// Walks the document, or only its changed parts, and lists the elements that differ from what the host has.

import { changes, watch } from './changes.js';
import { FIELD_TAGS, NO_RECT, attributesOf, contentOf, fieldState, isField, relativeRect } from './content.js';
import { forgetColours } from './contrast.js';
import { nearestSent, sent } from './entries.js';
import { generatedOf } from './generated.js';
import { FLAGS, MAX_ELEMENTS } from './host.js';
import { DRAWN, isFrame, lookOf } from './look.js';
import { plain, shadowOf } from './tree.js';

/** @import {Entry} from './entries.js' */
/** @import {Box} from './look.js' */
/** @typedef {{entry: Entry, origin: Box, isHidden: boolean, isDeep: boolean}} Visit */

const UNSEEN = FLAGS.UNRENDERED | FLAGS.INVISIBLE | FLAGS.TRANSPARENT;

/**
 * Elements that can appear or move with no mutation of their own: those hidden by style, those out of the flow, and
 * the areas of image maps.
 * @type {Set<Entry>}
 */
const volatile = new Set();
/** @type {Map<Entry, string>} */
const fieldStates = new Map();
/**
 * The text that style gives to elements, which can change with their place in a list or the state of a neighbour.
 * @type {Map<Entry, string>}
 */
const generatedTexts = new Map();
/** @type {Set<Entry>} */
export const frameEntries = new Set();
/** @type {Set<ShadowRoot>} */
export const liveRoots = new Set();

/** Marks the fields whose value a script has set. */
export function checkFields() {
  for (const [{ element }, state] of fieldStates) {
    if (isField(element) && fieldState(element) !== state) changes.restyled.add(element);
  }
}

/** Marks the elements whose generated text has changed. */
export function checkGenerated() {
  for (const [entry, text] of generatedTexts) {
    const { element } = entry;
    const now =
      plain(element).isConnected && generatedOf(entry, getComputedStyle(element), attributesOf(element).attributes);
    if (JSON.stringify(now) !== text) changes.touched.add(element);
  }
}

/** Marks the volatile elements that did change. */
export function checkVolatile() {
  for (const entry of volatile) {
    const { element, parent, flags, rect } = entry;
    let placed = parent;
    while (placed && placed.flags & FLAGS.BOXLESS) placed = placed.parent;
    if (!placed || placed.flags & FLAGS.UNRENDERED) continue;
    const look = lookOf(entry, false);
    const now = look.box ? relativeRect(look.box, plain(placed.element).getBoundingClientRect()) : NO_RECT;
    if (look.flags !== flags || String(now) !== String(rect)) changes.touched.add(element);
  }
}

/** Marks the elements that have been hidden from afar, by a rule with `~`, `+` or `:has()`. */
export function checkDrawn() {
  for (const { element, isDrawn } of sent.values()) {
    if (isDrawn && !plain(element).checkVisibility(DRAWN) && plain(element).isConnected) changes.touched.add(element);
  }
}

/** The changed elements and all their ancestors. */
function changedPaths() {
  /** @type {Set<Entry>} */
  const paths = new Set();
  for (const element of [...changes.touched, ...changes.restyled]) {
    // A host's own children are shown through the slots in its shadow root.
    const slots = shadowOf(element)?.querySelectorAll('slot') ?? [];
    for (const changed of [element, ...slots]) {
      for (let entry = nearestSent(changed) ?? null; entry && !paths.has(entry); entry = entry.parent) paths.add(entry);
    }
  }
  return paths;
}

/**
 * @param {Entry} root
 * @param {boolean} isFull Whether to visit every element, and not just the changed ones and their neighbours.
 */
export function walk(root, isFull) {
  const paths = isFull ? new Set() : changedPaths();
  /** @type {string[]} */
  const elements = [];
  /** @type {[Entry, Entry][]} */
  const orphans = [];
  /** @type {Set<Element>} */
  const reflowedTables = new Set();
  let truncated = false;

  const origin = { x: -scrollX, y: -scrollY, width: 0, height: 0 };
  /** @type {Visit[]} */
  const stack = [{ entry: root, origin, isHidden: false, isDeep: isFull }];
  for (let visit; (visit = stack.pop());) {
    const { entry, origin, isHidden } = visit;
    const { element } = entry;
    const isNew = !entry.content;
    if (isNew && sent.size >= MAX_ELEMENTS) {
      truncated = true;
      continue;
    }
    const look = lookOf(entry, isHidden);
    const rect = look.box ? relativeRect(look.box, origin) : NO_RECT;
    const isResized = rect[2] !== entry.rect[2] || rect[3] !== entry.rect[3];
    const isDeep = visit.isDeep || isNew || look.flags !== entry.flags || changes.restyled.has(element);
    let differs = isResized || look.flags !== entry.flags || rect[0] !== entry.rect[0] || rect[1] !== entry.rect[1];

    if (isDeep || isResized || paths.has(entry) || look.flags & FLAGS.BOXLESS) {
      const box = look.box ?? origin;
      const content = contentOf(entry, look, box);
      const { children } = content;
      if (entry.children.length && content.json !== entry.content) {
        const kept = new Set(children);
        for (const child of entry.children) if (!kept.has(child)) orphans.push([child, entry]);
      }
      for (let index = children.length; index--;) {
        const child = children[index];
        stack.push({ entry: child, origin: box, isHidden: !look.style, isDeep: isDeep || child.parent !== entry });
        child.parent = entry;
      }
      // A cell that grows moves the columns of every row.
      if (!isFull && !visit.isDeep && rect[2] !== entry.rect[2] && element instanceof HTMLTableCellElement) {
        reflowedTables.add(element.closest('table') ?? element);
      }
      differs ||= content.json !== entry.content || content.flags !== entry.textFlags;
      if (content.generated) generatedTexts.set(entry, JSON.stringify(content.generated));
      else generatedTexts.delete(entry);
      entry.content = content.json;
      entry.textFlags = content.flags;
      entry.children = children;
    }
    entry.flags = look.flags;
    entry.isDrawn = Boolean(look.isDrawn);
    entry.rect = rect;
    if (isDeep || paths.has(entry)) register(entry, isHidden, look.style);
    if (differs) {
      const head = `${entry.id},${JSON.stringify(entry.tag.toLowerCase())},${entry.flags | entry.textFlags}`;
      elements.push(`[${head},[${rect[0]},${rect[1]},${rect[2]},${rect[3]}],${entry.content}`);
    }
  }
  forgetColours();
  const removed = orphans.flatMap(([child, parent]) => (child.parent === parent ? forget(child) : []));
  return { elements, removed, truncated, reflowedTables };
}

/**
 * @param {Entry} entry
 * @param {boolean} isHidden
 * @param {CSSStyleDeclaration | undefined} style
 */
function register(entry, isHidden, style) {
  const { element, tag, flags, parent } = entry;
  sent.set(entry.id, entry);
  const outer = parent?.flags ?? 0;
  const isLoose = flags & FLAGS.FIXED || (flags & FLAGS.ABSOLUTE && !(outer & FLAGS.POSITIONED));
  const isSticky = flags & FLAGS.POSITIONED && style?.position === 'sticky';
  if (!isHidden && tag !== 'option' && (flags & ~outer & UNSEEN || isLoose || isSticky || tag === 'area'))
    volatile.add(entry);
  if (FIELD_TAGS.has(tag) && isField(element)) fieldStates.set(entry, fieldState(element));
  else if (isFrame(tag)) frameEntries.add(entry);
  const root = shadowOf(element);
  if (root) {
    liveRoots.add(root);
    watch(root);
  }
}

/**
 * Drops an entry and all within it, and gives their ids.
 * @param {Entry} top
 */
export function forget(top) {
  const ids = [];
  const stack = [top];
  for (let entry; (entry = stack.pop());) {
    if (sent.delete(entry.id)) ids.push(entry.id);
    for (const child of entry.children) if (child.parent === entry) stack.push(child);
    for (const registry of [volatile, fieldStates, generatedTexts, frameEntries]) registry.delete(entry);
    const root = shadowOf(entry.element);
    if (root) liveRoots.delete(root);
    Object.assign(entry, { parent: null, children: [], content: '', rect: [] });
  }
  return ids;
}
