// TextEncoder, TextDecoder and Base64, as Agoric's engine offers them. Every message to or from a
// vat passes through here.
#include "engine.h"

#define REPLACEMENT 0xfffd
#define BYTE_ORDER_MARK 0xfeff

typedef struct {
  txU1 *start;
  size_t size;
} Span;

// The bytes of an ArrayBuffer, a typed array or a DataView.
static Span bytes_of(txMachine *the, txSlot *value) {
  txSlot *slot = mxIsReference(value) ? value->value.reference->next : NULL, *view = NULL;
  slot = slot && slot->kind == XS_TYPED_ARRAY_KIND ? slot->next : slot;
  if (slot && slot->kind == XS_DATA_VIEW_KIND) {
    view = slot;
    slot = view->next->value.reference->next;
  }
  if (!slot || slot->kind != XS_ARRAY_BUFFER_KIND) {
    mxTypeError("invalid buffer");
  }
  txInteger size = slot->value.arrayBuffer.address ? slot->next->value.bufferInfo.length : 0;
  txInteger offset = view ? view->value.dataView.offset : 0;
  txInteger wanted =
      view && view->value.dataView.size >= 0 ? view->value.dataView.size : size - offset;
  if (wanted < 0 || wanted > size - offset) {
    return (Span){(txU1 *)"", 0};
  }
  charge(wanted / 16);
  return (Span){(txU1 *)slot->value.arrayBuffer.address + offset, wanted};
}

// How many leading bytes are the same in UTF-8 and in XS's strings: ASCII other than NUL.
static size_t plain_prefix(const txU1 *bytes, size_t size) {
  size_t count = 0;
  for (uint64_t word; count + sizeof word <= size; count += sizeof word) {
    memcpy(&word, bytes + count, sizeof word);
    if ((word | (word - 0x0101010101010101)) & 0x8080808080808080) {
      break;
    }
  }
  while (count < size && (txS1)bytes[count] > 0) {
    count++;
  }
  return count;
}

bool is_plain_ascii(const char *bytes, size_t size) {
  return plain_prefix((const txU1 *)bytes, size) == size;
}

static void construct(txMachine *the) {
  if (mxIsUndefined(mxTarget)) {
    mxTypeError("call: constructor");
  }
  mxPushSlot(mxTarget);
  fxGetPrototypeFromConstructor(the, &mxObjectPrototype);
  fxNewObjectInstance(the);
  mxPullSlot(mxResult);
}

static void new_encoder(txMachine *the) { construct(the); }

// Writes whole characters while they fit, or only counts if `out` is NULL. Returns the bytes.
static size_t encode_utf8(char *text, txU1 *out, size_t room, txInteger *units) {
  size_t size = 0;
  for (txInteger character; text = fxCESU8Decode(text, &character), character != C_EOF;) {
    charge(2);
    character = character >= 0xd800 && character < 0xe000 ? REPLACEMENT : character;
    char bytes[4] = {0};
    size_t count = character ? fxUTF8Encode(bytes, character) - bytes : 1;
    if (count > room - size) {
      break;
    }
    if (out) {
      memcpy(out + size, bytes, count);
    }
    size += count;
    *units += 1 + (character > 0xffff);
  }
  return size;
}

static void encode(txMachine *the) {
  char *text = mxIsUndefined(argument(the, 0)) ? "" : fxToString(the, mxArgv(0));
  size_t size = strlen(text), plain = plain_prefix((txU1 *)text, size);
  size_t rest = plain < size ? encode_utf8(text + plain, NULL, SIZE_MAX, &(txInteger){0}) : 0;
  mxPush(mxUint8ArrayConstructor);
  mxNew();
  mxPushUndefined();
  txU1 *out = memcpy(fxArrayBuffer(the, the->stack, NULL, plain + rest, -1), text, plain);
  encode_utf8(text + plain, out + plain, rest, &(txInteger){0});
  mxRunCount(1);
  mxPullSlot(mxResult);
}

static void encode_into(txMachine *the) {
  char *text = fxToString(the, argument(the, 0));
  Span out = bytes_of(the, argument(the, 1));
  txInteger read = 0, written = encode_utf8(text, out.start, out.size, &read);
  txSlot *last = fxNextIntegerProperty(the, fxNewObject(the), read, fxID(the, "read"), XS_NO_FLAG);
  fxNextIntegerProperty(the, last, written, fxID(the, "written"), XS_NO_FLAG);
  mxPullSlot(mxResult);
}

