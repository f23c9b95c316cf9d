// Goes through the JavaScript SDK. The test puts the sources of two new plugins beside it.

import { Fault } from 'kashsearch';

import { extract as newExtract } from './new_extractor.js';

export { resolve } from './new_stage.js';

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
  if (!request.what.endsWith('tour')) return newExtract(page, request);
  return page.select('.price').map((price) => ({
    text: price.text,
    children: price.children.map((child) => child.tag),
    heading: price.follow('heading').name,
    attributes: price.attributes,
    left: price.rect.x,
    matches: price.matches('h2 + p'),
    bold: page.read(price.select('b'), 'text'),
    evaluated: page.evaluate('document.title'),
    faults: [faultOf(() => page.select('::')), faultOf(() => page.evaluate('document.title = 1'))],
    $node: price.parent.select('button')[0],
  }));
}
