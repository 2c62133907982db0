import { E, Far } from '@endo/far';
import { range, statusOf } from '../lib/cases.js';
import { hex, mix, mixString } from '../lib/mix.js';

const ACTORS = 3;
const STEPS = 30;
const KEYS = 3;

const outcome = promise => promise.then(value => value ?? 'none', () => 'rejected');

// A seeded program over three vats. Each step waits for all that it caused, so the
// trace depends only on what every correct kernel guarantees.
const runProgram = async (admin, bundlecap, seed) => {
  let state = mix(seed, 1);
  const below = bound => (state = mix(state, 7)) % bound;
  const pick = items => items[below(items.length)];
  let serial = 0;

  const create = async () => {
    const vatParameters = { name: `actor${(serial += 1)}` };
    const { root, adminNode } = await E(admin).createVat(bundlecap, { vatParameters });
    const done = E(adminNode).done().then(
      completion => `done: ${completion}`,
      reason => `failed: ${reason}`,
    );
    // The answer proves that done() has arrived.
    await statusOf(E(adminNode).noSuchMethod());
    return { root, adminNode, done, vatParameters };
  };
  const actors = [];
  for (const _ of range(ACTORS)) actors.push(await create());
  const make = actor => E(actor.root).make(below(2) === 0, `thing${(serial += 1)}`);
  const things = [];
  for (const actor of actors) things.push(await make(actor));

  const upgrade = (actor, broken) =>
    outcome(E(actor.adminNode).upgrade(bundlecap, { vatParameters: { ...actor.vatParameters, broken } }));
  const end = async actor => {
    const how = below(3);
    const request = await statusOf(
      how === 0 ? E(actor.adminNode).terminateWithFailure('stopped') : E(actor.root).exit(how === 1),
    );
    const ending = await actor.done;
    const after = await statusOf(E(actor.root).echo());
    actors[actors.indexOf(actor)] = await create();
    return [request, ending, after];
  };

  // Messages and an observer wait on a promise while something happens to its decider.
  const suspense = async decider => {
    const label = `promise${(serial += 1)}`;
    const promise = E(decider.root).pending(label);
    const observer = pick(actors.filter(actor => actor !== decider));
    const waiting = [
      promise.then(() => 'fulfilled', reason => (reason.name === 'vatUpgraded' ? reason : reason.name)),
      E(observer.root).observe(promise),
      ...range(below(4)).map(() => outcome(E(promise).poke())),
    ];
    await E(decider.root).echo();
    const settle = (actor, how, value) => E(actor.root).settle(label, how, value);
    const event = await pick([
      () => settle(decider, 'resolve', pick(things)),
      () => settle(decider, 'resolve', { data: pick(things) }),
      () => settle(decider, 'reject', RangeError('no')),
      async () => {
        await settle(decider, 'resolve', E(observer.root).pending(label));
        await settle(observer, 'resolve', pick(things));
      },
      async () => [await upgrade(decider, true), await settle(decider, 'resolve', pick(things))],
      () => upgrade(decider, false),
      () => end(decider),
    ])();
    return [event, await Promise.all(waiting)];
  };

  const key = () => `key${below(KEYS)}`;
  const steps = [
    async actor => void (things[below(things.length + 1)] = await make(actor)),
    actor => E(actor.root).hold(key(), pick(things), below(2) === 0),
    actor => E(actor.root).hold(key(), pick(things), below(2) === 0),
    actor => E(actor.root).drop(key()),
    actor => E(actor.root).poke(key()),
    actor => E(actor.root).holds(key(), pick(things)),
    actor => E(actor.root).meet(pick(things)),
    async actor => {
      const thing = await E(actor.root).fetch(key());
      const known = things.includes(thing);
      if (thing) things[below(things.length)] = thing;
      return known;
    },
    () => {
      const thing = pick(things);
      return Promise.all(range(1 + below(5)).map(() => outcome(E(thing).poke())));
    },
    // Garbage, which brings on collections.
    actor => Promise.all(range(8).map(() => E(actor.root).meet(Far('litter', {})))),
    actor => E(E(actor.root).make(false, 'piped')).poke(),
    suspense,
    suspense,
    suspense,
  ];

  const trace = [];
  for (const _ of range(STEPS)) trace.push(await outcome(pick(steps)(pick(actors))));
  for (const actor of actors) await E(actor.adminNode).terminateWithFailure('over');
  return trace;
};

const sorted = (_key, value) =>
  value?.constructor === Object ? Object.entries(value).sort() : value;

export function buildRootObject() {
  let admin;
  return Far('driver', {
    async bootstrap(vats, devices) {
      admin = await E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
    },
    /** A digest of each seed's trace, or the traces themselves. */
    async run({ seeds, traces }) {
      const bundlecap = await E(admin).getNamedBundleCap('actor');
      const results = [];
      for (const seed of range(seeds)) {
        const trace = JSON.stringify(await runProgram(admin, bundlecap, seed), sorted);
        results.push(traces ? trace : hex(mixString(1, trace)));
      }
      return results;
    },
  });
}
