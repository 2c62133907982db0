import type { RemotableBrand } from '@endo/eventual-send';
import type { TimerService, VatAdminService } from './services.js';

/** An object of another vat, or of the chain. Only `E(…)` can call its methods. */
export type Remote<Methods> = RemotableBrand<object, Methods>;

declare const methods: unique symbol;

/** Only `vatPowers.D(…)` can call its methods. */
export interface Device<Methods> {
  readonly [methods]: Methods;
}

export type Coin = {
  readonly denom: string;
  /** A decimal number. */
  readonly amount: string;
};

export type CoinToPay = {
  readonly denom: string;
  readonly amount: bigint | number | string;
};

/** The first argument of every published method. The chain supplies it. */
export type Caller = {
  /**
   * Who signed the transaction, or `channel-0/cosmos1…` for a call from another chain, which only
   * an `ibcPayable` method gets. In a read, it is whoever the reader names, or empty.
   */
  readonly sender: string;
  /** The coins that came with the call. Only a payable method gets any. */
  readonly funds: readonly Coin[];
  /** Of the block that holds the transaction, or that is read. */
  readonly height: bigint;
  /** That block's time, in whole seconds on the timer's clock. */
  readonly time: bigint;
};

/** The methods of an object that transactions can call. */
export type Published<Methods> = {
  [Name in keyof Methods as Methods[Name] extends Function ? Name : never]: (
    caller: Caller,
    ...args: never[]
  ) => unknown;
};

export interface Chain {
  /** Lets transactions call this object under the vat's name, in place of any earlier one. */
  publish<Methods extends object>(
    object: Methods & Published<Methods>,
    options?: {
      /** The methods that take coins from this chain's accounts. */
      payable?: readonly (keyof Methods & string)[];
      /** Those that take calls from other chains, whose senders need `transfer` and not `pay`. */
      ibcPayable?: readonly (keyof Methods & string)[];
    },
  ): Promise<void>;
  /** Offers an object to other vats. It cannot be the published one. */
  share(object: object): Promise<void>;
  /** The object that a named vat shares. It waits until there is one. */
  lookup<Methods = unknown>(name: string): Promise<Remote<Methods>>;
  /** Adds an indexed event, `vat.NAME`, to the block. */
  emit(
    type: string,
    attributes?: Readonly<Record<string, string | number | bigint | boolean>>,
  ): Promise<void>;

  /** The address that holds the vat's coins. */
  getAddress(): Promise<string>;
  /** A decimal number. */
  getBalance(denom: string): Promise<string>;
  /** Sends all of the coins, or rejects. */
  pay(address: string, coins: readonly CoinToPay[]): Promise<void>;
  /**
   * Sends a coin to `channel-0/cosmos1…`, on another chain. It fulfils when that chain has
   * acknowledged it. If it rejects, the vat has the coin again.
   */
  transfer(
    to: string,
    coin: CoinToPay,
    options?: { memo?: string; timeoutSeconds?: bigint | number },
  ): Promise<void>;
  /** Pays towards the vat's own bills. */
  fund(coins: readonly CoinToPay[]): Promise<void>;

  /** The node `published.NAME`. */
  getStorageNode(): Promise<Remote<StorageNode>>;
  getTimer(): Promise<Remote<TimerService>>;
  getVatAdmin(): Promise<Remote<VatAdminService>>;
}

export interface StorageNode {
  getPath(): Promise<string>;
  /** With `sequence: false`, the node holds bare text in place of a stream cell. */
  makeChildNode(name: string, options?: { sequence?: boolean }): Promise<Remote<StorageNode>>;
  setValue(text: string): Promise<void>;
  /** Removes this node and those below it, or some of many. Gives whether all are gone. */
  remove(): Promise<boolean>;
  getStoreKey(): Promise<StoreKey>;
  /** Writes at no cost of a promise. */
  getDevice(): Promise<Device<{ setValue(text: string): void }>>;
}

export type StoreKey = {
  readonly storeName: string;
  readonly storeSubkey: string;
  readonly dataPrefixBytes: string;
  readonly noDataValue: string;
};
