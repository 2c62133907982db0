// A script has lines if it names its file, as each module of a bundle does by `//# sourceURL=`, or
// if it failed to compile. Their table is dressed as a string literal, which no script begins with,
// so that whatever walks the opcodes steps over it:
//
//   table  XS_CODE_STRING_4, the size of the rest in 32 bits, the file, a zero byte, steps
//   step   bytes of code to go on by, in a byte, then lines to go on by, in a signed byte
#include "lines.h"

#define HEADER_BYTES (1 + sizeof(uint32_t))

// Compiling never nests.
static struct {
  txByte *bytes;
  size_t size, capacity;
  txInteger offset, line; // Where the steps have got to.
  txInteger error_line;
} table;

static void put(const void *bytes, size_t size) {
  if (table.size + size > table.capacity) {
    table.bytes = resize_lasting(table.bytes, table.capacity = 2 * (table.size + size));
  }
  memcpy(table.bytes + table.size, bytes, size);
  table.size += size;
}

// The parsers call this as they fail.
void fxVReportError(void *the, txString path, txInteger line, txString format, c_va_list values) {
  table.error_line = line;
}

txInteger lines_of_error(void) { return table.error_line; }

// Keeps a file's name to ASCII, as in a URL, so that it can be cut anywhere.
char *lines_escape(char *to, const char *end, txU4 character) {
  if (character < 0x80) {
    *to = character;
    return to + 1;
  }
  char bytes[4];
  for (char *byte = bytes, *last = fxUTF8Encode(bytes, character); byte < last && to + 3 <= end;) {
    to += sprintf(to, "%%%02X", (txU1)*byte++);
  }
  return to;
}

void lines_begin(const char *file) {
  table.size = table.offset = table.line = 0;
  if (file && !is_booting) {
    put((txU1[HEADER_BYTES]){XS_CODE_STRING_4}, HEADER_BYTES);
    put(file, strnlen(file, FILE_BYTES_MAX));
    put("", 1);
  }
}

static txInteger clamp(int64_t number, txInteger least, txInteger most) {
  return number < least ? least : number > most ? most : number;
}

void lines_add(txInteger offset, txInteger line) {
  while (table.size && line != table.line) {
    charge(2);
    txInteger bytes = clamp(offset - table.offset, 0, UINT8_MAX);
    table.offset += bytes;
    txInteger lines =
        table.offset == offset ? clamp((int64_t)line - table.line, INT8_MIN, INT8_MAX) : 0;
    table.line += lines;
    put((txU1[]){bytes, lines}, 2);
  }
}

// A zero follows the code, for an opcode that looks at the next.
txByte *lines_new_script(txSize code_size) {
  txByte *script = fxNewChunk(&machine, fxAddChunkSizes(&machine, table.size + 1, code_size));
  if (table.size) {
    memcpy(table.bytes + 1, &(uint32_t){table.size - HEADER_BYTES}, sizeof(uint32_t));
    memcpy(script, table.bytes, table.size);
  }
  return script + table.size;
}

static const txU1 *script_of(const txByte *pc) {
  Chunk *chunk = chunk_containing(pc);
  return chunk ? (const txU1 *)(chunk + 1) : NULL;
}

bool has_place(const txByte *pc) {
  const txU1 *script = script_of(pc);
  return script && *script == XS_CODE_STRING_4;
}

const char *file_of(const txByte *pc) { return (const char *)script_of(pc) + HEADER_BYTES; }

Place place_of(const txByte *pc) {
  const txU1 *script = script_of(pc);
  uint32_t size;
  memcpy(&size, script + 1, sizeof size);
  Place place = {(const char *)script + HEADER_BYTES};
  const txU1 *step = (const txU1 *)strchr(place.file, 0) + 1, *code = script + HEADER_BYTES + size;
  for (const txU1 *at = code; step < code && (at += step[0]) <= (const txU1 *)pc; step += 2) {
    place.line += (txS1)step[1];
  }
  meter.used += (step - script) / 4;
  return place;
}
