// Every message that an account can sign, besides the Cosmos SDK's.
import {
  address,
  bool,
  bytes,
  int32,
  int64,
  message,
  optional,
  repeated,
  string,
  uint64,
} from './codec.js';

/** @import * as api from './api.js' */

export const DEFAULT_PREFIX = 'agoric';

const coins = repeated(message({ denom: string, amount: string }));

const params = message({
  backgroundComputrons: int64,
  foregroundComputrons: int64,
  lanes: int32,
  windowSize: int32,
  deliveryComputronsMax: int64,
  backlogMax: int32,
  inboundMax: int32,
  actionGas: int64,
  actionFee: string,
  anyoneMayDeploy: bool,
  deployers: repeated(string),
  outcomeBlocks: int64,
  actionComputrons: optional(int64),
  rentComputrons: optional(int64),
  paceRange: optional(int32),
});

const chunkedArtifact = message({
  sha512: string,
  sizeBytes: uint64,
  chunks: repeated(message({ sha512: string, sizeBytes: uint64, state: int32 })),
});

const VATCHAIN = {
  Call: message({ sender: string, vat: string, method: string, args: string, funds: coins }),
  Deploy: message({
    sender: string,
    name: string,
    bundleId: string,
    java: string,
    parameters: string,
    critical: bool,
    noHistory: bool,
  }),
  Upgrade: message({
    sender: string,
    vat: string,
    bundleId: string,
    java: string,
    parameters: string,
    style: int32,
  }),
  Fund: message({ sender: string, vat: string, amount: coins }, { alwaysSigned: ['amount'] }),
  Terminate: message({ sender: string, vat: string, reason: string }),
  DropHistory: message({ sender: string, vat: string }),
  UninstallBundle: message({ authority: string, bundleId: string }),
  SetValidator: message({ authority: string, pubKey: bytes, power: int64, name: string }),
  SetAuthority: message({ authority: string, newAuthority: string }),
  SetPayee: message({ sender: string, pubKey: bytes, payee: string, proof: bytes }),
  OpenStaking: message({ authority: string }),
  HandOver: message({ authority: string }),
  AddRewardDenom: message({ authority: string, denom: string }),
  UpdateParams: message({ authority: string, params, only: repeated(string) }),
};

const messages = (prefix = DEFAULT_PREFIX) => [
  ...Object.entries(VATCHAIN).map(([name, type]) => ({
    typeUrl: `/vatchain.v1.Msg${name}`,
    aminoType: `vatchain/${name}`,
    type,
  })),
  {
    typeUrl: '/agoric.swingset.MsgWalletSpendAction',
    aminoType: 'swingset/WalletSpendAction',
    type: message({ owner: address(prefix), spendAction: string }),
  },
  {
    typeUrl: '/agoric.swingset.MsgWalletAction',
    aminoType: 'swingset/WalletAction',
    type: message({ owner: address(prefix), action: string }),
  },
  {
    typeUrl: '/agoric.swingset.MsgProvision',
    aminoType: 'swingset/Provision',
    type: message(
      {
        nickname: string,
        address: address(prefix),
        powerFlags: repeated(string),
        submitter: address(prefix),
      },
      { camelCase: true, alwaysSigned: ['nickname', 'powerFlags'] },
    ),
  },
  {
    typeUrl: '/agoric.swingset.MsgCoreEval',
    aminoType: 'cosmos-sdk/x/swingset/MsgCoreEval',
    type: message({ authority: string, jsonPermits: string, jsCode: string }),
  },
  {
    typeUrl: '/agoric.swingset.MsgInstallBundle',
    aminoType: 'swingset/InstallBundle',
    type: message(
      {
        bundle: string,
        submitter: address(prefix),
        compressedBundle: bytes,
        uncompressedSize: int64,
        chunkedArtifact,
      },
      { camelCase: true, alwaysSigned: ['bundle', 'compressedBundle', 'uncompressedSize'] },
    ),
  },
  {
    typeUrl: '/agoric.swingset.MsgSendChunk',
    aminoType: '/agoric.swingset.MsgSendChunk',
    type: message(
      {
        chunkedArtifactId: uint64,
        submitter: address(prefix),
        chunkIndex: uint64,
        chunkData: bytes,
      },
      { camelCase: true },
    ),
  },
];

const calls = message({ vat: string, methods: repeated(string), spendLimit: coins });

/** @type {typeof api.callAuthorization} */
export const callAuthorization = limits => ({
  typeUrl: '/vatchain.v1.CallAuthorization',
  value: calls.encode(limits).finish(),
});

/** @type {typeof api.registryTypes} */
export const registryTypes = messages().map(({ typeUrl, type }) => [typeUrl, type]);

/** @type {typeof api.createAminoConverters} */
export const createAminoConverters = prefix =>
  Object.fromEntries(
    messages(prefix).map(({ typeUrl, aminoType, type: { toAmino, fromAmino } }) => [
      typeUrl,
      { aminoType, toAmino, fromAmino },
    ]),
  );
