// @endo/zip 1.1.0 copies its whole buffer at every write, whether or not it is full. That is most of
// the time that a large bundle takes. This has it grow only when it must, which changes no byte.

const { BufferWriter } = await import(
  new URL('src/buffer-writer.js', import.meta.resolve('@endo/zip')).href
);

const grow = BufferWriter.prototype.ensureCanSeek;

/** @type {WeakMap<object, number>} */
const capacities = new WeakMap();

/** @this {object} @param {number} required */
BufferWriter.prototype.ensureCanSeek = function ensureCanSeek(required) {
  if (required > (capacities.get(this) ?? 0)) {
    grow.call(this, 2 * required);
    capacities.set(this, 2 * required);
  }
};

export {};
