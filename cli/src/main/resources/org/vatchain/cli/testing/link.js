// One chain in the `vatd test` that started this process, and all that has been heard of it.
import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * @typedef {import('@vatchain/test').ChainEvent} ChainEvent
 * @typedef {import('@vatchain/test').LogLine} LogLine
 * @typedef {{ json?: string, error?: string, thrown?: string[] }} Outcome
 * @typedef {{ height: number, time: number, events: ChainEvent[], logs: LogLine[],
 *   outcomes: Record<string, Outcome> }} News
 * @typedef {{ value?: any, error?: string, message?: string, news?: News }} Reply
 */

/** Nothing moves the chain but its test, so a test that only waits would wait for ever. */
const PATIENCE_MS = 5000;

/** @type {(url: string, body: object) => Promise<Reply>} */
const post = (url, body) =>
  new Promise((resolve, reject) => {
    request(url, { method: 'POST' }, reply => resolve(/** @type {Promise<Reply>} */ (json(reply))))
      .on('error', reject)
      .end(JSON.stringify(body, (_, value) => (typeof value === 'bigint' ? `${value}` : value)));
  });

export class Link {
  height = 0;
  time = 0;
  /** @type {ChainEvent[]} */
  events = [];
  /** @type {LogLine[]} */
  logs = [];

  #url = `${process.env.VATD_TEST_CHAINS}/${randomUUID()}`;
  /** The operations run in the order in which they were asked for. @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** By the hash of the call. @type {Map<string, (outcome: Outcome) => void>} */
  #unanswered = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #deadline;

  /** Gives an operation's value. @type {(operation: string, body?: object) => Promise<any>} */
  ask(operation, body = {}) {
    const fail = this.#failureHere();
    return this.#send(operation, body).then(({ value, error }) =>
      error === undefined ? value : fail(error),
    );
  }

  /** Gives what a vat's method returns. @type {(how: 'call' | 'read', body: object) => Promise<any>} */
  invoke(how, body) {
    const fail = this.#failureHere();
    /** @type {Promise<Outcome>} */
    const outcome = new Promise((settle, reject) => {
      const expect = (/** @type {string} */ hash) => void this.#unanswered.set(hash, settle);
      this.#send(how, body, how === 'call' ? expect : settle).then(({ value, error }) => {
        if (error !== undefined) settle({ error });
        // The test is busy with another operation when this one is rejected, and may handle it later.
        if (this.#unanswered.has(value)) result.catch(() => {});
      }, reject);
    });
    const result = outcome.then(({ json: text, error = '', thrown }) =>
      text === undefined ? fail(error, thrown) : JSON.parse(text),
    );
    return result;
  }

  async stop() {
    await this.ask('stop');
    clearTimeout(this.#deadline);
  }

  /**
   * @param {string} operation
   * @param {object} body
   * @param {(value: any) => void} [take] gets the value before the news is read
   */
  #send(operation, body, take) {
    const sent = this.#last.then(async () => {
      clearTimeout(this.#deadline);
      const {
        value,
        message,
        error = message,
        news,
      } = await post(`${this.#url}/${operation}`, body);
      if (error === undefined) take?.(value);
      if (news) this.#hear(news);
      return { value, error };
    });
    this.#last = sent.catch(() => {});
    return sent;
  }

  /** @param {News} news */
  #hear({ height, time, events, logs, outcomes }) {
    this.height = height;
    this.time = time;
    this.events = this.events.concat(events);
    this.logs = this.logs.concat(logs);
    for (const [hash, outcome] of Object.entries(outcomes)) {
      this.#unanswered.get(hash)?.(outcome);
      this.#unanswered.delete(hash);
    }
    if (this.#unanswered.size > 0) this.#deadline = setTimeout(() => this.#giveUp(), PATIENCE_MS);
  }

  #giveUp() {
    const error =
      'the call has no answer, and the chain is at rest; if it waits for a timer or for another call, await it after those';
    this.#unanswered.forEach(settle => settle({ error }));
    this.#unanswered.clear();
  }

  /** Makes errors whose stack has the vat's line, and then the line of the test that is here now. */
  #failureHere() {
    const testFrames = String(Error().stack)
      .split('\n')
      .slice(1)
      .filter(frame => !frame.includes(new URL('.', import.meta.url).href));
    const heard = this.logs.length;
    const thrownSince = () =>
      this.logs.slice(heard).flatMap(({ level, text }) => (level === 'thrown' ? [text] : []));

    return (/** @type {string} */ message, thrown = thrownSince()) => {
      const vatFrames = thrown.map(line => `    at ${line}`);
      const stack = [`Error: ${message}`, ...vatFrames, ...testFrames].join('\n');
      throw Object.assign(Error(message), { stack });
    };
  }
}
