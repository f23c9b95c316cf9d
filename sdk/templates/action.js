/** @type {import('kashsearch').Plugin} */
export default {
  name: '{{name}}',
  description: 'reads the pages of example.com',
  // All that its actions can open, read and request. A setting can stand for a site, so that users choose their own.
  sites: ['{{site}}'],
  settings: { site: 'https://example.com' },
  actions: {
    title: {
      description: 'Give the title of a page',
      params: { path: { description: 'its path', default: '/' } },
      // 'write' lets it click, type, and send requests other than GET.
      access: 'read',
      run({ path }, { navigate, query }) {
        navigate(path);
        return { title: query('title') };
      },
    },
  },
};
