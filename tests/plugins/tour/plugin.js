// Goes through the JavaScript SDK. The test puts the sources of three new plugins beside it.

import { Fault } from 'kashsearch';

import newAction from './new_action.js';
import newExtractor from './new_extractor.js';
import newStage from './new_stage.js';

export const { resolve } = newStage;
export const { actions } = newAction;

function faultOf(question) {
  try {
    question();
  } catch (error) {
    return error instanceof Fault && error.kind;
  }
}

function fail() {
  console.log('about to fail');
  throw new RangeError('no such chair');
}

export function extract(page, request) {
  if (request.what === 'fail') fail();
  if (!request.what.endsWith('tour')) return newExtractor.extract(page, request);
  return page.select('.price').map((price) => ({
    text: price.text,
    children: price.children.map((child) => child.tag),
    heading: price.follow('heading').name,
    attributes: price.attributes,
    left: price.rect.x,
    matches: price.matches('h2 + p'),
    bold: page.read(price.select('b'), 'text'),
    markdown: page.markdown([price]),
    evaluated: page.evaluate('document.title'),
    faults: [faultOf(() => page.select('::')), faultOf(() => page.evaluate('document.title = 1'))],
    $node: price.parent.select('button')[0],
  }));
}
