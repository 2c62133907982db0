// The timer and vatAdmin, which have Agoric's APIs.
import type { Remote } from './chain.js';

export interface TimerBrand {
  isMyTimerService(timer: Remote<TimerService>): Promise<boolean>;
  isMyClock(clock: Remote<Clock>): Promise<boolean>;
}

export type Timestamp = {
  readonly timerBrand: Remote<TimerBrand>;
  /** In seconds since 1970. */
  readonly absValue: bigint;
};

export type When = bigint | Timestamp;

/** In seconds. */
export type Delay = bigint | { readonly timerBrand: Remote<TimerBrand>; readonly relValue: bigint };

/** It is woken after an upgrade only if it is durable. */
export type Waker = { wake(now: Timestamp): unknown } | Remote<{ wake(now: Timestamp): unknown }>;

export interface Clock {
  getCurrentTimestamp(): Promise<Timestamp>;
  getTimerBrand(): Promise<Remote<TimerBrand>>;
}

export interface TimerService extends Clock {
  setWakeup(when: When, waker: Waker, cancelToken?: object): Promise<Timestamp>;
  wakeAt(when: When, cancelToken?: object): Promise<Timestamp>;
  delay(delay: Delay, cancelToken?: object): Promise<Timestamp>;
  repeatAfter(delay: Delay, interval: Delay, waker: Waker, cancelToken?: object): Promise<void>;
  makeRepeater(delay: Delay, interval: Delay): Promise<Remote<Repeater>>;
  makeNotifier(delay: Delay, interval: Delay, cancelToken?: object): Promise<Remote<TimeNotifier>>;
  cancel(cancelToken: object): Promise<void>;
  getClock(): Promise<Remote<Clock>>;
}

export interface Repeater {
  schedule(waker: Waker): Promise<Timestamp>;
  disable(): Promise<void>;
}

export interface TimeNotifier {
  getUpdateSince(updateCount?: bigint): Promise<{ value: Timestamp; updateCount?: bigint }>;
}

export type BundleCap = Remote<unknown>;

export interface VatOptions {
  name?: string;
  vatParameters?: unknown;
  meter?: Remote<Meter>;
  survivesFaults?: boolean;
  keepsHistory?: boolean;
}

export interface NewVat<Root> {
  readonly root: Remote<Root>;
  readonly adminNode: Remote<AdminNode>;
}

export interface VatAdminService {
  getBundleCap(id: string): Promise<BundleCap>;
  waitForBundleCap(id: string): Promise<BundleCap>;
  getNamedBundleCap(name: string): Promise<BundleCap>;
  getBundleIDByName(name: string): Promise<string>;
  createVat<Root = unknown>(code: BundleCap, options?: VatOptions): Promise<NewVat<Root>>;
  createVatByName<Root = unknown>(name: string, options?: VatOptions): Promise<NewVat<Root>>;
  createMeter(remaining: bigint, threshold: bigint): Promise<Remote<Meter>>;
  createUnlimitedMeter(): Promise<Remote<Meter>>;
}

export interface AdminNode {
  upgrade(
    code: BundleCap,
    options?: { vatParameters?: unknown; upgradeMessage?: string },
  ): Promise<{ incarnationNumber: number }>;
  terminateWithFailure(reason: Error): Promise<void>;
  /** Settles when the vat ends. */
  done(): Promise<unknown>;
  changeOptions(options: object): Promise<void>;
}

export interface Meter {
  get(): Promise<{ remaining: bigint | 'unlimited'; threshold: bigint }>;
  addRemaining(computrons: bigint): Promise<void>;
  setThreshold(computrons: bigint): Promise<void>;
  close(): Promise<void>;
}
