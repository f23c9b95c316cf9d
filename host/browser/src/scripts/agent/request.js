// Sends an action's request. From this world it has the page's cookies, and passes by its service worker.

/**
 * @param {string} url
 * @param {RequestInit & { headers: [string, string][] }} options
 * @param {number} maxBytes
 * @param {number} timeout In milliseconds.
 */
export async function request(url, options, maxBytes, timeout) {
  try {
    const asked = new Request(url, { ...options, credentials: 'include', signal: AbortSignal.timeout(timeout) });
    // The browser drops such a header without a word.
    const dropped = options.headers.find(([name]) => !asked.headers.has(name));
    if (dropped) return { forbiddenHeader: dropped[0] };

    const response = await fetch(asked);
    const chunks = [];
    let size = 0;
    const reader = response.body?.getReader();
    for (let chunk; (chunk = (await reader?.read())?.value);) {
      size += chunk.length;
      if (size > maxBytes) return await reader?.cancel().then(() => ({ tooLarge: maxBytes }));
      chunks.push(chunk);
    }
    const body = decodeBody(await new Blob(chunks).arrayBuffer(), response.headers.get('content-type') ?? '');
    if (body === undefined) return 'notText';
    return { response: { status: response.status, url: response.url, headers: [...response.headers], body } };
  } catch (error) {
    return { failed: error instanceof Error ? error.message : String(error) };
  }
}

/**
 * Nothing if the bytes are not text in their charset.
 * @param {ArrayBuffer} bytes
 * @param {string} contentType
 */
function decodeBody(bytes, contentType) {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1], { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
