// The tests are a vat too. They deploy the contract on the real kernel, and call it as the chain
// would. Run them from this directory with: vatd run test.json --call test --output text
import { E, Far } from '@endo/far';

const alice = { sender: 'alice', funds: [] };
const bob = { sender: 'bob', funds: [] };

/** Each test gets a new vat: `contract` is what it published, and `upgrade` restarts it. */
const tests = {
  async 'each sender has one note'({ contract }) {
    same(await E(contract).sign(alice, 'hello'), 1);
    same(await E(contract).sign(alice, 'hello again'), 1);
    same(await E(contract).read(bob, 'alice'), 'hello again');
    same(await E(contract).read(bob), null);
  },

  async 'a bad note is refused, and changes nothing'({ contract }) {
    same(await rejection(E(contract).sign(alice, 42)), 'a note is a string');
    same(await E(contract).read(alice), null);
  },

  async 'notes survive an upgrade'({ contract, upgrade }) {
    await E(contract).sign(alice, 'hello');
    const upgraded = await upgrade();
    same(await E(upgraded).read(alice), 'hello');
    same(await E(upgraded).sign(bob, 'hi'), 2);
  },
};

function same(actual, expected) {
  const [got, wanted] = [actual, expected].map(value => `${assert.quote(value)}`);
  if (got !== wanted) throw Error(`expected ${wanted}, but got ${got}`);
}

function rejection(promise) {
  return promise.then(
    () => 'no rejection',
    error => error.message,
  );
}

/** Starts a version of the contract with a `chain` of ours, and returns what it publishes there. */
function published(start) {
  return new Promise((resolve, reject) => {
    const chain = Far('Chain', { publish: object => resolve(object) });
    start({ vatParameters: { chain } }).catch(reject);
  });
}

async function deploy(vatAdmin) {
  const code = await E(vatAdmin).getNamedBundleCap('contract');
  let vat;
  const contract = await published(options => (vat = E(vatAdmin).createVat(code, options)));
  const { adminNode } = await vat;
  return { contract, upgrade: () => published(options => E(adminNode).upgrade(code, options)) };
}

export function buildRootObject({ testLog }) {
  let vatAdmin;
  return Far('root', {
    bootstrap(vats, devices) {
      vatAdmin = E(vats.vatAdmin).createVatAdminService(devices.vatAdmin);
    },

    async test() {
      for (const [title, run] of Object.entries(tests)) {
        try {
          await run(await deploy(vatAdmin));
        } catch (error) {
          throw Error(`${title}: ${error.message}`, { cause: error });
        }
        testLog(`ok: ${title}`);
      }
      return `${Object.keys(tests).length} tests passed`;
    },
  });
}
