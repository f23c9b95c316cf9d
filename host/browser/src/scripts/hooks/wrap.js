// The hooks are the only script that runs in the page's own world, where they see what no other world can. They talk
// to the agent through events on `performance`, which both worlds share and `document.open` spares.

export const channel = performance;
export const dispatch = channel.dispatchEvent.bind(channel);
export const Message = CustomEvent;
export const { apply } = Reflect;

/**
 * Replaces a built-in function with one that still looks native.
 * @param {object} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function wrap(owner, name, call) {
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply: call }));
}

/**
 * Like `wrap`, for one half of a built-in property.
 * @param {object} prototype
 * @param {string} name
 * @param {'get' | 'set'} half
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function wrapAccessor(prototype, name, half, call) {
  const property = Object.getOwnPropertyDescriptor(prototype, name);
  if (!property?.[half]) return;
  wrap(property, half, call);
  Object.defineProperty(prototype, name, property);
}

/**
 * Has `notice` called after a built-in property is set.
 * @param {object} prototype
 * @param {string} name
 * @param {(self: any, value: unknown) => void} notice
 */
export function watchSetter(prototype, name, notice) {
  wrapAccessor(prototype, name, 'set', (original, self, args) => {
    apply(original, self, args);
    notice(self, args[0]);
  });
}
