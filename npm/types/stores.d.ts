// The stores and kinds of liveslots. They are assignable to those of @agoric/store.
import type { RemotableObject } from '@endo/pass-style';

export interface WeakSetStore<Key> extends RemotableObject {
  has(key: Key): boolean;
  add(key: Key): void;
  /** Throws if the key is absent. */
  delete(key: Key): void;
  addAll(keys: Iterable<Key> | object): void;
}

export interface SetStore<Key> extends WeakSetStore<Key> {
  /** In the order of the keys. */
  keys(pattern?: unknown): Iterable<Key>;
  values(pattern?: unknown): Iterable<Key>;
  snapshot(pattern?: unknown): any;
  getSize(pattern?: unknown): number;
  clear(pattern?: unknown): void;
}

export interface WeakMapStore<Key, Value> extends RemotableObject {
  has(key: Key): boolean;
  /** Throws if the key is absent, as do `set` and `delete`. */
  get(key: Key): Value;
  /** Throws if the key is present. A value must be hardened. */
  init(key: Key, value: Value): void;
  set(key: Key, value: Value): void;
  delete(key: Key): void;
  addAll(entries: Iterable<[Key, Value]> | object): void;
}

export interface MapStore<Key, Value> extends WeakMapStore<Key, Value> {
  /** In the order of the keys. */
  keys(keyPattern?: unknown, valuePattern?: unknown): Iterable<Key>;
  values(keyPattern?: unknown, valuePattern?: unknown): Iterable<Value>;
  entries(keyPattern?: unknown, valuePattern?: unknown): Iterable<[Key, Value]>;
  snapshot(keyPattern?: unknown, valuePattern?: unknown): any;
  getSize(keyPattern?: unknown, valuePattern?: unknown): number;
  clear(keyPattern?: unknown, valuePattern?: unknown): void;
}

/** What a vat keeps across upgrades. */
export type Baggage = MapStore<string, any>;

export interface StoreOptions {
  durable?: boolean;
  keyShape?: unknown;
  valueShape?: unknown;
}

export interface KindHandle {
  readonly [Symbol.toStringTag]: string;
}

type Behavior<Context> = Record<string, (context: Context, ...args: any[]) => unknown>;

type Instance<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (context: any, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

type DefineKind<Tag> = <
  Args extends unknown[],
  State,
  Methods extends Behavior<{ state: State; self: any }>,
>(
  tag: Tag,
  init: (...args: Args) => State,
  behavior: Methods,
  options?: object,
) => (...args: Args) => Instance<Methods>;

type DefineKindMulti<Tag> = <
  Args extends unknown[],
  State,
  Facets extends Record<string, Behavior<{ state: State; facets: any }>>,
>(
  tag: Tag,
  init: (...args: Args) => State,
  behavior: Facets,
  options?: object,
) => (...args: Args) => { [Name in keyof Facets]: Instance<Facets[Name]> };

export interface VatData {
  makeScalarBigMapStore<Key, Value>(label: string, options?: StoreOptions): MapStore<Key, Value>;
  makeScalarBigWeakMapStore<Key, Value>(
    label: string,
    options?: StoreOptions,
  ): WeakMapStore<Key, Value>;
  makeScalarBigSetStore<Key>(label: string, options?: StoreOptions): SetStore<Key>;
  makeScalarBigWeakSetStore<Key>(label: string, options?: StoreOptions): WeakSetStore<Key>;
  canBeDurable(value: unknown): boolean;

  makeKindHandle(tag: string): KindHandle;
  defineKind: DefineKind<string>;
  defineKindMulti: DefineKindMulti<string>;
  defineDurableKind: DefineKind<KindHandle>;
  defineDurableKindMulti: DefineKindMulti<KindHandle>;

  providePromiseWatcher(
    handle: KindHandle,
    onFulfilled?: (value: any, ...args: any[]) => void,
    onRejected?: (reason: any, ...args: any[]) => void,
  ): object;
  /** Tells a durable watcher how a promise settles, even after an upgrade. */
  watchPromise(promise: Promise<unknown>, watcher: object, ...args: unknown[]): void;
}
