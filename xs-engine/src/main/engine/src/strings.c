// Strings. XS keeps them as CESU-8 with no length, and scans from the start to find a character.
// Here a long string remembers its length, and an ASCII one is indexed directly.
#include "heap.h"

#define SHORT_BYTES 48
#define BLOCK_BYTES 256

static inline bool continues(char byte) { return (byte & 0xc0) == 0x80; }

static inline uint32_t units_in_word(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  uint64_t continuations = (word & ~word << 1) >> 7 & 0x0101010101010101;
  return sizeof word - (continuations * 0x0101010101010101 >> 56);
}

static uint32_t units_in(const char *string, size_t size) {
  uint32_t units = 0;
  for (; size >= 8; size -= 8, string += 8) {
    units += units_in_word(string);
  }
  for (; size; size--) {
    units += !continues(*string++);
  }
  return units;
}

// Allocating a string pays for measuring it once. A pointer into a chunk pays every time.
static Extent measure_long(const char *string) {
  Chunk *chunk = chunk_containing(string);
  bool is_whole = chunk && (const char *)(chunk + 1) == string;
  if (is_whole && chunk->extent.bytes) {
    return chunk->extent;
  }
  size_t size = strlen(string);
  Extent extent = {size, units_in(string, size)};
  if (is_whole) {
    chunk->extent = extent;
  } else {
    charge(size / 8);
  }
  return extent;
}

static inline uint32_t size_of(const char *string) {
  size_t size = strnlen(string, SHORT_BYTES);
  return size < SHORT_BYTES ? size : measure_long(string).bytes;
}

Extent measure(const char *string) {
  size_t size = strnlen(string, SHORT_BYTES);
  meter.used += 2 + size / 16;
  return size < SHORT_BYTES ? (Extent){size, units_in(string, size)} : measure_long(string);
}

// Whether a whole string is long and ASCII. It is cheaper to walk any other than to measure it.
static Extent *long_ascii(const char *string) {
  Chunk *chunk = chunk_containing(string);
  if (!chunk || (const char *)(chunk + 1) != string || size_of(string) < SHORT_BYTES) {
    return NULL;
  }
  return chunk->extent.bytes == chunk->extent.units ? &chunk->extent : NULL;
}

txSize fxUnicodeLength(txString string) { return measure(string).units; }

// Returns where a UTF-16 unit starts, or -1 past the end.
txSize fxUnicodeToUTF8Offset(txString string, txSize unit) {
  Extent *ascii = unit > 8 ? long_ascii(string) : NULL;
  if (unit < 0 || ascii) {
    return unit < 0 || (uint32_t)unit > ascii->bytes ? -1 : unit;
  }
  const char *at = string;
  for (; unit > BLOCK_BYTES && strnlen(at, BLOCK_BYTES) == BLOCK_BYTES; at += BLOCK_BYTES) {
    unit -= units_in(at, BLOCK_BYTES);
    charge(BLOCK_BYTES / 8);
  }
  const char *rest = at;
  for (; *at && (unit || continues(*at)); at++) {
    unit -= !continues(*at);
  }
  charge((at - rest) / 2);
  return unit ? -1 : at - string;
}

// Returns the UTF-16 unit that starts at an offset, or -1 if none does.
txSize fxUTF8ToUnicodeOffset(txString string, txSize offset) {
  Extent *ascii = offset > 8 ? long_ascii(string) : NULL;
  if (offset < 0 || ascii) {
    return offset < 0 || (uint32_t)offset > ascii->bytes ? -1 : offset;
  }
  size_t size = strnlen(string, offset);
  charge(size / 8);
  return size < (size_t)offset || continues(string[offset]) ? -1 : (txSize)units_in(string, size);
}

size_t common_prefix(const char *a, const char *b, size_t size_max) {
  size_t same = 0, skipped = 0;
  for (; same < size_max && a[same] == b[same] && a[same]; same++) {
    while (unlikely(same - skipped == 32) && size_max - same > BLOCK_BYTES &&
           strnlen(a + same, BLOCK_BYTES + 1) > BLOCK_BYTES &&
           !strncmp(a + same, b + same, BLOCK_BYTES + 1)) {
      same += BLOCK_BYTES;
      skipped += BLOCK_BYTES;
    }
  }
  charge((same - skipped) / 2 + skipped / 16);
  return same;
}

// XS writes U+0000 as C0 80, which must sort before everything but the end.
static int rank(const char *at) { return !*at ? -1 : (txU1)*at == 0xc0 ? 0 : (txU1)*at; }

int fxUTF8Compare(txString a, txString b) {
  size_t same = common_prefix(a, b, SIZE_MAX);
  a += same;
  b += same;
  return *a && *b ? rank(a) - rank(b) : (txU1)*a - (txU1)*b;
}

void set_string(txSlot *slot, const char *bytes, size_t size) {
  slot->value.string = memcpy(fxNewChunk(&machine, size + 1), bytes, size);
  slot->kind = XS_STRING_KIND;
}

txString fxConcatStringC(txMachine *the, txSlot *a, txString b) {
  size_t a_size = strlen(a->value.string), b_size = strlen(b);
  char *joined = fxNewChunk(the, fxAddChunkSizes(the, a_size, b_size + 1));
  memcpy(joined, a->value.string, a_size);
  memcpy(joined + a_size, b, b_size);
  a->kind = XS_STRING_KIND;
  return a->value.string = joined;
}

txString fxConcatString(txMachine *the, txSlot *a, txSlot *b) {
  if (!*a->value.string) {
    return fxCopyString(the, a, &(txSlot){.kind = XS_STRING_KIND, .value.string = b->value.string});
  }
  return fxConcatStringC(the, a, b->value.string);
}

void fx_String_prototype_charCodeAt(txMachine *the) {
  if (is_string(mxThis) && mxArgc && mxArgv(0)->kind == XS_INTEGER_KIND) {
    Extent extent = measure(mxThis->value.string);
    uint32_t index = mxArgv(0)->value.integer;
    if (index < extent.units && extent.units == extent.bytes) {
      return fxInteger(the, mxResult, mxThis->value.string[index]);
    }
  }
  stock_fx_String_prototype_charCodeAt(the);
}
