// What the node answers. Times are in microseconds since 1970, by the node's clock.

/**
 * @typedef {{ startMicros: number, micros: number }} Span
 * @typedef {[start: number, micros: number, busy: number, firstStep: number, steps: number,
 *   background: boolean, faulted: boolean]} Bar
 * @typedef {{ vat: string, name: string, bars: Bar[] }} Row
 * @typedef {{ height: number, timeMillis: number, appHash: string, txs: number, deliveries: number,
 *   computrons: number, waiting: number, pace: number, finalizing: Span, committing: Span,
 *   rows: Row[] }} Block
 * @typedef {{ height: number, chunksApplied: number, chunks: number }} Restore
 * @typedef {{ status: 'ok' | 'restoring' | 'waiting' | 'stalled', height: number,
 *   idleSeconds: number, restore: Restore | null }} Health
 * @typedef {{ startedMicros: number, nowMicros: number, health: Health, blocks: Block[] }} Live
 * @typedef {{ id: number, cause: number | null, height: number, vat: string, name: string,
 *   step: number, type: string, data: string, fault: string | null, computrons: number,
 *   background: boolean, span: Span }} Step
 * @typedef {{ number: number, id: string, type: string, vat: string, name: string, height: number,
 *   change: boolean, action: string, sender: string, data: string, steps: number,
 *   computrons: number, state: 'no_result' | 'pending' | 'fulfilled' | 'rejected',
 *   result: string }} Call
 * @typedef {{ calls: Call[], more: boolean }} CallPage
 * @typedef {{ call: Call, steps: Step[],
 *   lines: { stepId: number, level: string, text: string }[] }} Followed
 * @typedef {{ state: string, result: string, queued_height: string }} Outcome
 * @typedef {{ payer: string, standing: 'FUNDED' | 'LOW' | 'PAUSED', left: string, owed: string,
 *   seconds_left?: string | null, bytes: string, rent_per_day: string, paid_for_work: string,
 *   paid_for_rent: string }} Funds
 * @typedef {{ id: string, name: string, worker_version: string, incarnation: string, step: string,
 *   hash: string, computrons: string, input_queue_length: string, owner: string, address: string,
 *   funds: Funds | null, bundle_id: string, java: string }} Vat
 * @typedef {{ pub_key: string, power: string, name: string }} Validator
 * @typedef {{ height: string, level: string, text: string }} ConsoleLine
 * @typedef {{ id?: string, name: string, hash: string }} NamedHash
 * @typedef {{ app_hash: string, kernel_hash: string, vats: NamedHash[], stores: NamedHash[],
 *   pagination: Pagination }} AppHash
 * @typedef {{ next_key: string | null }} Pagination
 * @typedef {{ height: number, stateBytes: number, compressedBytes: number, chunks: number }} Snapshot
 */

const PATIENCE_MILLIS = 10_000;
export const PAGE_SIZE = 100;

/** The node was reached, and said no. */
export class Refusal extends Error {}

/** The node gave no answer. */
export class Silence extends Error {}

/**
 * Paths are relative, so that a proxy may serve the node below one of its own.
 *
 * @param {string} path
 * @param {Record<string, string | number>} [parameters]
 */
const get = async (path, parameters = {}) => {
  const query = new URLSearchParams(Object.entries(parameters).map(([k, v]) => [k, `${v}`]));
  /** @param {unknown} cause */
  const fail = cause => Promise.reject(new Silence(`no answer at ${path}`, { cause }));
  const signal = AbortSignal.timeout(PATIENCE_MILLIS);
  const response = await fetch(`${path}?${query}`, { signal }).catch(fail);
  const body = await response.json().catch(fail);
  if (!response.ok) throw new Refusal(body.message);
  return body;
};

/** @param {number} offset */
const page = offset => ({ 'pagination.limit': PAGE_SIZE, 'pagination.offset': offset });

export const node = {
  /** @type {(after: number) => Promise<Live>} */
  live: after => get('dashboard/live', { after }),
  /** @type {(search: Record<string, string>) => Promise<CallPage>} */
  calls: search => get('dashboard/calls', search),
  /** @type {(id: string) => Promise<Followed>} */
  call: id => get('dashboard/call', { id }),
  /** @type {(hash: string, index: string) => Promise<Outcome>} */
  outcome: (hash, index) => get(`vatchain/v1/outcomes/${hash}/${index}`),
  /** @type {(vat: string, name: string) => Promise<{ changes: Call[], steps: Step[] }>} */
  history: (vat, name) => get('dashboard/vat', { vat, name }),
  /** @type {() => Promise<{ validators: Validator[] }>} */
  validators: () => get('vatchain/v1/validators'),
  /** @type {() => Promise<{ plan: { name: string, height: string, info: string } | null }>} */
  plan: () => get('cosmos/upgrade/v1beta1/current_plan'),
  /** @type {(vats: string[]) => Promise<Record<string, number>>} */
  sizes: vats => get('dashboard/sizes', { vats: vats.join() }),
  /** @type {() => Promise<{ kept: Snapshot[], writingBytes: number }>} */
  snapshots: () => get('dashboard/snapshots'),
  /** @type {() => Promise<{ chain_id: string, version: string }>} */
  status: () => get('vatchain/v1/status'),
  /** @type {(offset: number) => Promise<{ vats: Vat[], pagination: Pagination }>} */
  vats: offset => get('vatchain/v1/vats', page(offset)),
  /** @type {(id: string) => Promise<{ vat: Vat }>} */
  vat: id => get(`vatchain/v1/vats/${encodeURIComponent(id)}`),
  /** @type {(vat: string) => Promise<{ lines: ConsoleLine[] }>} */
  console: vat => get('vatchain/v1/console', { vat }),
  /** @type {(height: number) => Promise<AppHash>} */
  appHash: height => get('vatchain/v1/app_hash', { ...page(0), height }),
  /** @type {(path: string) => Promise<{ value: string }>} */
  data: path => get(`agoric/vstorage/data/${encodeURIComponent(path)}`),
  /**
   * @type {(path: string, offset: number) =>
   *   Promise<{ children: string[], pagination: Pagination }>}
   */
  children: (path, offset) =>
    get(`agoric/vstorage/children/${encodeURIComponent(path)}`, page(offset)),
};

/**
 * Gives a refusal as a value, for a panel to show. A lost connection still throws.
 *
 * @template T
 * @param {Promise<T>} answer
 */
export const orRefusal = answer =>
  answer.catch(error => {
    if (error instanceof Refusal) return error;
    throw error;
  });

/** @param {Span} span */
export const endOf = span => span.startMicros + span.micros;
