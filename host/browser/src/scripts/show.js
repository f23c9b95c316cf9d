/**
 * The value of an injected script as text. What JSON would lose, such as elements, maps and cycles, is spelled out.
 * @param {unknown} result
 */
export async function show(result) {
  const MAX_LENGTH = 1 << 20;
  // The mark of the cut is what lets the host know the start of a secret.
  /** @type {(text: string, limit: number) => string} */
  const clip = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);
  /** @type {object[]} */
  const path = [];
  /** @type {(this: object, key: string, value: any) => unknown} */
  function spell(_, value) {
    if (['bigint', 'function', 'symbol'].includes(typeof value)) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Element) return clip(value.outerHTML, 300);
    if (value instanceof Node) return value.textContent ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp || value instanceof Window) return String(value);
    path.length = path.lastIndexOf(this) + 1;
    if (path.includes(value)) return '[circular]';
    const isList = !Array.isArray(value) && Symbol.iterator in value;
    const shown = value instanceof Map ? Object.fromEntries(value) : isList ? [...value] : value;
    path.push(value, shown);
    return shown;
  }
  const value = await result;
  const spelled = typeof value === 'string' ? value : (JSON.stringify(value, spell) ?? 'undefined');
  return clip(value instanceof Element ? value.outerHTML : spelled, MAX_LENGTH);
}
