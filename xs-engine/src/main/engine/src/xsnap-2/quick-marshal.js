// Gives liveslots, and through it each contract, a passStyleOf and a marshal that do the common
// cases in C. Whatever C gives up on goes to Endo's own, so results and errors are Endo's.
(() => {
  'use strict';

  /** @typedef {{ body: string, slots: unknown[] }} CapData */

  /** @type {any} */
  const host = globalThis;
  const { decodeSmallcaps, encodeSmallcaps, harden, passStyleNumber } = host;
  const { Error } = globalThis;

  /** As pass_style.h numbers them. */
  const STYLES = harden([undefined, 'copyArray', 'copyRecord', 'tagged', 'promise', 'remotable']);

  /** @type {(value: unknown) => string} */
  let stockStyleOf;

  const passStyleOf = harden((/** @type {unknown} */ value) => {
    const type = typeof value;
    if (type === 'object' || type === 'function') {
      return STYLES[passStyleNumber(value, stockStyleOf)] ?? (value ? stockStyleOf(value) : 'null');
    }
    return type === 'symbol' ? stockStyleOf(value) : type;
  });

  /**
   * @param {any} stock
   * @param {(value: unknown) => string} slotOf
   * @param {(slot: string, iface?: string) => unknown} valueOf
   */
  const quicken = (stock, slotOf, valueOf) => {
    const toCapData = (/** @type {unknown} */ root) => {
      // An error need not be passable to be sent.
      /** @type {CapData | false | undefined} */
      const data = !(root instanceof Error) && encodeSmallcaps(root, stockStyleOf);
      if (!data) return stock.toCapData(root);
      const { slots } = data;
      for (let i = 0; i < slots.length; i += 1) slots[i] = slotOf(slots[i]);
      return harden(data);
    };

    const fromCapData = (/** @type {CapData} */ data) => {
      const { body, slots } = data;
      const value = decodeSmallcaps(body, slots, valueOf, stockStyleOf);
      if (value === slots) return stock.fromCapData(data);
      passStyleOf(harden(value));
      return value;
    };

    return harden({ toCapData, fromCapData, serialize: toCapData, unserialize: fromCapData });
  };

  /** For Endo's function, which would otherwise go through all that has passed here again. */
  host.knownStyleOf = (/** @type {unknown} */ value) => STYLES[passStyleNumber(value)];

  host.refinements = {
    __proto__: null,
    passStyleOf: (/** @type {typeof stockStyleOf} */ stock) => {
      stockStyleOf = stock;
      return passStyleOf;
    },
    assertPassable: () => harden((/** @type {unknown} */ value) => void passStyleOf(value)),
    makeMarshal:
      (/** @type {Function} */ stock) =>
      (/** @type {any} */ slotOf, /** @type {any} */ valueOf, /** @type {any} */ options) => {
        const marshal = stock(slotOf, valueOf, options);
        const suits = slotOf && valueOf && options?.serializeBodyFormat === 'smallcaps';
        return suits ? quicken(marshal, slotOf, valueOf) : marshal;
      },
  };
})();
