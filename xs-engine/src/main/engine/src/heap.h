// The heap: 32-byte slots, and chunks of bytes. Neither ever moves, so a string or a function may
// point into the middle of the bytecode that made it.
//
// Allocating never collects. The collector runs only where the interpreter checks the meter, and on
// a schedule that a snapshot records, so every replica collects at the same opcode.
#ifndef HEAP_H
#define HEAP_H

#include "engine.h"

// What precedes a chunk's bytes. XS reads the first field.
typedef struct {
  uint32_t size;     // In use, with this header, in multiples of 8. The rest is zero.
  uint32_t capacity; // With this header.
  Extent extent;     // Of a long string, once measured.
} Chunk;

#define CHUNK_ALIGNMENT 16

typedef struct {
  char *base;
  size_t size;     // Usable so far.
  uint64_t *marks; // One bit for each unit.
} Region;

extern Region slot_region, chunk_region;

// The collector's schedule, in bytes. It counts what the vat asked for, not where that was put.
extern struct Usage {
  uint64_t live;      // After the last collection.
  uint64_t allocated; // Since then, not counting the current run of free slots.
} usage;

#define LIVE_BYTES_MAX (1ull << 30)

void heap_create(void);
uint64_t heap_allocated(void);
void heap_count(size_t bytes);
void heap_clear_marks(void);
void heap_reuse_unmarked(uint64_t live_bytes, uint64_t next_cycle_bytes);
txSlot *heap_first_slots(size_t count);

void region_reserve(Region *region, size_t size);
void region_grow(Region *region, size_t size, size_t unit);
void region_trim(Region *region, size_t size);

void chunks_create(void);
Chunk *chunk_allocate(size_t size, size_t capacity_min);
Chunk *chunk_containing(const void *address); // NULL outside the heap.
bool chunk_mark(Chunk *chunk);                // Returns false if it was marked already.
void chunks_reuse_unmarked(size_t next_cycle_bytes);

static inline Chunk *header_of(const void *bytes) { return (Chunk *)bytes - 1; }

static inline size_t item_count(const txSlot *array) {
  txSlot *items = array->value.array.address;
  return items ? header_of(items)->size / sizeof(txSlot) : 0;
}

static inline size_t slot_number(const txSlot *slot) { return slot - (txSlot *)slot_region.base; }

static inline size_t chunk_number(const Chunk *chunk) {
  return ((char *)chunk - chunk_region.base) / CHUNK_ALIGNMENT;
}

static inline bool has_bit(const uint64_t *bits, size_t n) { return bits[n / 64] >> n % 64 & 1; }

static inline void set_bit(uint64_t *bits, size_t n) { bits[n / 64] |= 1ull << n % 64; }

#endif
