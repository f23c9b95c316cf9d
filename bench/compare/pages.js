// Generated pages: those that are timed, and some of the common kinds for a run without saved ones.

const WORDS = `account advice autumn balance basket bridge budget campus canvas carbon channel circuit climate copper
  delivery design energy estate fabric factory forest garden harbour health history journey kitchen language library
  market meadow method museum network office orchard package pattern payment planet policy quality record region
  report river safety school season service signal station storage studio summer support theory timber traffic travel
  valley village weather window winter`.split(/\s+/);

/** @type {(count: number, item: (index: number) => string) => string} */
const repeat = (count, item) => Array.from({ length: count }, (_, index) => item(index + 1)).join('');

/** A button and its count, which the timed click raises. */
const COUNTER = `<!doctype html><button id=add onclick="total.textContent = 'Count ' + ++count">Add</button>
  <h2 id=total>Count 0</h2><script>let count = 0</script>`;

/**
 * The counter above a table, with about this many elements in all.
 * @param {number} elements
 */
function largePage(elements) {
  const row = (/** @type {number} */ n) =>
    `<tr><td>Line ${n}<td><a href="#${n}">Part ${n}</a><td><b>${n} kg</b><td><button>Change ${n}</button>`;
  return `${COUNTER}<table>${repeat(elements / 8, row)}</table>`;
}

export const TIMED_PAGES = { '/counter': COUNTER, '/5000': largePage(5000), '/50000': largePage(50000) };

/**
 * Five kinds of page in three sizes, the same on every run.
 * @returns {Map<string, import('../lib/site.js').Page>}
 */
export function generatedPages() {
  let seed = 1;
  const word = () => WORDS[(seed = (seed * 48271) % 2147483647) % WORDS.length];
  const words = (/** @type {number} */ count) => Array.from({ length: count }, word).join(' ');
  const link = (/** @type {number} */ count) => `<a href="/${word()}/${seed}">${words(count)}</a> `;
  const list = (/** @type {number} */ count) => `<ul>${repeat(count, () => `<li>${link(2)}`)}</ul>`;

  /** @type {Record<string, (n: number) => string>} */
  const parts = {
    shop: () =>
      `<div class=card><h3>${link(4)}</h3><p>${words(12)}<p>$${seed % 200}.99 <button>Add to cart</button></div>`,
    article: (n) => `${n % 4 === 1 ? `<h2>${words(3)}</h2>` : ''}<p>${words(40)} ${link(2)} ${words(30)}.`,
    results: () => `<article><h3>${link(7)}</h3><p>${words(28)}<p>${link(1)}${link(1)}</article>`,
    table: (n) =>
      `<table><tr><td><input type=checkbox aria-label="Row ${n}"><td>${link(2)}<td>${words(3)}<td>${seed}</table>`,
    form: (n) => `<p><label>${words(2)} ${n} <input></label><br><small>${words(10)}</small>`,
  };
  const frame = (/** @type {string} */ main) => `<!doctype html><title>${words(3)}</title>
    <style>body { font: 16px/1.5 sans-serif } .card, footer ul { display: inline-block; width: 280px } td { width: 250px }
    aside { float: left; width: 240px } main { margin-left: 260px } footer { clear: both }</style>
    <header><nav>${repeat(8, () => link(1))}</nav><input placeholder=Search> <button>Sign in</button></header>
    <aside>${list(12)}</aside><main><h1>${words(3)}</h1>${main}</main><footer>${repeat(4, () => list(8))}</footer>`;

  const kinds = Object.entries(parts);
  return new Map(
    kinds.flatMap(([kind, part]) => [15, 60, 240].map((n) => [`${kind}-${n}`, { html: frame(repeat(n, part)) }])),
  );
}
