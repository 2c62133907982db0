// @vatchain/test. Its declarations say what each part does.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { Link } from './link.js';

/** @import { Code, TestChain, TestVat } from '@vatchain/test' */

/** @param {string} rule @param {unknown} given */
const misuse = (rule, given) => TypeError(`${rule}, not ${inspect(given, { depth: 0 })}`);

/**
 * A misspelt option would otherwise test something else than its author meant.
 *
 * @template {object} Options
 * @param {Options} options
 * @param {(keyof Options & string)[]} known
 */
const only = (options, known) => {
  const rule = `the options are { ${known.join(', ')} }`;
  if (typeof options !== 'object' || options === null) throw misuse(rule, options);
  const unknown = Object.keys(options).find(key => !known.some(name => name === key));
  if (unknown !== undefined) throw misuse(rule, unknown);
  return options;
};

/** Node.js runs each test file as a program of its own. @param {Code} code */
const locate = code => {
  if (code instanceof URL) return fileURLToPath(code);
  if (typeof code !== 'string') throw misuse('the code is a path, a URL or java:NAME', code);
  return code.startsWith('java:') ? code : path.resolve(path.dirname(process.argv[1]), code);
};

/** An object with every method but `then`. @param {(method: string, args: unknown[]) => unknown} invoke */
const anyMethods = invoke =>
  new Proxy(/** @type {any} */ ({}), {
    get: (_, method) =>
      typeof method === 'string' && method !== 'then'
        ? (/** @type {unknown[]} */ ...args) => invoke(method, args)
        : undefined,
  });

/** A stream cell has all the values of one block. Any other text is the value. @param {string} text */
const lastValue = text => {
  if (text.startsWith('{"blockHeight":"')) return JSON.parse(text).values.at(-1);
  return text === '' ? undefined : text;
};

/**
 * @param {Link} link
 * @param {{ name: string, address: string }} deployed
 * @param {string} lastCode
 * @returns {TestVat}
 */
const makeVat = (link, { name, address }, lastCode) => ({
  name,
  address,
  from: (sender, funds) =>
    anyMethods((method, args) => link.invoke('call', { vat: name, method, args, sender, funds })),
  read: sender =>
    anyMethods((method, args) => link.invoke('read', { vat: name, method, args, sender })),
  async upgrade(code = lastCode, options = {}) {
    const { parameters, replay } = only(options, ['parameters', 'replay']);
    const next = locate(code);
    await link.ask('upgrade', { name, code: next, parameters, replay });
    lastCode = next;
  },
});

/** @type {typeof import('@vatchain/test').startChain} */
export const startChain = async (t, options = {}) => {
  if (typeof t?.after !== 'function') {
    throw TypeError('startChain takes the context of a test: test(name, async t => startChain(t))');
  }
  const { coins } = only(options, ['coins']);
  const link = new Link();
  t.after(async () => {
    if (!t.passed)
      link.logs.forEach(line => t.diagnostic(`[${line.vat} ${line.level}] ${line.text}`));
    await link.stop();
  });
  let saves = 0;

  /** @type {TestChain} */
  const chain = {
    accounts: await link.ask('start', { coins }),
    addAccount: held => link.ask('addAccount', { coins: held }),
    async deploy(code, choices = {}) {
      const { name, parameters = {} } = only(choices, ['name', 'parameters']);
      const first = locate(code);
      return makeVat(link, await link.ask('deploy', { name, code: first, parameters }), first);
    },
    balance: async (address, denom) => BigInt(await link.ask('balance', { address, denom })),
    send: async (sender, to, sent) => void (await link.ask('send', { sender, to, coins: sent })),
    storage: async at => lastValue(await link.ask('storage', { path: at })),
    events: type => link.events.filter(event => type === undefined || event.type === type),
    async advanceTime(seconds) {
      if (!Number.isInteger(Number(seconds))) throw misuse('time moves by whole seconds', seconds);
      await link.ask('advanceTime', { seconds: BigInt(seconds) });
    },
    async save() {
      const name = `${(saves += 1)}`;
      await link.ask('save', { name });
      const { events } = link;
      return async () => {
        await link.ask('restore', { name });
        link.events = events;
      };
    },
    get logs() {
      return link.logs;
    },
    get height() {
      return link.height;
    },
    get time() {
      return link.time;
    },
  };
  return chain;
};
