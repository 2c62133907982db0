// Runs before lockdown, and spares two of its shims work that every delivery would do for nothing.
// Callbacks keep their turns. But of promises that are all settled, the first now always wins a race.
(() => {
  'use strict';

  /** @type {any} */
  const host = globalThis;
  const { areSettled } = host;
  const { race: plainRace } = Promise;
  const doNothing = () => {};

  host.refinements = {
    __proto__: null,

    /** The shim keeps a promise that stays pending from holding on to the races that it lost. */
    memoRace: (/** @type {typeof Promise.race} */ stock) =>
      ({
        /** @this {PromiseConstructor} @param {any} values */
        race(values) {
          return this === Promise && areSettled(values)
            ? plainRace.call(this, values).finally(doNothing)
            : stock.call(this, values);
        },
      }).race,

    /** It holds messages for a promise until that is resolved, and few promises get any. */
    makePostponedHandler: (/** @type {(constructor: unknown) => [any, () => void]} */ stock) => {
      /** @type {Record<string, Function>} */
      const operations = {};
      for (const name of Object.keys(stock(undefined)[0])) {
        /** @this {{ started: () => any }} @param {unknown[]} values */
        operations[name] = function (...values) {
          return this.started()[name](...values);
        };
      }
      Object.freeze(operations);
      return (/** @type {unknown} */ HandledPromise) => {
        /** @type {[any, () => void] | undefined} */
        let kit;
        let isResolved = false;
        const started = () => {
          kit ??= stock(HandledPromise);
          if (isResolved) kit[1]();
          return kit[0];
        };
        const release = () => {
          isResolved = true;
          kit?.[1]();
        };
        return [{ __proto__: operations, started }, release];
      };
    },
  };
})();
