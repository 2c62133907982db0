// Runs in the start compartment, between lockdown and the supervisor. Every error that leaves a vat
// or goes unhandled is logged through this console, which first tells the node where it came from.
(() => {
  /** @type {any} */
  const host = globalThis;
  const { console, harden, issueCommand, takePlaces } = host;
  const encoder = new TextEncoder();

  /** @param {unknown} error */
  const describe = error => {
    try {
      return `${error}`;
    } catch {
      return 'an error';
    }
  };

  /** An error's cause goes first. A cycle ends, since places can be taken only once. */
  const report = (/** @type {unknown} */ value) => {
    const reports = [];
    for (let error = value, places; (places = takePlaces(error));) {
      reports.push(JSON.stringify(['thrown', describe(error), places]));
      error = Object.getOwnPropertyDescriptor(error, 'cause')?.value;
    }
    for (const text of reports.reverse()) issueCommand(encoder.encode(text).buffer);
  };

  /** @param {string} level */
  const reporting =
    level =>
    (/** @type {unknown[]} */ ...values) => {
      for (const value of values) if (typeof value === 'object') report(value);
      console[level](...values);
    };

  const levels = ['debug', 'log', 'info', 'warn', 'error'];
  host.console = harden({
    ...console,
    ...Object.fromEntries(levels.map(level => [level, reporting(level)])),
  });
})();
