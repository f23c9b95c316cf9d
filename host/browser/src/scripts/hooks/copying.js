// Tells the agent what a script puts on the clipboard, which fires no event.

import { Message, apply, dispatch, wrap } from './wrap.js';

/** @param {string} detail */
function announceCopy(detail) {
  dispatch(new Message('kashsearch:copied', { detail }));
}

// Only a secure page has this.
if (globalThis.Clipboard) {
  wrap(Clipboard.prototype, 'writeText', (original, clipboard, args) => {
    announceCopy(String(args[0]));
    return apply(original, clipboard, args);
  });
  wrap(Clipboard.prototype, 'write', (original, clipboard, args) => {
    const text = async () => (await args[0][0].getType('text/plain')).text();
    text().then(announceCopy, () => announceCopy(''));
    return apply(original, clipboard, args);
  });
}
