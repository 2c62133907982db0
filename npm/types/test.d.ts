/** What `vatd test` gives to a contract's tests. */
declare module '@vatchain/test' {
  /** Such as `5ubld`, or `5ubld,20uist`. */
  export type Coins = string;

  /** A source or a bundle, relative to the test's file, or else `java:NAME`. */
  export type Code = string | URL;

  /** The part of Node's test context that a chain needs. */
  export interface Context {
    after(hook: () => Promise<void>): void;
    diagnostic(message: string): void;
    readonly passed?: boolean;
  }

  /**
   * Starts a new chain, which stops when the test ends. If the test fails, the vats' console is
   * shown. Each account holds `coins`, by default 10¹² `ubld`.
   */
  export function startChain(t: Context, options?: { coins?: Coins }): Promise<TestChain>;

  /** It charges no fees, and has done all that it can by the time that a method of it returns. */
  export interface TestChain {
    readonly accounts: Readonly<Record<'authority' | 'alice' | 'bob' | 'carol', string>>;
    readonly height: number;
    /** In seconds. It is the start of 2030 until it is moved. */
    readonly time: number;
    /** All that the vats have logged. */
    readonly logs: readonly LogLine[];

    /** Deploys as the authority. `Methods` is the type of the object that the vat publishes. */
    deploy<Methods = any>(
      code: Code,
      options?: { name?: string; parameters?: object },
    ): Promise<TestVat<Methods>>;
    /** Moves time forward in one step, and runs the timers that are then due. */
    advanceTime(seconds: number | bigint): Promise<void>;
    /** Gives the address of a further sender, who holds what the others began with unless told. */
    addAccount(coins?: Coins): Promise<string>;
    /** The denomination is `ubld` unless told. */
    balance(address: string, denom?: string): Promise<bigint>;
    send(sender: string, to: string, coins: Coins): Promise<void>;
    /** The last value that was set at a path, such as `published.auction.status`. */
    storage(path: string): Promise<string | undefined>;
    /** The events so far, of one type or of all. Those that a vat emits are `vat.NAME`. */
    events(type?: string): ChainEvent[];
    /** Gives a function that returns the chain to its present state, height and time. */
    save(): Promise<() => Promise<void>>;
  }

  export interface TestVat<Methods = any> {
    readonly name: string;
    readonly address: string;
    /** Its methods as transactions. A call that waits for a timer settles once time is moved. */
    from(sender: string, funds?: Coins): Calls<Methods>;
    /** Its methods as free reads, which change nothing. */
    read(sender?: string): Calls<Methods>;
    /** The code and the parameters are the last ones unless told. */
    upgrade(code?: Code, options?: { parameters?: object; replay?: boolean }): Promise<void>;
  }

  export interface ChainEvent {
    readonly type: string;
    readonly height: number;
    readonly attributes: Readonly<Record<string, string>>;
  }

  export interface LogLine {
    readonly vat: string;
    readonly level: string;
    readonly text: string;
  }

  /** The methods without their first parameter, which the chain supplies. */
  export type Calls<Methods> = 0 extends 1 & Methods
    ? any
    : {
        [Name in keyof Methods]: Methods[Name] extends (caller: any, ...args: infer A) => infer R
          ? (...args: A) => Promise<Plain<Awaited<R>>>
          : never;
      };

  /** A result, as JSON carries it. */
  export type Plain<T> = T extends bigint
    ? string
    : T extends void
      ? null
      : T extends object
        ? { [Key in keyof T]: Plain<T[Key]> }
        : T;
}
