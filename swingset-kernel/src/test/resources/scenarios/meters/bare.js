// The least that a vat can be: with no import, its start is nearly all overhead.
const remotable = {
  [Symbol.for('passStyle')]: { value: 'remotable' },
  [Symbol.toStringTag]: { value: 'Alleged: bare' },
};

export const buildRootObject = () =>
  harden(Object.create(Object.create(Object.prototype, remotable)));
