/// <reference types="ses" />
/// <reference path="./test.d.ts" />
import type { Chain, Device, Remote } from './chain.js';
import type { Baggage, VatData } from './stores.js';

export type * from './chain.js';
export type * from './services.js';
export type * from './stores.js';

declare global {
  var VatData: VatData;
}

export interface VatPowers {
  /** Calls a device. A device answers nothing. */
  D<Methods>(device: Device<Methods>): Methods;
  /** Ends the vat. */
  exitVat(completion?: unknown): void;
  exitVatWithFailure(reason: Error): void;
  testLog(...values: unknown[]): void;
}

/** What a vat's module exports as `buildRootObject`. It runs at the start, and at each upgrade. */
export type BuildRootObject<Parameters = object> = (
  vatPowers: VatPowers,
  parameters: Parameters & { chain: Remote<Chain> },
  baggage: Baggage,
) => object;
