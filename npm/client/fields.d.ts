// The fields of Vatchain's messages. The .proto files explain each.
import type { Coin } from '@cosmjs/proto-signing';

export interface MsgCall {
  sender: string;
  vat: string;
  method: string;
  /** A JSON array. */
  args?: string;
  funds?: readonly Coin[];
}

export interface MsgDeploy {
  sender: string;
  name: string;
  bundleId?: string;
  java?: string;
  /** A JSON object. */
  parameters?: string;
  critical?: boolean;
  noHistory?: boolean;
}

export interface MsgUpgrade {
  sender: string;
  vat: string;
  bundleId?: string;
  java?: string;
  parameters?: string;
  /** Durable, replay, or a dry run of a replay. */
  style?: 0 | 1 | 2;
}

export interface MsgInstallBundle {
  submitter: Uint8Array;
  bundle?: string;
  compressedBundle?: Uint8Array;
  uncompressedSize?: bigint;
  chunkedArtifact?: {
    sha512: string;
    sizeBytes: bigint;
    chunks: readonly { sha512: string; sizeBytes: bigint; state?: number }[];
  };
}

export interface MsgSendChunk {
  chunkedArtifactId: bigint;
  submitter: Uint8Array;
  chunkIndex: bigint;
  chunkData: Uint8Array;
}

interface Fields {
  '/vatchain.v1.MsgCall': MsgCall;
  '/vatchain.v1.MsgDeploy': MsgDeploy;
  '/vatchain.v1.MsgUpgrade': MsgUpgrade;
  '/vatchain.v1.MsgFund': { sender: string; vat: string; amount: readonly Coin[] };
  '/vatchain.v1.MsgTerminate': { sender: string; vat: string; reason?: string };
  '/vatchain.v1.MsgDropHistory': { sender: string; vat: string };
  '/vatchain.v1.MsgUninstallBundle': { authority: string; bundleId: string };
  '/agoric.swingset.MsgInstallBundle': MsgInstallBundle;
  '/agoric.swingset.MsgSendChunk': MsgSendChunk;
}

/** A message for a vat or a bundle. */
export type Message = {
  [TypeUrl in keyof Fields]: { typeUrl: TypeUrl; value: Fields[TypeUrl] };
}[keyof Fields];
