// The race's hundred accounts, and their signed transactions.
import { createECDH, createHash, createPrivateKey, sign } from 'node:crypto';

const ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;
const BECH32_DIGITS = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l';
const BECH32_GENERATOR = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];

/** @param {Buffer | string} bytes */
export const sha256 = bytes => createHash('sha256').update(bytes).digest();

/** @param {number} number @returns {number[]} */
const varint = number => (number < 128 ? [number] : [128 + (number % 128), ...varint(number >> 7)]);

/**
 * A protobuf message whose fields are numbered from 1. Those at their default are left out.
 *
 * @param {(Buffer | string | number)[]} fields
 */
export const message = (...fields) =>
  Buffer.concat(
    fields.flatMap((field, index) => {
      const tag = (index + 1) << 3;
      if (!field) return [];
      if (typeof field === 'number') return [Buffer.from([tag, ...varint(field)])];
      const bytes = Buffer.from(field);
      return [Buffer.from([tag | 2, ...varint(bytes.length)]), bytes];
    }),
  );

/** @param {string} prefix @param {Buffer} bytes a multiple of five of them */
const bech32 = (prefix, bytes) => {
  const base32 = BigInt(`0x${bytes.toString('hex')}`).toString(32);
  const digits = [...base32.padStart((bytes.length * 8) / 5, '0')].map(each => parseInt(each, 32));
  const codes = [...Buffer.from(prefix)];
  const checked = [...codes.map(code => code >> 5), 0, ...codes.map(code => code & 31), ...digits];
  let sum = 1;
  for (const digit of [...checked, 0, 0, 0, 0, 0, 0]) {
    const top = sum >> 25;
    sum = BECH32_GENERATOR.reduce(
      (rest, term, bit) => ((top >> bit) & 1 ? rest ^ term : rest),
      ((sum & 0x1ffffff) << 5) ^ digit,
    );
  }
  const checksum = [25, 20, 15, 10, 5, 0].map(shift => ((sum ^ 1) >> shift) & 31);
  return `${prefix}1${[...digits, ...checksum].map(digit => BECH32_DIGITS[digit]).join('')}`;
};

/** @param {number} index */
const signerAt = index => {
  const secret = sha256(`race ${index}`);
  const curve = createECDH('secp256k1');
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [d, x, y] = [secret, point.subarray(1, 33), point.subarray(33)].map(part =>
    part.toString('base64url'),
  );
  const key = createPrivateKey({ format: 'jwk', key: { kty: 'EC', crv: 'secp256k1', d, x, y } });
  const publicKey = curve.getPublicKey(null, 'compressed');
  const address = createHash('ripemd160').update(sha256(publicKey)).digest();
  return {
    bytes: address,
    address: (/** @type {string} */ prefix) => bech32(prefix, address),

    /** @param {Buffer} any @param {{ denom: string, number: number, sequence: number }} account */
    sign(any, { denom, number, sequence }) {
      const body = message(any);
      const packedKey = message('/cosmos.crypto.secp256k1.PubKey', message(publicKey));
      const direct = message(message(1));
      const fee = message(message(denom, '30000'), 300_000);
      const authInfo = message(message(packedKey, direct, sequence), fee);
      const document = message(body, authInfo, 'race', number);
      const signature = sign('sha256', document, { key, dsaEncoding: 'ieee-p1363' });
      // Chains accept only the lower of the two values that S can have.
      const s = BigInt(`0x${signature.toString('hex', 32)}`);
      signature.write((2n * s > ORDER ? ORDER - s : s).toString(16).padStart(64, '0'), 32, 'hex');
      return message(body, authInfo, signature);
    },
  };
};

export const SIGNERS = Array.from({ length: 100 }, (_, index) => signerAt(index));
