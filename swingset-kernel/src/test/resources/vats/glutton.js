import { Far } from '@endo/far';

// Liveslots stores no value of over 10,000,000 characters.
const VALUE_BYTES_MAX = 9 << 20;

/** Takes as much room as it is told to, in its vatstore or in its heap. */
export function buildRootObject(_vatPowers, _parameters, baggage) {
  const kept = [];
  return Far('root', {
    store(name, bytes) {
      for (let left = bytes; left > 0; left -= VALUE_BYTES_MAX) {
        const key = `${name}/${Math.ceil(left / VALUE_BYTES_MAX)}`;
        const value = key.padEnd(1024, '.').repeat(Math.min(left, VALUE_BYTES_MAX) / 1024);
        if (baggage.has(key)) baggage.set(key, value);
        else baggage.init(key, value);
      }
    },
    grow: bytes => kept.push(new Uint8Array(bytes).fill(1)),
  });
}
