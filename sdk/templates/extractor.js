/** @type {import('kashsearch').Plugin} */
export default {
  name: '{{name}}',
  description: "the page's title and headings",
  // Words in `what` that call for this plugin. Its name and all plurals do so anyway.
  keywords: [],
  extract(page) {
    const headings = page.select('h1, h2, h3, h4, h5, h6, [role=heading]');
    return { title: page.title, headings: headings.filter((node) => node.is('visible')).map((node) => node.text) };
  },
};
