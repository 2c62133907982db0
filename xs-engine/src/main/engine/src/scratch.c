// Memory from the C library. A fault leaves C functions in mid-run, so the blocks that they hold
// are on a list, from which an undo frees them.
#include "engine.h"

typedef struct Block {
  struct Block *before, *after;
} Block;

static Block blocks = {&blocks, &blocks};

static void *present(void *memory, size_t size) {
  if (!memory) {
    die("out of memory: could not allocate %zu bytes", size);
  }
  return memory;
}

static void *enlist(Block *block) {
  *block = (Block){&blocks, blocks.after};
  blocks.after = blocks.after->before = block;
  return block + 1;
}

static Block *delist(void *bytes) {
  Block *block = (Block *)bytes - 1;
  block->before->after = block->after;
  block->after->before = block->before;
  return block;
}

void *allocate(size_t size) { return enlist(present(malloc(sizeof(Block) + size), size)); }

void *allocate_zeroed(size_t count, size_t size) {
  return enlist(present(calloc(1, sizeof(Block) + count * size), count * size));
}

void *reallocate(void *bytes, size_t size) {
  return enlist(present(realloc(delist(bytes), sizeof(Block) + size), size));
}

void release(void *bytes) {
  if (bytes) {
    free(delist(bytes));
  }
}

void release_all(void) {
  while (blocks.after != &blocks) {
    release(blocks.after + 1);
  }
}

void *resize_lasting(void *bytes, size_t size) { return present(realloc(bytes, size), size); }
