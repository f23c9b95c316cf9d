/**
 * Fills this origin's local storage and IndexedDB with what Playwright saved of them.
 * @param {{localStorage: {name: string, value: string}[], indexedDB?: any[]}} saved
 */
export async function restore(saved) {
  /** @type {Record<string, Function>} */
  const ARRAYS = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
  /** @type {(base64: string) => ArrayBuffer} */
  const bytes = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)).buffer;

  /**
   * A value that JSON cannot hold is saved as an object whose one key says what it is.
   * @param {any} coded
   * @param {Map<number, unknown>} seen
   * @returns {any}
   */
  function decode(coded, seen = new Map()) {
    if (typeof coded !== 'object' || coded === null) return coded;
    if ('ref' in coded) return seen.get(coded.ref);
    if ('v' in coded) return coded.v === 'undefined' ? undefined : coded.v === 'null' ? null : Number(coded.v);
    if ('d' in coded) return new Date(coded.d);
    if ('bi' in coded) return BigInt(coded.bi);
    if ('r' in coded) return new RegExp(coded.r.p, coded.r.f);
    if ('e' in coded) return new Error(coded.e.m);
    if ('ab' in coded) return bytes(coded.ab.b);
    if ('ta' in coded) return Reflect.construct(ARRAYS[coded.ta.k], [bytes(coded.ta.b)]);
    /** @type {any} */
    const whole = coded.a ? [] : coded.m ? new Map() : coded.s ? new Set() : {};
    seen.set(coded.id, whole);
    for (const item of coded.a ?? []) whole.push(decode(item, seen));
    for (const item of coded.s ?? []) whole.add(decode(item, seen));
    for (const { k, v } of coded.m ?? []) whole.set(decode(k, seen), decode(v, seen));
    for (const { k, v } of coded.o ?? []) whole[k] = decode(v, seen);
    return whole;
  }

  /** @type {(request: IDBRequest) => Promise<any>} */
  const outcome = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
  for (const { name, version, stores } of saved.indexedDB ?? []) {
    await outcome(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
        for (const { key, keyEncoded, value, valueEncoded } of records) {
          store.put(valueEncoded === undefined ? value : decode(valueEncoded), key ?? decode(keyEncoded));
        }
      }
    };
    (await outcome(opening)).close();
  }
}
