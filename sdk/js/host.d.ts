// The bindings to wit/ that jco generates and the interpreter provides, as far as the SDK uses them.
// A fault is thrown, as the `payload` of an object.

import type { Rect } from './kashsearch.js';

export interface Span {
  start: number;
  end: number;
}

export interface Page {
  url(): string;
  title(): string;
  viewport(): Rect;
  scope(): Span;
  select(within: Span, selector: string): Uint32Array;
  read(nodes: Uint32Array, field: string): (string | undefined)[];
  test(nodes: Uint32Array, state: string): boolean[];
  measure(nodes: Uint32Array, quantity: string): (number | undefined)[];
  follow(nodes: Uint32Array, relation: string): (number | undefined)[];
  boxes(nodes: Uint32Array): Rect[];
  attributes(nodes: Uint32Array): [string, string][][];
  markdown(nodes: Uint32Array): string;
  evaluate(script: string): string;
}

export interface Extraction {
  what(): string;
}

export interface Lookup {
  verb(): string;
  target(): string;
  qualifiers(): [string, string][];
}

export interface Candidate {
  node: number;
  confidence: number;
}

export interface Invocation {
  action(): string;
  values(): string;
}

export interface Settings {
  all(): string;
}

export interface Response {
  status: number;
  url: string;
  headers: [string, string][];
  body: string;
}

export interface Tools {
  call(tool: string, input: string): string;
  request(method: string, url: string, headers: [string, string][], body?: string): Response;
}
