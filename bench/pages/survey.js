/// <reference lib="dom" />
/* global document, location, window, XMLHttpRequest */
// Finds out from the page itself what a person sees there, so that no truth comes from KashSearch's own model.

/**
 * @typedef {object} Survey
 * @property {string[]} screen The labels of the first screen's links and buttons.
 * @property {string[]} headings
 * @property {string[]} targets Labels that occur once, from all over the page.
 */

/**
 * Runs in the page, so it uses nothing outside itself. It reports a `Survey`. From then on it cancels each click, and
 * reports the indices of the targets that the click counts for.
 */
export function survey() {
  const [CONTROLS, MOST] = ['a[href], button', 6];
  /** @type {(data: Survey | number[]) => void} */
  const report = (data) => {
    // The request is synchronous, so that it has arrived when the call that caused it returns.
    const request = new XMLHttpRequest();
    request.open('POST', `${location.origin}/report`, false);
    request.send(JSON.stringify(data));
  };
  /** @type {(selector: string) => HTMLElement[]} */
  const select = (selector) => Array.from(document.querySelectorAll(selector));
  /** @type {(element: HTMLElement) => string} */
  const label = (element) => (element.innerText ?? '').replace(/\s+/g, ' ').trim();
  /** @type {(element: HTMLElement) => boolean} */
  const isVisible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  /** @type {(element: HTMLElement) => boolean} */
  const isOnTop = (element) => {
    const box = element.getClientRects()[0];
    if (!box || box.height <= 6) return false;
    return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  };
  /** Whether a control is enabled, and is named by its words alone. @param {HTMLElement} element */
  const isPlain = (element) =>
    !element.matches('[aria-label], [aria-labelledby], :disabled, [aria-disabled]') &&
    !element.closest('[aria-hidden=true]') &&
    !element.querySelector('img, svg') &&
    /^[^"]{3,60}$/.test(label(element)) &&
    /\p{L}{2}/u.test(label(element));

  const controls = select(CONTROLS);
  const plain = controls.filter(isPlain).filter(isVisible);
  const screen = [...new Set(plain.filter(isOnTop).map(label))];

  const names = controls.map((control) => (control.ariaLabel ?? label(control)).toLowerCase());
  const unique = plain.filter((control) => {
    const name = label(control).toLowerCase();
    return names.indexOf(name) === names.lastIndexOf(name);
  });
  const targets = unique
    .filter((_, index) => index % Math.ceil(unique.length / MOST) === 0)
    .filter((control) => {
      control.scrollIntoView({ block: 'center', behavior: 'instant' });
      return isOnTop(control);
    });
  window.scrollTo({ top: 0, behavior: 'instant' });

  const headings = select('h1, h2')
    .filter((heading) => isVisible(heading) && heading.offsetHeight > 10 && heading.getBoundingClientRect().x >= 0)
    .filter((heading) => !heading.closest('nav, footer, [aria-hidden=true]'))
    .map(label)
    .filter(Boolean)
    .slice(0, MOST);

  /** @type {(element: Element | null) => string} */
  const address = (element) => /** @type {HTMLAnchorElement | null} */ (element)?.href ?? '';
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    event.preventDefault();
    const hit = /** @type {Element} */ (event.target);
    const destination = address(hit.closest(CONTROLS));
    /** @type {(target: HTMLElement) => boolean} */
    const counts = (target) =>
      target.contains(hit) || (/^https?:[^#]*$/.test(destination) && address(target) === destination);
    report(targets.flatMap((target, index) => (counts(target) ? [index] : [])));
  };
  window.addEventListener('click', onClick, true);
  report({ screen, headings, targets: targets.map(label) });
}
