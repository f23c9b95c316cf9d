// Unpacks a page that Chrome saved as MHTML. Opened as it is, such a page has its controls disabled.

/** @typedef {{type: string, location: string, bytes: Buffer}} Part */

/**
 * @param {string} text One character for each byte.
 * @returns {Part}
 */
function parsePart(text) {
  const gap = text.indexOf('\n\n');
  const [head, body] = [text.slice(0, gap), text.slice(gap + 2)];
  const header = (/** @type {string} */ name) => head.match(new RegExp(`^Content-${name}: *(.*)`, 'im'))?.[1] ?? '';
  const unquoted = () =>
    body.replace(/=(?:\n|([\dA-F]{2}))/g, (_, hex) => (hex ? String.fromCharCode(parseInt(hex, 16)) : ''));
  const isBase64 = header('Transfer-Encoding') === 'base64';
  const bytes = isBase64 ? Buffer.from(body, 'base64') : Buffer.from(unquoted(), 'latin1');
  return { type: header('Type'), location: header('Location'), bytes };
}

/**
 * The main document, with its style sheets and images. Frames are left out.
 * @param {string} name Keeps this page's files apart from those of others.
 * @param {Buffer} archive
 * @returns {import('./site.js').Page}
 */
export function unpack(name, archive) {
  const text = archive.toString('latin1').replaceAll('\r\n', '\n');
  const boundary = text.match(/boundary="(.+)"/)?.[1];
  if (!boundary) throw new Error(`${name} is not MHTML`);
  const [main, ...others] = text.split(`\n--${boundary}`).slice(1, -1).map(parsePart);
  const parts = others.filter(({ type }) => type !== 'text/html');
  const pathOf = (/** @type {number} */ index) => `/files/${encodeURIComponent(name)}/${index}`;
  const paths = new Map(parts.map(({ location }, index) => [location, pathOf(index)]));

  /** @type {(address: string, base: string) => string | undefined} */
  const local = (address, base) => paths.get(URL.canParse(address, base) ? new URL(address, base).href : address);
  /** @type {(css: string, base: string) => string} */
  const relinkCss = (css, base) =>
    css.replace(/url\("([^"]*)"\)/g, (_, address) => `url("${local(address, base) ?? address}")`);

  const charset = main.bytes.toString('latin1').match(/charset=([\w-]+)/i)?.[1];
  const html = new TextDecoder(charset)
    .decode(main.bytes)
    .replace(/<base\b[^>]*>/g, '')
    .replace(
      /(<(?:link\b[^>]*? href|img\b[^>]*? src)=")([^"]*)/g,
      (_, start, address) => start + (local(address.replaceAll('&amp;', '&'), main.location) ?? address),
    );
  const files = parts.map(({ type, location, bytes }, index) => {
    const base = location.startsWith('cid:') ? main.location : location;
    const body = type === 'text/css' ? Buffer.from(relinkCss(bytes.toString('latin1'), base), 'latin1') : bytes;
    return /** @type {const} */ ([pathOf(index), { type, body }]);
  });
  return { html, files: new Map(files) };
}
