// Protobuf and amino JSON, both from one list of a message's fields.
import { fromBase64, fromBech32, fromUtf8, toBase64, toBech32, toUtf8 } from '@cosmjs/encoding';
import { BinaryReader, BinaryWriter, WireType } from 'cosmjs-types/binary';

/**
 * The type of a field.
 *
 * @typedef {object} Kind
 * @property {any} empty what an absent field reads as
 * @property {(writer: BinaryWriter, number: number, value: any) => void} write
 * @property {(reader: BinaryReader, before: any) => any} read
 * @property {(value: any) => unknown} toAmino
 * @property {(json: any) => any} fromAmino
 */

const same = (/** @type {any} */ value) => value;

/**
 * @param {'bool' | 'int32' | 'int64' | 'uint64'} type
 * @param {any} empty
 * @returns {Kind}
 */
const varint = (type, empty) => ({
  empty,
  write: (writer, number, value) =>
    writer.tag(number, WireType.Varint)[type](/** @type {never} */ (value)),
  read: reader => reader[type](),
  toAmino: typeof empty === 'bigint' ? String : same,
  fromAmino: typeof empty === 'bigint' ? BigInt : same,
});

/**
 * @param {(value: any) => Uint8Array} encode
 * @param {(bytes: Uint8Array) => any} decode
 * @returns {Pick<Kind, 'write' | 'read'>}
 */
const delimited = (encode, decode) => ({
  write: (writer, number, value) => writer.tag(number, WireType.Bytes).bytes(encode(value)),
  read: reader => decode(reader.bytes()),
});

export const bool = varint('bool', false);
export const int32 = varint('int32', 0);
export const int64 = varint('int64', 0n);
export const uint64 = varint('uint64', 0n);

/** @type {Kind} */
export const string = { empty: '', ...delimited(toUtf8, fromUtf8), toAmino: same, fromAmino: same };

/** @type {Kind} */
export const bytes = {
  empty: new Uint8Array(),
  ...delimited(same, same),
  toAmino: value => (value.length > 0 ? toBase64(value) : null),
  fromAmino: json => fromBase64(json ?? ''),
};

/** Bytes that amino JSON shows in Bech32. @param {string} prefix @returns {Kind} */
export const address = prefix => ({
  ...bytes,
  toAmino: value => toBech32(prefix, value),
  fromAmino: json => fromBech32(json, json.length).data,
});

/** A field in which zero differs from absence. @param {Kind} kind @returns {Kind} */
export const optional = kind => ({ ...kind, empty: undefined });

/** Of strings or messages, which protobuf does not pack. @param {Kind} kind @returns {Kind} */
export const repeated = kind => ({
  empty: Object.freeze([]),
  write: (writer, number, values) => {
    for (const value of values) kind.write(writer, number, value);
  },
  read: (reader, before) => [...before, kind.read(reader, undefined)],
  toAmino: values => values.map(kind.toAmino),
  fromAmino: values => values.map(kind.fromAmino),
});

/** @param {Kind} kind @param {any} value */
const isSet = (kind, value) => value !== undefined && value !== kind.empty && value.length !== 0;

/** @param {string} name */
const snakeCase = name => name.replace(/[A-Z]/g, letter => `_${letter.toLowerCase()}`);

/**
 * @param {Record<string, Kind>} kinds in the order of their numbers, from 1
 * @param {{ camelCase?: boolean, alwaysSigned?: string[] }} amino
 */
export const message = (kinds, { camelCase = false, alwaysSigned = [] } = {}) => {
  const fields = Object.entries(kinds).map(([name, kind], index) => ({
    name,
    kind,
    number: index + 1,
    aminoName: camelCase ? name : snakeCase(name),
  }));

  /** @param {Record<string, any>} value @returns {Record<string, any>} */
  const fromPartial = value =>
    Object.fromEntries(fields.map(({ name, kind }) => [name, value[name] ?? kind.empty]));

  /** @param {Record<string, any>} value */
  const encode = (value, writer = BinaryWriter.create()) => {
    for (const { name, kind, number } of fields) {
      if (isSet(kind, value[name])) kind.write(writer, number, value[name]);
    }
    return writer;
  };

  /** @param {Uint8Array} input */
  const decode = input => {
    const reader = new BinaryReader(input);
    const value = fromPartial({});
    while (reader.pos < reader.len) {
      const [number, wireType] = reader.tag();
      const field = fields[number - 1];
      if (field) value[field.name] = field.kind.read(reader, value[field.name]);
      else reader.skipType(wireType);
    }
    return value;
  };

  return {
    empty: undefined,
    ...delimited(value => encode(value).finish(), decode),
    fromPartial,
    encode,
    decode,
    toAmino: (/** @type {Record<string, any>} */ value) =>
      Object.fromEntries(
        fields
          .filter(({ name, kind }) => isSet(kind, value[name]) || alwaysSigned.includes(name))
          .map(({ name, kind, aminoName }) => [aminoName, kind.toAmino(value[name] ?? kind.empty)]),
      ),
    fromAmino: (/** @type {Record<string, any>} */ json) =>
      Object.fromEntries(
        fields.map(({ name, kind, aminoName }) => [
          name,
          aminoName in json ? kind.fromAmino(json[aminoName]) : kind.empty,
        ]),
      ),
  };
};
