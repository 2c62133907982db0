// The node vouches for a snapshot by its hash. The checks here only turn a mistake into a message.
#include "snapshot.h"

static Source source;
static uint8_t buffer[1 << 16], *in, *in_end;

static txSlot *slots; // Each lies at its number.
static size_t slot_count;

static Chunk **chunks;
static size_t chunk_count, chunk_capacity;

static void require(bool holds) {
  if (unlikely(!holds)) {
    die("the heap snapshot is damaged");
  }
}

static void refill(void) {
  in = buffer;
  in_end = buffer + source(buffer, sizeof buffer);
  if (in == in_end) {
    die("the heap snapshot is cut short");
  }
}

static inline uint64_t get(void) {
  for (uint64_t number = 0, shift = 0;; shift += 7) {
    if (unlikely(in == in_end)) {
      refill();
    }
    uint64_t byte = *in++;
    number |= (byte & 0x7f) << shift % 64;
    if (likely(byte < 0x80)) {
      return number;
    }
  }
}

static void get_raw(void *bytes, size_t size) {
  for (char *next = bytes; size;) {
    if (in == in_end) {
      refill();
    }
    size_t count = size < (size_t)(in_end - in) ? size : (size_t)(in_end - in);
    memcpy(next, in, count);
    in += count;
    next += count;
    size -= count;
  }
}

static inline txSlot *get_reference(void) {
  uint64_t code = get();
  if (code != NEW) {
    require(code < slot_count + FIRST_KNOWN);
    return code == ABSENT ? NULL : &slots[code - FIRST_KNOWN];
  }
  size_t first = slot_count, length = get();
  require(length && length < UINT32_MAX / sizeof(txSlot) - first);
  heap_first_slots(slot_count += length);
  for (size_t i = first; i < slot_count - 1; i++) {
    slots[i].next = &slots[i + 1];
  }
  return &slots[first];
}

static Chunk *get_chunk(bool *is_new) {
  uint64_t code = get();
  if (!(*is_new = code == NEW)) {
    require(code < chunk_count + FIRST_KNOWN);
    return code == ABSENT ? NULL : chunks[code - FIRST_KNOWN];
  }
  uint64_t size = 8 * get(), spare = 8 * get();
  require(size > sizeof(Chunk) && size <= INT32_MAX && spare <= INT32_MAX);
  if (chunk_count == chunk_capacity) {
    chunks = reallocate(chunks, (chunk_capacity = 2 * chunk_capacity + 4096) * sizeof *chunks);
  }
  return chunks[chunk_count++] = chunk_allocate(size, size + spare);
}

static char *get_bytes(void) {
  bool is_new;
  Chunk *chunk = get_chunk(&is_new);
  if (is_new) {
    get_raw(chunk + 1, chunk->size - sizeof(Chunk));
  }
  return chunk ? (char *)(chunk + 1) + get() : NULL;
}

static void get_value(txSlot *slot);

static txSlot *get_items(bool indexed) {
  bool is_new;
  Chunk *chunk = get_chunk(&is_new);
  txSlot *items = chunk ? (txSlot *)(chunk + 1) : NULL;
  size_t count = is_new ? get() : 0;
  require(!count || count <= chunk->size / sizeof(txSlot));
  for (uint32_t i = 0; i < count; i++) {
    if (indexed) {
      *(txIndex *)&items[i] = get() + i;
    }
    get_value(&items[i]);
  }
  return items;
}

static inline void get_word(txSlot *slot, Word type, uint64_t *word) {
  switch (type) {
  case NOTHING:
    break;
  case SLOT:
  case WEAK_SLOT:
    *word = (uintptr_t)get_reference();
    break;
  case BYTES:
    *word = (uintptr_t)get_bytes();
    break;
  case ITEMS:
  case FRAMES:
    *word = (uintptr_t)get_items(type == ITEMS);
    break;
  case TABLE:
    *word = (uintptr_t)(get_chunk(&(bool){false}) + 1);
    break;
  case INT32:
  case INT64:
    *word = get();
    break;
  case FLOAT64:
    *word = __builtin_bswap64(get());
    break;
  case BIGINT: {
    uint64_t code = get();
    slot->value.bigint.size = code >> 1;
    slot->value.bigint.sign = code & 1;
    break;
  }
  case FUNCTION:
    slot->value.callback.address = callback_at(get());
    break;
  case TYPE: {
    uint64_t index = get();
    require(index < mxTypeArrayCount);
    slot->value.typedArray.dispatch = (txTypeDispatch *)&gxTypeDispatches[index];
    slot->value.typedArray.atomics = (txTypeAtomics *)&gxTypeAtomics[index];
    break;
  }
  }
}

static void get_value(txSlot *slot) {
  slot->kind = get() - 1;
  slot->flag = get();
  slot->ID = get();
  get_word(slot, layout_of(slot).first, &words(slot)[0]);
  get_word(slot, layout_of(slot).second, &words(slot)[1]);
}

static void get_header(void) {
  char magic[sizeof SNAPSHOT_MAGIC] = "";
  get_raw(magic, strlen(SNAPSHOT_MAGIC));
  require(!strcmp(magic, SNAPSHOT_MAGIC));
  uint64_t version = get();
  if (version != SNAPSHOT_VERSION) {
    die("the heap snapshot has format %ju, and this engine reads only format %d",
        (uintmax_t)version, SNAPSHOT_VERSION);
  }
  usage.live = get();
  usage.allocated = get();
  machine.profileID = get();
  machine.tag = get();
}

static void get_roots(void) {
  for (uint64_t count = get(); count; count--) {
    if (machine.keyIndex == machine.keyCount) {
      fxGrowKeys(&machine, 1);
    }
    machine.keyArray[machine.keyIndex++] = get_reference();
  }
  uint64_t depth = get();
  require(depth < STACK_SLOTS);
  machine.stack -= depth;
  for (txSlot *slot = machine.stack; slot < machine.stackTop; slot++) {
    get_value(slot);
  }
}

void snapshot_read(Source from) {
  source = from;
  fxAllocate(&machine, NULL);
  slots = heap_first_slots(0);
  get_header();
  get_roots();
  for (size_t i = 0; i < slot_count; i++) {
    get_value(&slots[i]);
    if (!slots[i].next) {
      slots[i].next = get_reference();
    }
  }
  require(in == in_end && !source(buffer, 1));
  free(chunks);

  names_reindex();
  for (size_t i = 0; i < slot_count; i++) {
    if (layout_of(&slots[i]).first == TABLE) {
      map_reindex(&slots[i]);
    }
  }
}
