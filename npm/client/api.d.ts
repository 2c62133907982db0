import type { Coin, GeneratedType, OfflineSigner } from '@cosmjs/proto-signing';
import type { AminoConverters, SigningStargateClient, StargateClient } from '@cosmjs/stargate';
import type { Message } from './fields.js';

export type * from './fields.js';

/** @param rpc the http or https URL of a node's CometBFT RPC */
export function connect(rpc: string): Promise<Chain>;

export interface Chain {
  /** For balances, accounts, blocks and searches. */
  readonly cosmjs: StargateClient;
  /** `Methods` is the type of the object that the vat publishes. */
  vat<Methods = AnyMethods>(name: string): Vat<Methods>;
  /** The same chain, with the signer's first account to send transactions from. */
  withSigner(signer: OfflineSigner, options?: SignerOptions): Promise<SigningChain>;
  /** Yields the value at a path of vstorage, if it has one, and then each that is set there. */
  follow(path: string, options?: FollowOptions): AsyncGenerator<Update, void>;
  /** Yields each block event of this type that has these indexed attributes: one or more. */
  events(
    type: string,
    attributes: Attributes,
    options?: FollowOptions,
  ): AsyncGenerator<Event, void>;
}

export interface SignerOptions {
  /** By default, 0.01 of the coin that the node takes. */
  gasPrice?: string;
  /** Calls are made in this account's name, under its grant. The signer must be a direct one. */
  granter?: string;
  /** This account pays the fees, under its allowance. */
  feeGranter?: string;
}

export interface SigningChain extends Chain {
  readonly address: string;
  readonly cosmjs: SigningStargateClient;
  vat<Methods = AnyMethods>(name: string): CallableVat<Methods>;
  /** Sends a message for a vat or a bundle, and gives its outcome's result. */
  send(message: Message, options?: SendOptions): Promise<unknown>;
}

export interface Vat<Methods> {
  /** Runs a method on a copy of the vat, for free. */
  read<Name extends keyof Methods & string>(
    method: Name,
    ...rest: ArgsAnd<Methods[Name], { sender?: string }>
  ): Promise<Result<Methods[Name]>>;
  /** Yields what the vat emits. `type` is one of the attributes. */
  events(attributes?: Attributes, options?: FollowOptions): AsyncGenerator<Event, void>;
}

export interface CallableVat<Methods> extends Vat<Methods> {
  /** Runs a method by a transaction, and waits for its answer, in whichever block that comes. */
  call<Name extends keyof Methods & string>(
    method: Name,
    ...rest: ArgsAnd<Methods[Name], SendOptions & { funds?: readonly Coin[] }>
  ): Promise<Result<Methods[Name]>>;
}

export interface SendOptions {
  /** By default, 1.4 times what a simulation uses. */
  gas?: number;
  memo?: string;
  /** Stops the waiting. It does not take the transaction back. */
  signal?: AbortSignal;
}

export interface FollowOptions {
  /** Begin with the block after this height, and not with the present. */
  after?: number;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
}

export interface Update {
  readonly height: number;
  /** Undefined once it is deleted. */
  readonly value: string | undefined;
}

/** An undefined value matches any. */
export type Attributes = Readonly<Record<string, string | undefined>>;

export interface Event {
  readonly height: number;
  readonly attributes: Readonly<Record<string, string>>;
}

/** The vat, or the kernel, said no. Any other error is the node's or the transaction's. */
export class Rejection extends Error {
  /** Undefined for a read. */
  readonly txHash: string | undefined;
  /** The call's coins, such as `5ubld`, if the vat has kept them; or else empty. */
  readonly keptFunds: string;
}

/** The `authorization` of a `MsgGrant` that lets a key call one vat. */
export function callAuthorization(limits: {
  vat: string;
  /** By default, any. */
  methods?: readonly string[];
  /** What the calls may bring in all. By default, nothing. */
  spendLimit?: readonly Coin[];
}): { typeUrl: string; value: Uint8Array };

/** Vatchain's messages, for a `Registry` of your own. */
export const registryTypes: readonly [typeUrl: string, type: GeneratedType][];

/** The same, for `AminoTypes`. The prefix is `agoric` by default. */
export function createAminoConverters(prefix?: string): AminoConverters;

export interface ChainOptions {
  chainId: string;
  rpc: string;
  rest: string;
  chainName?: string;
  prefix?: string;
  /** The coin that fees are paid in. */
  denom?: string;
  gasPrice?: number;
}

/** What Keplr's `experimentalSuggestChain` takes. */
export function chainInfo(options: ChainOptions): ChainInfo;

export interface ChainInfo {
  chainId: string;
  chainName: string;
  rpc: string;
  rest: string;
  bip44: { coinType: number };
  bech32Config: Record<`bech32Prefix${'Acc' | 'Val' | 'Cons'}${'Addr' | 'Pub'}`, string>;
  currencies: Currency[];
  feeCurrencies: (Currency & { gasPriceStep: { low: number; average: number; high: number } })[];
}

export interface Currency {
  coinDenom: string;
  coinMinimalDenom: string;
  coinDecimals: number;
}

/** A vat's value, as it reaches a client. */
export type Plain<T> = T extends bigint | Error
  ? string
  : T extends undefined | void
    ? null
    : T extends object
      ? { -readonly [Key in keyof T]: Plain<T[Key]> }
      : T;

type AnyMethods = Record<string, (caller: unknown, ...args: unknown[]) => unknown>;

type Result<Method> = Method extends (...args: never) => infer Value
  ? Plain<Awaited<Value>>
  : never;

/** A method's arguments after the caller, which may be left out if it needs none, and options. */
type ArgsAnd<Method, Options> = Method extends (caller: never, ...args: infer Args) => unknown
  ? [] extends Args
    ? [args?: Args, options?: Options]
    : [args: Args, options?: Options]
  : never;
