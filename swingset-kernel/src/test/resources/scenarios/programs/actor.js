/* global VatData */
import { E, Far } from '@endo/far';

const outcome = promise => promise.then(value => value, () => 'rejected');

/** Makes, holds, calls and lets go of objects and promises on the driver's orders. */
export function buildRootObject(vatPowers, { name, broken }, baggage) {
  const provide = (key, make) => {
    if (!baggage.has(key)) baggage.init(key, make());
    return baggage.get(key);
  };
  const makeDurable = VatData.defineDurableKind(
    provide('kind', () => VatData.makeKindHandle('thing')),
    label => ({ label, pokes: 0 }),
    { poke: ({ state }) => `${state.label}#${(state.pokes += 1)}` },
  );
  const makeEphemeral = label => {
    let pokes = 0;
    return Far('thing', { poke: () => `${label}#${(pokes += 1)}` });
  };
  const stores = {
    heap: new Map(),
    durable: provide('shelf', () => VatData.makeScalarBigMapStore('shelf', { durable: true })),
  };
  const held = key => stores.heap.get(key) ?? (stores.durable.has(key) ? stores.durable.get(key) : undefined);
  const drop = key => {
    stores.heap.delete(key);
    if (stores.durable.has(key)) stores.durable.delete(key);
  };
  const met = new WeakSet();
  const pending = new Map();
  if (broken) throw Error('cannot start');

  return Far(name, {
    echo: value => value,
    make: (durable, label) => (durable ? makeDurable : makeEphemeral)(label),
    hold(key, thing, durably) {
      drop(key);
      if (durably && VatData.canBeDurable(thing)) stores.durable.init(key, thing);
      else stores.heap.set(key, thing);
    },
    drop,
    fetch: held,
    holds: (key, thing) => held(key) === thing,
    poke: key => (held(key) ? outcome(E(held(key)).poke()) : 'nothing'),
    meet: thing => met.has(thing) || !met.add(thing),
    pending: label => new Promise((resolve, reject) => pending.set(label, { resolve, reject })),
    settle(label, how, value) {
      pending.get(label)[how](value);
      pending.delete(label);
    },
    observe: promise => promise.then(() => 'fulfilled', reason => reason.name),
    exit: failed => (failed ? vatPowers.exitVatWithFailure : vatPowers.exitVat)(`${name} left`),
  });
}
