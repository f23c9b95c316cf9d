/** @type {import('kashsearch').Extract} */
export function extract(page) {
  const headings = page.select('h1, h2, h3, h4, h5, h6, [role=heading]');
  return { title: page.title, headings: headings.filter((node) => node.is('visible')).map((node) => node.text) };
}
