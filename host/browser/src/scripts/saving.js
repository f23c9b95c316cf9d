/** This origin's local storage and IndexedDB, as Playwright saves them. */
export async function save() {
  /** @type {Record<string, string>} */
  const ARRAYS = {
    Int8Array: 'i8',
    Uint8Array: 'ui8',
    Uint8ClampedArray: 'ui8c',
    Int16Array: 'i16',
    Uint16Array: 'ui16',
    Int32Array: 'i32',
    Uint32Array: 'ui32',
    Float32Array: 'f32',
    Float64Array: 'f64',
    BigInt64Array: 'bi64',
    BigUint64Array: 'bui64',
  };
  /** @type {(bytes: Uint8Array) => string} */
  const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

  /**
   * The inverse of `decode` in `storage.js`. What has no JSON form, such as a blob or a key, becomes an empty object.
   * @param {any} value
   * @param {Map<unknown, number>} seen
   * @returns {unknown}
   */
  function encode(value, seen = new Map()) {
    if (typeof value === 'bigint') return { bi: String(value) };
    if (value == null || (typeof value === 'number' && !Number.isFinite(value))) return { v: String(value) };
    if (typeof value !== 'object') return value;
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof ArrayBuffer) return { ab: { b: base64(new Uint8Array(value)) } };
    const kind = ArrayBuffer.isView(value) && ARRAYS[value.constructor.name];
    if (kind) return { ta: { k: kind, b: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
    if (seen.has(value)) return { ref: seen.get(value) };
    const id = seen.size + 1;
    seen.set(value, id);
    if (Array.isArray(value)) return { id, a: value.map((item) => encode(item, seen)) };
    if (value instanceof Set) return { id, s: [...value].map((item) => encode(item, seen)) };
    if (value instanceof Map)
      return { id, m: [...value].map(([k, v]) => ({ k: encode(k, seen), v: encode(v, seen) })) };
    return { id, o: Object.entries(value).map(([k, v]) => ({ k, v: encode(v, seen) })) };
  }

  /** @type {(request: IDBRequest) => Promise<any>} */
  const outcome = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  /** @type {(keyPath: string | string[] | null) => object} */
  const path = (keyPath) => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined });

  /** @param {IDBObjectStore} store */
  async function saveStore(store) {
    const indexes = [...store.indexNames].map((name) => {
      const { keyPath, multiEntry, unique } = store.index(name);
      return { name, multiEntry, unique, ...path(keyPath) };
    });
    /** @type {unknown[][]} */
    const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
    const records = values.map((value, at) => ({
      keyEncoded: store.keyPath === null ? encode(keys[at]) : undefined,
      valueEncoded: encode(value),
    }));
    return { name: store.name, autoIncrement: store.autoIncrement, ...path(store.keyPath), indexes, records };
  }

  const databases = [];
  for (const { name = '', version } of await indexedDB.databases()) {
    /** @type {IDBDatabase} */
    const database = await outcome(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map((store) => database.transaction(store).objectStore(store));
    databases.push({ name, version, stores: await Promise.all(stores.map(saveStore)) });
    database.close();
  }
  const items = Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }));
  return { localStorage: items, indexedDB: databases };
}
