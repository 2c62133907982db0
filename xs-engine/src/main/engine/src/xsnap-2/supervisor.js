// Stands between the node and liveslots, in the place of Agoric's supervisor, whose messages it
// keeps. That one checks each of them twice more, though the node and liveslots already do.
(() => {
  'use strict';

  /** @type {any} */
  const host = globalThis;
  const { gc, harden, issueAsciiCommand, issueCommand, setImmediate } = host;
  const { parse, stringify } = JSON;
  const encoder = new TextEncoder();
  const decoder = new TextDecoder();
  const encode = (/** @type {string} */ text) => encoder.encode(text).buffer;

  /** What Agoric's bundle exports, once it has loaded. @type {Record<string, Function>} */
  const agoric = {};
  for (const name of ['importBundle', 'makeGcAndFinalize', 'makeLiveSlots']) {
    host.refinements[name] = (/** @type {Function} */ stock) => (agoric[name] = stock);
  }

  const say = (/** @type {unknown[]} */ ...words) => void issueCommand(encode(stringify(words)));

  /** @param {unknown[]} fields */
  const syscall = fields => {
    const text = stringify(['syscall', fields]);
    const answer = issueAsciiCommand(text) ?? issueCommand(encode(text));
    if (typeof answer === 'string') return parse(answer);
    const [status, value] = parse(decoder.decode(answer));
    if (status !== 'ok') throw Error(`syscall.${fields[0]} failed: ${value}`);
    return value;
  };

  /** @type {Record<string, (...values: unknown[]) => unknown>} */
  const syscalls = harden({
    vatstoreGet: (/** @type {unknown} */ key) => syscall(['vatstoreGet', key]) ?? undefined,
    vatstoreSet: (/** @type {unknown} */ key, /** @type {unknown} */ value) =>
      syscall(['vatstoreSet', key, value]),
    send: (/** @type {unknown[]} */ ...fields) =>
      syscall(['send', fields[0], { methargs: fields[1], result: fields[2] }]),
    ...Object.fromEntries(
      [
        ...['resolve', 'subscribe', 'vatstoreDelete', 'vatstoreGetNextKey', 'callNow', 'exit'],
        ...['dropImports', 'retireImports', 'retireExports', 'abandonExports'],
      ].map(name => [name, (/** @type {unknown[]} */ ...fields) => syscall([name, ...fields])]),
    ),
  });

  /** The meter never stops here, so there is nothing for liveslots to be sure of. */
  const meterControl = {
    assertIsMetered() {},
    assertNotMetered() {},
    runWithoutMetering: (/** @type {() => unknown} */ work) => work(),
    runWithoutMeteringAsync: (/** @type {() => unknown} */ work) => Promise.resolve().then(work),
    unmetered: (/** @type {Function} */ work) => work,
  };

  /** The start compartment's console formats a line, and hands it to the global `print`. */
  const printerFor =
    (/** @type {string} */ source, /** @type {string} */ level) =>
    (/** @type {unknown[]} */ ...words) =>
      say('sourcedConsole', source, level, ...words);

  const consoleFor = (/** @type {string} */ source) => {
    const loggerFor = (/** @type {string} */ level) => {
      const log = host.console[level];
      const print = printerFor(source, level);
      return (/** @type {unknown[]} */ ...values) => {
        const former = host.print;
        host.print = print;
        try {
          log(...values);
        } finally {
          host.print = former;
        }
      };
    };
    const levels = ['debug', 'log', 'info', 'warn', 'error'];
    return harden(Object.fromEntries(levels.map(level => [level, loggerFor(level)])));
  };

  /** As Agoric's tests expect their values. @type {(key: string, value: unknown) => unknown} */
  const shorten = (_key, value) => {
    if (typeof value === 'bigint') return Number(value);
    const isLong = typeof value === 'string' && value.length >= 40;
    return isLong ? `${value.slice(0, 15)}...${value.slice(-15)}` : value;
  };

  const testLog = (/** @type {unknown[]} */ ...values) =>
    say(
      'testLog',
      ...values.map(each => (typeof each === 'string' ? each : stringify(each, shorten))),
    );

  /** @param {string} vat @param {unknown} bundle @param {unknown} options */
  const makeDispatch = (vat, bundle, options) => {
    const { assert, Base64, HandledPromise } = host;
    const globals = {
      console: consoleFor('vat'),
      assert,
      HandledPromise,
      TextEncoder,
      TextDecoder,
      Base64,
    };
    /** @param {object} endowments @param {object} inescapableGlobalProperties */
    const load = async (endowments, inescapableGlobalProperties) => {
      const namespace = await agoric.importBundle(bundle, {
        endowments: { ...globals, ...endowments },
        inescapableGlobalProperties,
      });
      // Or every snapshot would carry it.
      bundle = undefined;
      return namespace;
    };
    const tools = harden({
      WeakRef,
      FinalizationRegistry,
      waitUntilQuiescent: () => new Promise(setImmediate),
      gcAndFinalize: agoric.makeGcAndFinalize(gc),
      meterControl,
    });
    return agoric.makeLiveSlots(syscalls, vat, { testLog }, options, tools, consoleFor('ls'), load)
      .dispatch;
  };

  const DONE = encode('["ok",null,null]');

  /** @type {(delivery: unknown) => Promise<unknown>} */
  let dispatch;

  /** The engine takes the `result` once the vat is quiet. @param {ArrayBuffer} bytes */
  const handleCommand = bytes => {
    const command = parse(decoder.decode(bytes));
    if (command[0] === 'setBundle') {
      dispatch = makeDispatch(command[1], command[2], command[3]);
      return { result: encode('["dispatchReady"]') };
    }
    /** @type {{ result?: ArrayBufferLike }} */
    const report = {};
    dispatch(command[1]).then(
      () => (report.result = DONE),
      error => {
        host.console.warn(`error during vat dispatch() of ${command[1]}`, error);
        report.result = encode(stringify(['error', `${error}`, null]));
      },
    );
    return report;
  };

  host.takeOver = () => {
    host.handleCommand = handleCommand;
    host.print = printerFor('xsnap', 'error');
  };
})();
