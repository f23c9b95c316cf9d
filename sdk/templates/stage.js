/** @type {import('kashsearch').Resolve} */
export function resolve(page, request) {
  const found = page.select('[data-action]').filter((node) => node.attribute('data-action') === request.target);
  return found.map((node) => ({ node, confidence: 0.9 }));
}
