// Memory for compiling one script. XS would ask the C library for each node, without a limit.
#include "engine.h"

#include "xsScript.h"

#define BLOCK_BYTES (64 << 10)
#define SCRIPT_BYTES_MAX (512 << 20)

static char *next, *end;

void *fxNewParserChunk(txParser *parser, txSize size) {
  // The buffer for one token is large, and mostly untouched. Compiling never nests.
  static char token[TOKEN_BYTES_MAX];
  if (size == TOKEN_BYTES_MAX && !parser->buffer) {
    return token;
  }
  size_t rounded = ((size_t)(uint32_t)size + 7) / 8 * 8;
  charge(4 + rounded / 8);
  if (rounded > (size_t)(SCRIPT_BYTES_MAX - parser->total)) {
    fault(FAULT_HEAP);
  }
  parser->total += rounded;
  if (!parser->first || rounded > (size_t)(end - next)) {
    size_t room = rounded > BLOCK_BYTES ? rounded : BLOCK_BYTES;
    txParserChunk *block = allocate(sizeof *block + room);
    block->next = parser->first;
    parser->first = block;
    next = (char *)(block + 1);
    end = next + room;
  }
  return memset((next += rounded) - rounded, 0, rounded);
}