// Lies in the decoder's one internal slot.
typedef struct {
  bool is_fatal, keeps_mark, has_begun;
  txU1 held_count, held[3]; // The start of a character that the last piece of a stream cut off.
} Decoder;

_Static_assert(sizeof(Decoder) <= sizeof(uint64_t), "it is kept as a key, which is one word");

#define DECODER_TAG mxID(_decodeURI)

static Decoder *decoder_of(txMachine *the, txSlot *value) {
  txSlot *slot = mxIsReference(value) ? value->value.reference->next : NULL;
  if (!slot || slot->kind != XS_AT_KIND || slot->ID != DECODER_TAG) {
    mxTypeError("this is no TextDecoder");
  }
  return (Decoder *)&slot->value;
}

static bool option(txMachine *the, char *name) {
  if (mxArgc < 2 || mxArgv(1)->kind <= XS_NULL_KIND) {
    return false;
  }
  mxPushSlot(mxArgv(1));
  mxGetID(fxID(the, name));
  return fxToBoolean(the, mxPop());
}

static void new_decoder(txMachine *the) {
  char *label = mxIsUndefined(argument(the, 0)) ? "utf-8" : fxToString(the, mxArgv(0));
  if (strcmp(label, "utf-8") && strcmp(label, "UTF-8") && strcmp(label, "utf8")) {
    mxRangeError("unsupported encoding");
  }
  construct(the);
  txSlot *slot = mxResult->value.reference->next = new_slot();
  slot->kind = XS_AT_KIND;
  slot->flag = XS_INTERNAL_FLAG;
  slot->ID = DECODER_TAG;
  decoder_of(the, mxResult)->keeps_mark = option(the, "ignoreBOM");
  decoder_of(the, mxResult)->is_fatal = option(the, "fatal");
}

#define INVALID -1
#define CUT_OFF -2

// Reads one character as the Encoding Standard says: an error takes only what could have begun one.
static txInteger decode_character(const txU1 **next, const txU1 *end) {
  txU1 lead = *(*next)++;
  if (lead < 0xc2 || lead > 0xf4) {
    return lead < 0x80 ? lead : INVALID;
  }
  int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  txU1 low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  txU1 high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  txInteger character = lead & 0x3f >> more;
  for (; more; more--, low = 0x80, high = 0xbf) {
    if (*next == end || **next < low || **next > high) {
      return *next == end ? CUT_OFF : INVALID;
    }
    character = character << 6 | (*(*next)++ & 0x3f);
  }
  return character;
}

// Returns the size of the text, and writes it unless `out` is NULL.
static size_t decode_utf8(txMachine *the, Decoder *decoder, Span in, bool streams, char *out) {
  size_t size = 0;
  for (const txU1 *next = in.start, *end = next + in.size; next < end;) {
    const txU1 *start = next;
    size_t plain = plain_prefix(next, end - next);
    txInteger character = plain ? 0 : decode_character(&next, end);
    charge(4 + plain / 16);
    if (character == CUT_OFF && streams) {
      memcpy(decoder->held, start, decoder->held_count = end - start);
      break;
    }
    if (character < 0 && decoder->is_fatal) {
      mxTypeError("invalid utf-8");
    }
    char bytes[6];
    size_t count =
        plain ? plain : fxCESU8Encode(bytes, character < 0 ? REPLACEMENT : character) - bytes;
    if (character != BYTE_ORDER_MARK || decoder->has_begun || decoder->keeps_mark) {
      if (out) {
        memcpy(out + size, plain ? (char *)start : bytes, count);
      }
      size += count;
    }
    next += plain;
    decoder->has_begun = true;
  }
  decoder->has_begun &= streams;
  return size;
}

static void decode(txMachine *the) {
  bool streams = option(the, "stream");
  Decoder *decoder = decoder_of(the, mxThis);
  Span in = mxIsUndefined(argument(the, 0)) ? (Span){(txU1 *)"", 0} : bytes_of(the, mxArgv(0));
  if (decoder->held_count) {
    txU1 *joined = fxNewChunk(the, fxAddChunkSizes(the, decoder->held_count, in.size));
    memcpy(joined, decoder->held, decoder->held_count);
    memcpy(joined + decoder->held_count, in.start, in.size);
    in = (Span){joined, decoder->held_count + in.size};
    decoder->held_count = 0;
  }
  Decoder trial = *decoder;
  size_t size = decode_utf8(the, &trial, in, streams, NULL);
  if (size >= INT32_MAX) {
    fault(FAULT_HEAP);
  }
  fxStringBuffer(the, mxResult, NULL, size);
  decode_utf8(the, decoder, in, streams, mxResult->value.string);
}

