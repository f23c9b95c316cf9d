/** @type {import('kashsearch').Plugin} */
export default {
  name: '{{name}}',
  description: 'finds elements by their data-action attribute',
  // Either `before` or `after` one of: id, exact, semantic, spatial, fuzzy.
  after: 'exact',
  resolve(page, request) {
    const found = page.select('[data-action]').filter((node) => node.attribute('data-action') === request.target);
    return found.map((node) => ({ node, confidence: 0.9 }));
  },
};
