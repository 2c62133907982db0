// Every message against its .proto file, and its amino JSON against the chain's.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { fromBech32 } from '@cosmjs/encoding';
import { Registry } from '@cosmjs/proto-signing';
import { coin, coins } from '@cosmjs/stargate';
import { connect, registryTypes } from '@vatchain/client';
import { TxRaw } from 'cosmjs-types/cosmos/tx/v1beta1/tx';
import protobuf from 'protobufjs';
import { accounts, chainId, denom, rpc, signersOf } from './testnet.js';

const root = new protobuf.Root();
root.resolvePath = (/** @type {string} */ _importer, /** @type {string} */ file) =>
  ['abci-app', 'cosmos-base', 'cosmos-modules']
    .map(name => `../../${name}/src/main/proto/${file}`)
    .concat(`../node_modules/protobufjs/${file}`)
    .map(path => fileURLToPath(new URL(path, import.meta.url)))
    .find(existsSync) ?? file;
root
  .loadSync(['vatchain/v1/tx.proto', 'vatchain/v1/authority.proto', 'agoric/swingset/msgs.proto'])
  .resolveAll();

const TYPE_URLS = ['vatchain.v1', 'agoric.swingset']
  .flatMap(name => /** @type {protobuf.Namespace} */ (root.lookup(name)).nestedArray)
  .filter(({ name }) => /^Msg(?!SetPace|.*Response)/.test(name))
  .map(({ fullName }) => `/${fullName.slice(1)}`);

/** @param {protobuf.Field} field @returns {unknown} */
const sampleOf = ({ id, name, type, resolvedType }) => {
  if (resolvedType?.name === 'Coin') return coin(id, denom);
  if (resolvedType instanceof protobuf.Type) return filled(resolvedType);
  const samples = { string: `${name} é<𝒳>`, bytes: Uint8Array.of(id, 255), bool: true, int32: id };
  return resolvedType ? 1 : (/** @type {any} */ (samples)[type] ?? 2n ** 60n + BigInt(id));
};

/** @param {protobuf.Type} type @returns {Record<string, unknown>} */
const filled = type =>
  Object.fromEntries(
    type.fieldsArray.map(field => [
      field.name,
      field.repeated ? [sampleOf(field), sampleOf(field)] : sampleOf(field),
    ]),
  );

test('each message is written and read as its .proto file says', () => {
  assert.deepEqual(registryTypes.map(([typeUrl]) => typeUrl).sort(), TYPE_URLS.toSorted());
  const registry = new Registry(registryTypes);
  for (const typeUrl of TYPE_URLS) {
    const type = root.lookupType(typeUrl.slice(1));
    const value = filled(type);
    const bytes = registry.encode({ typeUrl, value });
    const forProtobufJs = JSON.stringify(value, (_key, part) =>
      typeof part === 'bigint' ? `${part}` : part instanceof Uint8Array ? [...part] : part,
    );
    const expected = type.encode(type.fromObject(JSON.parse(forProtobufJs))).finish();
    assert.deepEqual([...bytes], [...expected], typeUrl);
    assert.deepEqual(registry.decode({ typeUrl, value: bytes }), value);
  }
});

test('the chain accepts the amino signature of each message, full or empty', async () => {
  const chain = await connect(rpc);
  const { address, cosmjs } = await chain.withSigner((await signersOf(accounts.alice)).amino);
  // A mempool refuses a Java vat that it lacks, a malformed core eval and, here, any smart wallet.
  const typeUrls = TYPE_URLS.filter(typeUrl => !/Wallet|Provision/.test(typeUrl));
  const fixed = {
    java: '',
    jsonPermits: 'true',
    jsCode: '() => {}',
    sender: address,
    authority: address,
    submitter: fromBech32(address, 90).data,
  };
  const messages = typeUrls.flatMap(typeUrl =>
    [filled(root.lookupType(typeUrl.slice(1))), {}].map(fields => ({
      typeUrl,
      value: { ...fields, ...fixed },
    })),
  );
  const fee = { amount: coins(100_000, denom), gas: '10000000' };
  const sendFor = async (/** @type {string} */ signedChainId) => {
    const signerData = { ...(await cosmjs.getSequence(address)), chainId: signedChainId };
    const signed = await cosmjs.sign(address, messages, fee, '', signerData);
    return cosmjs.broadcastTxSync(TxRaw.encode(signed).finish());
  };
  // The messages are nonsense, but a mempool does not run them.
  await assert.rejects(sendFor('another-chain'), /signature/);
  await assert.doesNotReject(sendFor(chainId));
});
