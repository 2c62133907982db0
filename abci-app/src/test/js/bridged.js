import { E, Far } from '@endo/far';

/**
 * Does what comes through the bridge, in a child, as Agoric's vats are. A wallet's action and a
 * core eval are each a list of steps: a message out, so much work, or a loop.
 */
export function buildRootObject(_powers, { argv }) {
  let bridge;
  const wallets = new Set();
  const heard = [];

  const out = (port, message) => E(bridge).callOutbound(port, harden(message));
  const take = async ([verb, value]) => {
    while (verb === 'loop');
    if (verb === 'argv') return argv;
    if (verb === 'heard') return harden([...heard]);
    if (verb !== 'work') return out(verb, value);
    await Promise.all(
      Array.from({ length: value }, () =>
        E(bridge)
          .nothing()
          .catch(() => {}),
      ),
    );
    return value;
  };
  const run = async text => {
    const results = [];
    for (const step of JSON.parse(text)) results.push(await take(step));
    return harden(results);
  };

  const ports = {
    core: ({ evals }) => run(evals[0].js_code),
    bank: ({ updated }) => void heard.push(...updated.map(({ amount, denom }) => amount + denom)),
    async provisionWallet({ address, nickname }) {
      if (nickname === 'unlucky') throw Error('the pool is dry');
      await take(['work', 20]);
      await out('storage', { method: 'append', args: [[`published.wallet.${address}`, 'new']] });
      wallets.add(address);
    },
    wallet({ owner, spendAction }) {
      if (!wallets.has(owner)) throw Error('there is no wallet');
      return run(JSON.parse(spendAction).body);
    },
  };

  return Far('root', {
    async bootstrap({ bootstrap: _self, ...vats }, { bridge: given, ...devices }) {
      const admin = E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
      const child = await E(admin).createVatByName('bridged', { vatParameters: { argv } });
      await E(child.root).listen(given);
      if (vats.w0) await E(vats.w0).bootstrap(vats, devices);
    },
    listen(given) {
      bridge = given;
      const handler = Far('handler', { inbound: (port, action) => ports[port](action) });
      return E(bridge).registerInboundHandler(handler);
    },
  });
}
