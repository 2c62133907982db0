import { E, Far } from '@endo/far';

/** Sends what its caller says to whatever it has been given, and keeps all that durably. */
export function buildRootObject({ D }, { chain, greeting }, baggage) {
  const provide = (key, make) => {
    if (!baggage.has(key)) baggage.init(key, make());
    return baggage.get(key);
  };
  const held = provide('held', () => VatData.makeScalarBigMapStore('held', { durable: true }));
  const hold = (name, value) => (held.has(name) ? held.set(name, value) : held.init(name, value));
  const hear = word => hold('heard', harden([...held.get('heard'), word]));
  const makePeer = VatData.defineDurableKind(
    provide('kind', () => VatData.makeKindHandle('Peer')),
    () => ({}),
    {
      hear: (_context, word) => hear(word),
      wake: () => hear('wake'),
      take: (_context, name, value) => hold(name, value),
    },
  );
  if (!held.has('self')) {
    hold('self', makePeer());
    hold('heard', harden([]));
    hold('chain', chain);
  }

  /** "$a.b" stands for the field b of what is held as a. */
  const expand = (_key, value) => {
    if (typeof value !== 'string' || !value.startsWith('$')) return value;
    const [name, field] = value.slice(1).split('.');
    return field ? held.get(name)[field] : held.get(name);
  };
  const send = (target, method, args) =>
    E(expand('', `$${target}`))[method](...JSON.parse(JSON.stringify(args), expand));

  const desk = Far('Desk', {
    whoAmI: caller => ({ ...caller, deadline: caller.time + 10n, next: caller.height + 1n }),
    heard: () => held.get('heard'),
    send: (_caller, ...message) => send(...message),
    keep: async (_caller, name, ...message) => hold(name, await send(...message)),
    post(_caller, times, ...message) {
      for (let time = 0; time < times; time += 1) send(...message).catch(e => hear(e.message));
    },
    async count(_caller, steps) {
      for (let step = 0; step < steps; step += 1) await E(chain).getStorageNode();
    },
    async talk(_caller, turns) {
      const node = await E(chain).getStorageNode();
      for (let turn = 0; turn < turns; turn += 1) await E(node).setValue(`${turn}`);
    },
    bury(_caller, nodes, length) {
      const root = E(chain).getStorageNode();
      for (let node = 0; node < nodes; node += 1) {
        void E(E(root).makeChildNode(`n${node}`)).setValue('x'.repeat(length));
      }
    },
    readBundle: (_caller, name) => D(held.get(name)).getBundleID(),
  });
  if (greeting) void E(chain).emit(greeting);
  if (chain) void E(chain).publish(desk, { payable: ['post', 'whoAmI'] });
  return Far('root', { hear, heard: () => held.get('heard') });
}
