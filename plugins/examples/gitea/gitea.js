// The issues of a Gitea server, as whoever is signed in to it in the browser.

const repo = 'owner/name';

/** @type {(site: string, repo: string) => string} */
const issuesOf = (site, repo) =>
  `${site.replace(/\/$/, '')}/${repo.split('/').map(encodeURIComponent).join('/')}/issues`;

/** @type {import('kashsearch').Plugin} */
export default {
  name: 'gitea',
  description: "a Gitea server's issues",
  version: '1.0.0',
  sites: ['{{site}}'],
  settings: { site: 'https://gitea.com' },
  actions: {
    issues: {
      description: "List a repository's issues",
      params: { repo, state: { enum: ['open', 'closed', 'all'], default: 'open' } },
      run({ repo, state }, { request, settings }) {
        const issues = [];
        for (let page = 1; ; page++) {
          // Gitea's API wants a token. This is what its own pages ask, with their cookies.
          const { status, body } = request(
            `${issuesOf(settings.site, repo)}/search?type=issues&state=${state}&page=${page}`,
          );
          if (status !== 200) throw new Error(`Gitea answered ${status}; check the name, and sign in if it is private`);
          const found = JSON.parse(body);
          if (!found.length) return issues;
          for (const { number, title, state, user } of found) issues.push({ number, title, state, author: user.login });
        }
      },
    },
    file: {
      description: 'File an issue',
      params: { repo, title: 'one line', body: { description: 'Markdown', default: '' } },
      access: 'write',
      run({ repo }, { navigate, act, assert, query, settings }) {
        navigate(`${issuesOf(settings.site, repo)}/new`);
        if (!assert('Create Issue visible'))
          throw new Error('there is no form for an issue; check the name, and sign in');
        act('fill Title with {{title}}, fill Leave a comment with {{body}}, click Create Issue');
        if (assert('url contains /issues/new')) throw new Error('Gitea did not take the issue');
        return { url: query('url') };
      },
    },
  },
};
