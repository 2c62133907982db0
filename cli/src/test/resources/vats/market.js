import { E, Far } from '@endo/far';

const DESKS = ['amm', 'lending', 'auction'];

/**
 * A market that gives the dashboard something to show. The bootstrap vat starts the others from
 * the same code, and places `orders` orders each second. An order costs about `rounds` rounds of
 * arithmetic in each vat that it passes through.
 */
export function buildRootObject(_vatPowers, { chain, orders, rounds }) {
  const compute = seed => {
    let state = seed;
    for (let i = 0; i < rounds; i += 1) state = (state * 31 + i) % 1_000_003;
    return state % 1000;
  };

  const bootstrap = async (vats, devices) => {
    const admin = await E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
    const timer = await E(vats.timer).createTimerService(devices.timer);
    const start = async name =>
      (await E(admin).createVatByName('market', { name, vatParameters: { rounds } })).root;
    const [oracle, ledger, ...desks] = await Promise.all(['oracle', 'ledger', ...DESKS].map(start));

    let placed = 0;
    const place = amount => {
      placed += 1;
      return E(desks[placed % desks.length]).trade(amount, oracle, ledger);
    };
    const placeMany = async () => {
      const fills = await Promise.all(Array.from({ length: orders }, () => place(placed)));
      console.log(`filled ${fills.length} orders, the last at ${fills.at(-1)}`);
    };
    await E(timer).repeatAfter(1n, 1n, Far('Waker', { wake: () => void placeMany() }));

    await E(chain).publish(
      Far('Market', {
        buy: (_caller, amount) => place(amount),
        open: (_caller, name) => start(name),
        // Puts a caller's text in a message, the console, vstorage and a result.
        async announce(_caller, text) {
          console.log(await E(ledger).repeat(text));
          await E(E(chain).getStorageNode()).setValue(text);
          return text;
        },
      }),
    );
  };

  return Far('root', {
    bootstrap,
    price: amount => compute(amount),
    record: price => compute(price),
    trade: async (amount, oracle, ledger) =>
      E(ledger).record(compute(await E(oracle).price(compute(amount)))),
    repeat: text => text,
  });
}
