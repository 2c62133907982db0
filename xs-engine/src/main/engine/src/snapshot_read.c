// The node vouches for a snapshot by its hash. The checks here make reading safe whatever the
// bytes, but a heap that passes them may still be one that no engine wrote.
#include "snapshot.h"

static Source source;
static uint8_t buffer[1 << 16], *in, *in_end;

static txSlot *slots; // Each lies at its number.
static size_t slot_count;

static struct Known {
  Chunk *chunk;
  Word type;
} * chunks;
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

static Chunk *get_chunk(Word type, bool *is_new) {
  uint64_t code = get();
  if (!(*is_new = code == NEW)) {
    require(code < chunk_count + FIRST_KNOWN);
    require(code == ABSENT || chunks[code - FIRST_KNOWN].type == type);
    return code == ABSENT ? NULL : chunks[code - FIRST_KNOWN].chunk;
  }
  uint64_t size = 8 * get(), spare = 8 * get();
  require(size > sizeof(Chunk) && size <= HELD_BYTES_MAX && spare <= HELD_BYTES_MAX - size);
  if (chunk_count == chunk_capacity) {
    chunks = reallocate(chunks, (chunk_capacity *= 2) * sizeof *chunks);
  }
  chunks[chunk_count] = (struct Known){chunk_allocate(size, size + spare), type};
  return chunks[chunk_count++].chunk;
}

static char *get_bytes(void) {
  bool is_new;
  Chunk *chunk = get_chunk(BYTES, &is_new);
  if (is_new) {
    get_raw(chunk + 1, chunk->size - sizeof(Chunk));
  }
  uint64_t offset = chunk ? get() : 0;
  require(!chunk || offset < chunk->size - sizeof(Chunk));
  return chunk ? (char *)(chunk + 1) + offset : NULL;
}

static void get_value(txSlot *slot);

static txSlot *get_items(bool indexed) {
  bool is_new;
  Chunk *chunk = get_chunk(ITEMS, &is_new);
  txSlot *items = chunk ? (txSlot *)(chunk + 1) : NULL;
  size_t count = is_new ? get() : 0;
  require(!count || count <= (chunk->size - sizeof(Chunk)) / sizeof(txSlot));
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
  case TABLE: {
    bool is_new;
    Chunk *table = get_chunk(TABLE, &is_new);
    require(is_new);
    *word = (uintptr_t)(table + 1);
    break;
  }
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

static uint64_t get_header(void) {
  char magic[sizeof SNAPSHOT_MAGIC] = "";
  get_raw(magic, strlen(SNAPSHOT_MAGIC));
  require(!strcmp(magic, SNAPSHOT_MAGIC));
  uint64_t version = get();
  if (version < SNAPSHOT_VERSION_MIN || version > SNAPSHOT_VERSION) {
    die("the heap snapshot has format %ju, and this engine reads formats %d to %d",
        (uintmax_t)version, SNAPSHOT_VERSION_MIN, SNAPSHOT_VERSION);
  }
  usage.live = get();
  usage.allocated = get();
  machine.profileID = get();
  machine.tag = get();
  return version;
}

static void get_roots(void) {
  for (uint64_t count = get(); count; count--) {
    require(count <= KEYS_MAX && machine.keyIndex < KEYS_MAX);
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

// It replaces what reading has counted, which is all that a heap of format 2 has to go by.
static void get_ledger(void) {
  for (size_t i = 0; i < FOOTPRINT_NUMBERS; i++) {
    ((uint64_t *)&footprint)[i] = get();
  }
  keys.new_bytes = get();
  keys.vacant_count = get();
  require(keys.vacant_count <= (size_t)machine.keyIndex);
  for (size_t i = 0; i < keys.vacant_count; i++) {
    uint64_t id = get();
    require(id < (size_t)machine.keyIndex && !machine.keyArray[id]);
    keys.vacant[i] = id;
  }
}

static size_t bytes_from(const void *address) {
  Chunk *chunk = chunk_containing(address);
  require(chunk);
  return (char *)chunk + chunk->size - (char *)address;
}

// What hashing a key will read.
static void check_key(const txSlot *key) {
  if (key->kind == XS_STRING_KIND || key->kind == XS_KEY_KIND) {
    size_t size = bytes_from(key->value.string);
    require(strnlen(key->value.string, size) < size);
  } else if (key->kind == XS_BIGINT_KIND) {
    require(key->value.bigint.size * sizeof(txU4) <= bytes_from(key->value.bigint.data));
  }
}

// Its entries must leave room in it, or probing would never end.
static void check_table(const txSlot *table) {
  size_t length = (uint32_t)table->value.table.length, entries = 0, keys_seen = 0;
  require(length && !(length & (length - 1)));
  require(length * sizeof(uint64_t) <= bytes_from(table->value.table.address));
  require(table->next && table->next->kind == XS_LIST_KIND);
  for (const txSlot *key = table->next->value.list.first; key; key = key->next) {
    check_key(key);
    entries += !(key->flag & XS_DONT_ENUM_FLAG);
    key = table->kind == XS_MAP_KIND ? key->next : key;
    require(key && entries < length && ++keys_seen <= slot_count);
  }
}

static void reindex(void) {
  for (txID id = 1; id < machine.keyIndex; id++) {
    if (machine.keyArray[id]) {
      check_key(machine.keyArray[id]);
    }
  }
  names_reindex();
  for (size_t i = 0; i < slot_count; i++) {
    if (layout_of(&slots[i]).first == TABLE) {
      check_table(&slots[i]);
      map_reindex(&slots[i]);
    }
  }
}

void snapshot_read(Source from) {
  source = from;
  in = in_end = NULL;
  slot_count = chunk_count = 0;
  chunks = allocate((chunk_capacity = 4096) * sizeof *chunks);
  machine.dtoa = &machine;
  fxAllocate(&machine, NULL);
  slots = heap_first_slots(0);
  uint64_t version = get_header();
  get_roots();
  for (size_t i = 0; i < slot_count; i++) {
    get_value(&slots[i]);
    if (!slots[i].next) {
      slots[i].next = get_reference();
    }
  }
  if (version >= 3) {
    get_ledger();
  } else {
    // None of its keys has ever been freed.
    keys.new_bytes = UINT32_MAX;
  }
  require(in == in_end && !source(buffer, 1));
  release(chunks);
  reindex();
}
