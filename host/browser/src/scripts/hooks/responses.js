// Tells the agent which uncacheable responses the page reads. Chrome never reports the end of one that is left unread.

import { Message, apply, dispatch, wrap, wrapAccessor } from './wrap.js';

/**
 * @param {Function} original
 * @param {Response} response
 * @param {unknown[]} args
 */
function readBody(original, response, args) {
  const result = apply(original, response, args);
  if (response.url && /no-store/i.test(response.headers.get('cache-control') ?? ''))
    dispatch(new Message('kashsearch:reading', { detail: response.url }));
  return result;
}

for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'])
  if (name in Response.prototype) wrap(Response.prototype, name, readBody);
wrapAccessor(Response.prototype, 'body', 'get', readBody);
