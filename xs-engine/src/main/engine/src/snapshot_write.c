#include "snapshot.h"

static Sink sink;
static uint8_t buffer[1 << 16], *out;

// Numbers + FIRST_KNOWN, by place in the heap. 0 means not met yet.
static uint32_t *slot_numbers, *chunk_numbers;
static uint32_t slot_count, chunk_count;

typedef struct {
  uint32_t first, length; // The place of its first slot, and how many follow by `next`.
} Run;

static Run *runs;
static size_t run_count;

static void flush(void) {
  sink(buffer, out - buffer);
  out = buffer;
}

static inline void put(uint64_t number) {
  if (unlikely(out > buffer + sizeof buffer - 10)) {
    flush();
  }
  uint8_t *next = out;
  for (; number >= 0x80; number >>= 7) {
    *next++ = number | 0x80;
  }
  *next++ = number;
  out = next;
}

static void put_raw(const void *bytes, size_t size) {
  if (size > (size_t)(buffer + sizeof buffer - out)) {
    flush();
    sink(bytes, size);
  } else {
    out = (uint8_t *)memcpy(out, bytes, size) + size;
  }
}

static inline void put_reference(txSlot *slot) {
  if (!slot || slot_numbers[slot_number(slot)]) {
    put(slot ? slot_numbers[slot_number(slot)] : ABSENT);
    return;
  }
  Run run = {.first = slot_number(slot)};
  for (; slot && !slot_numbers[slot_number(slot)]; slot = slot->next, run.length++) {
    slot_numbers[slot_number(slot)] = FIRST_KNOWN + slot_count++;
  }
  runs[run_count++] = run;
  put(NEW);
  put(run.length);
}

// Returns whether the chunk is new, when its content must follow.
static bool put_chunk(Chunk *chunk) {
  uint32_t *number = chunk ? &chunk_numbers[chunk_number(chunk)] : &(uint32_t){ABSENT};
  if (!chunk || *number) {
    put(*number);
    return false;
  }
  *number = FIRST_KNOWN + chunk_count++;
  put(NEW);
  put(chunk->size / 8);
  put((chunk->capacity - chunk->size) / 8);
  return true;
}

static void put_bytes(char *address) {
  Chunk *chunk = chunk_containing(address);
  if (address && !chunk) {
    die("a heap points to bytes outside it");
  }
  if (put_chunk(chunk)) {
    put_raw(chunk + 1, chunk->size - sizeof(Chunk));
  }
  if (chunk) {
    put(address - (char *)(chunk + 1));
  }
}

static void put_value(txSlot *slot);

static void put_items(txSlot *owner, bool indexed) {
  txSlot *items = owner->value.array.address;
  if (put_chunk(items ? header_of(items) : NULL)) {
    size_t count = slots_in_use(owner);
    put(count);
    for (uint32_t i = 0; i < count; i++) {
      if (indexed) {
        put(*(txIndex *)&items[i] - i);
      }
      put_value(&items[i]);
    }
  }
}

static inline void put_word(txSlot *slot, Word type, uint64_t word) {
  switch (type) {
  case NOTHING:
    return;
  case SLOT:
  case WEAK_SLOT:
    return put_reference((txSlot *)word);
  case BYTES:
    return put_bytes((char *)word);
  case ITEMS:
  case FRAMES:
    return put_items(slot, type == ITEMS);
  case TABLE:
    return (void)put_chunk(header_of((void *)word));
  case INT32:
    return put((uint32_t)word);
  case INT64:
    return put(word);
  case FLOAT64: // The low bytes are often zero, and CPUs make different NaNs.
    return put(__builtin_bswap64(isnan(slot->value.number) ? CANONICAL_NAN : word));
  case BIGINT:
    return put(slot->value.bigint.size << 1 | slot->value.bigint.sign);
  case FUNCTION:
    return put(callback_number(slot->value.callback.address));
  case TYPE:
    return put(slot->value.typedArray.dispatch - gxTypeDispatches);
  }
}

static void put_value(txSlot *slot) {
  put(slot->kind + 1);
  put(slot->flag);
  put(slot->ID);
  put_word(slot, layout_of(slot).first, words(slot)[0]);
  put_word(slot, layout_of(slot).second, words(slot)[1]);
}

static void put_roots(void) {
  put(machine.keyIndex);
  for (txID id = 0; id < machine.keyIndex; id++) {
    put_reference(machine.keyArray[id]);
  }
  put(machine.stackTop - machine.stack);
  for (txSlot *slot = machine.stack; slot < machine.stackTop; slot++) {
    put_value(slot);
  }
}

static void put_ledger(void) {
  for (size_t i = 0; i < FOOTPRINT_NUMBERS; i++) {
    put(((uint64_t *)&footprint)[i]);
  }
  put(keys.new_bytes);
  put(keys.vacant_count);
  for (size_t i = 0; i < keys.vacant_count; i++) {
    put(keys.vacant[i]);
  }
}

void snapshot_write(Sink to) {
  sink = to;
  out = buffer;
  slot_numbers = allocate_zeroed(slot_number_end(), sizeof(uint32_t));
  chunk_numbers = allocate_zeroed(chunk_number_end(), sizeof(uint32_t));
  runs = allocate(slot_number_end() * sizeof(Run));
  slot_count = chunk_count = run_count = 0;

  put_raw(SNAPSHOT_MAGIC, strlen(SNAPSHOT_MAGIC));
  put(SNAPSHOT_VERSION);
  put(usage.live);
  put(heap_allocated());
  put(machine.profileID);
  put((uint32_t)machine.tag);
  put_roots();
  for (size_t i = 0; i < run_count; i++) {
    txSlot *slot = slot_at(runs[i].first);
    for (uint32_t left = runs[i].length; left; left--, slot = slot->next) {
      put_value(slot);
    }
    put_reference(slot);
  }
  if (SNAPSHOT_VERSION >= 3) {
    put_ledger();
  }
  flush();

  release(slot_numbers);
  release(chunk_numbers);
  release(runs);
}
