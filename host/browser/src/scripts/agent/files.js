// Reads a file input back. Pages empty it, or leave, as soon as it changes, so it is read ahead of their listeners.

import { tell } from './host.js';

/** @type {HTMLInputElement | undefined} */
let receivingInput;

function tellFiles() {
  if (!receivingInput?.files) return;
  tell({ files: Array.from(receivingInput.files, ({ name, size }) => ({ name, size })) });
}

/** @param {Event} event */
function noteFiles(event) {
  if (!event.isTrusted) return;
  tellFiles();
  receivingInput = undefined;
}

// The host names the input that is about to get files. It need not be in the document.
performance.addEventListener('kashsearch:file-input', (event) => {
  const input = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(input instanceof HTMLInputElement)) return;
  receivingInput = input;
  // No event comes if the files stay the same.
  tellFiles();
  for (const target of [window, input]) target.addEventListener('input', noteFiles, { capture: true, once: true });
});