static void get_encoding(txMachine *the) { fxCopyStringC(the, mxResult, "utf-8"); }

static void get_fatal(txMachine *the) {
  fxBoolean(the, mxResult, decoder_of(the, mxThis)->is_fatal);
}

static void get_ignore_bom(txMachine *the) {
  fxBoolean(the, mxResult, decoder_of(the, mxThis)->keeps_mark);
}

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode_base64(txMachine *the) {
  txSlot *value = argument(the, 0);
  Span in = is_string(value) ? (Span){(txU1 *)value->value.string, strlen(value->value.string)}
                             : bytes_of(the, value);
  charge(in.size);
  fxStringBuffer(the, mxResult, NULL, fxMultiplyChunkSizes(the, (in.size + 2) / 3, 4));
  char *out = mxResult->value.string;
  for (size_t at = 0; at < in.size; at += 3) {
    uint32_t group = 0;
    for (size_t i = 0; i < 3; i++) {
      group = group << 8 | (at + i < in.size ? in.start[at + i] : 0);
    }
    for (size_t i = 0; i < 4; i++) {
      *out++ = at + i <= in.size ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
  }
}

// As Agoric's does, it skips what is no digit, and drops a last group that lacks its padding.
static void decode_base64(txMachine *the) {
  static txU1 values[256]; // Each digit's value + 1.
  for (int i = 0; i < 64; i++) {
    values[(txU1)digits[i]] = i + 1;
  }
  const txU1 *text = (txU1 *)fxToString(the, argument(the, 0));
  size_t size = strlen((char *)text);
  charge(32 + size / 2);
  txU1 *start = fxNewChunk(the, size / 4 * 3), *out = start;
  for (uint32_t group = 0, count = 0; *text; text++) {
    if (likely(values[*text])) {
      group = group << 6 | (values[*text] - 1);
      if (++count == 4) {
        *out++ = group >> 16, *out++ = group >> 8, *out++ = group;
        count = 0;
      }
    } else if (*text == '=' && count == 3) {
      *out++ = group >> 10, *out++ = group >> 2;
      break;
    } else if (*text == '=' && count == 2 && text[1] == '=') {
      *out++ = group >> 4;
      break;
    }
  }
  fxArrayBuffer(the, mxResult, start, out - start, -1);
}

const txCallback text_functions[] = {
    decode,       decode_base64, encode,         encode_base64, encode_into,
    get_encoding, get_fatal,     get_ignore_bom, new_decoder,   new_encoder,
};
const int text_function_count = COUNT(text_functions);

static txSlot *add_method(txMachine *the, txSlot *last, char *name, txCallback method, int arity) {
  return fxNextHostFunctionProperty(the, last, method, arity, fxID(the, name), XS_NO_FLAG);
}

static txSlot *add_getter(txMachine *the, txSlot *last, char *name, txCallback getter) {
  return fxNextHostAccessorProperty(the, last, getter, NULL, fxID(the, name), XS_NO_FLAG);
}

// Takes the value from the stack.
static void add_global(txMachine *the, char *name) {
  fxNextSlotProperty(the, fxLastProperty(the, mxGlobal.value.reference), the->stack,
                     fxID(the, name), XS_NO_FLAG);
  mxPop();
}

void text_install(txMachine *the) {
  txSlot *last = add_method(the, fxNewObject(the), "encode", encode_base64, 1);
  add_method(the, last, "decode", decode_base64, 1);
  add_global(the, "Base64");

  last = add_method(the, fxNewObject(the), "decode", decode, 1);
  last = add_getter(the, last, "encoding", get_encoding);
  last = add_getter(the, last, "ignoreBOM", get_ignore_bom);
  add_getter(the, last, "fatal", get_fatal);
  fxBuildHostConstructor(the, new_decoder, 2, fxID(the, "TextDecoder"));
  add_global(the, "TextDecoder");

  last = add_method(the, fxNewObject(the), "encode", encode, 1);
  add_method(the, last, "encodeInto", encode_into, 2);
  fxBuildHostConstructor(the, new_encoder, 1, fxID(the, "TextEncoder"));
  add_global(the, "TextEncoder");
}
