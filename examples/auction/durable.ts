import type { Baggage, MapStore } from '@vatchain/types';

/** Makes a value at the vat's first start, and finds the same one after each upgrade. */
export const provide = <T>(baggage: Baggage, name: string, make: () => T): T => {
  if (!baggage.has(name)) baggage.init(name, make());
  return baggage.get(name);
};

export const provideMap = <Key, Value>(baggage: Baggage, name: string): MapStore<Key, Value> =>
  provide(baggage, name, () => VatData.makeScalarBigMapStore<Key, Value>(name, { durable: true }));
