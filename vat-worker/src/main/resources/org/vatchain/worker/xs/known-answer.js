// Visits each way in which CPUs, compilers and C libraries differ. What it finds stays on the heap,
// which is hashed along with the script's value and its computrons.
(() => {
  const found = [
    [1e30 | 0, -1e30 >>> 0, NaN | 0, 2147483647 * 3, -2147483648 % -1, 0.1 * 3 - 0.3],
    [(0.1).toString(3), (1e21).toFixed(2), parseFloat('2.2250738585072011e-308')],
    [new Date(2020, 1, 1).getTime(), String(new Date(1e12))],
    ['\u00e9'.charCodeAt(0), '\u00e9' < 'z', 'Stra\u00dfe'.toUpperCase(), 'a'.localeCompare('B')],
    [7n ** 200n % 1000003n, /(\p{L}+)\d/u.exec('12\u00e9t\u00e93')],
  ];
  Object.assign(globalThis, { found });
  return found.join('\n');
})();
