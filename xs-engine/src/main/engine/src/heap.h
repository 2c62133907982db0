// The heap: 32-byte slots, and chunks of bytes. Neither ever moves, so a string or a function may
// point into the middle of the bytecode that made it.
//
// Allocating never collects. The collector runs only where the interpreter checks the meter, and on
// a schedule that a snapshot records, so every replica collects at the same opcode.
#ifndef HEAP_H
#define HEAP_H

#include "engine.h"
#include "region.h"

// What precedes a chunk's bytes. XS reads the first field.
typedef struct {
  uint32_t size;     // In use, with this header, in multiples of 8. The rest is zero.
  uint32_t capacity; // With this header.
  Extent extent;     // Of a long string, once measured.
} Chunk;

#define CHUNK_ALIGNMENT 16

// A small chunk shares a page with others of its class. A large one has whole pages to itself.
#define PAGE_BYTES (32u << 10)
#define SMALL_BYTES_MAX (PAGE_BYTES / 2)
#define CLASSES 41
#define CHUNK_SPACE_BYTES (16ull << 30)

// A region with a mark for each of its units.
typedef struct {
  Region region;
  size_t unit;
  uint64_t *marks;
} Space;

extern Space slot_space, chunk_space;

// The collector's schedule, in bytes. It counts what the vat asked for, not where that was put.
extern struct Usage {
  uint64_t live;      // After the last collection.
  uint64_t allocated; // Since then, not counting the current run of free slots.
} usage;

#define LIVE_BYTES_MAX (1ull << 30)

// What a vat may hold between two collections, garbage included.
#define HELD_BYTES_MAX (2 * LIVE_BYTES_MAX)

// space.c
void space_reserve(Space *space, size_t size, size_t unit);
void space_grow(Space *space, size_t size);
void space_clear_marks(Space *space);
void space_keep(Space *space);

// heap.c
void heap_create(void);
uint64_t heap_allocated(void);
void heap_count(size_t bytes);
void heap_clear_marks(void);
void heap_reuse_unmarked(uint64_t live_bytes, uint64_t next_cycle_bytes);
txSlot *heap_first_slots(size_t count);
size_t heap_bytes_to_keep(void);
void heap_keep(void);
void heap_restored(void);

// chunks.c
void chunks_create(void);
Chunk *chunk_allocate(size_t size, size_t capacity_min);
Chunk *chunk_containing(const void *address); // NULL outside the heap.
bool chunk_mark(Chunk *chunk);                // Returns false if it was marked already.
size_t chunk_number(const Chunk *chunk);      // Its own, and below chunk_number_end().
size_t chunk_number_end(void);
void chunks_reuse_unmarked(size_t next_cycle_bytes);
size_t chunks_page_bytes(void);
void chunks_keep(void);

// large_chunks.c
#define LARGE_NUMBERS (1u << 18)
extern uint64_t large_marks[LARGE_NUMBERS / 64];
void large_create(void);
Chunk *large_take(size_t capacity);
Chunk *large_containing(const void *address);
size_t large_number(const Chunk *chunk);
uint64_t large_vacate_unmarked(void); // Returns the capacity of the marked.
void large_keep(void);

static inline Chunk *header_of(const void *bytes) { return (Chunk *)bytes - 1; }

static inline size_t item_count(const txSlot *array) {
  txSlot *items = array->value.array.address;
  return items ? header_of(items)->size / sizeof(txSlot) : 0;
}

static inline txSlot *slot_at(size_t number) { return (txSlot *)slot_space.region.base + number; }

static inline size_t slot_number(const txSlot *slot) { return slot - slot_at(0); }

static inline size_t slot_number_end(void) { return slot_space.region.size / sizeof(txSlot); }

static inline bool has_bit(const uint64_t *bits, size_t n) { return bits[n / 64] >> n % 64 & 1; }

static inline void set_bit(uint64_t *bits, size_t n) { bits[n / 64] |= 1ull << n % 64; }

// Returns the first bit from `n` on that is `wanted`, or `end` if that comes first.
static inline size_t find_bit(const uint64_t *bits, size_t n, size_t end, bool wanted) {
  while (n < end) {
    uint64_t matches = (wanted ? bits[n / 64] : ~bits[n / 64]) >> n % 64;
    if (matches) {
      n += __builtin_ctzll(matches);
      break;
    }
    n += 64 - n % 64;
  }
  return n < end ? n : end;
}

// Returns the number of the first marked slot from `number` on, or slot_number_end().
static inline size_t next_marked_slot(size_t number) {
  return find_bit(slot_space.marks, number, slot_number_end(), true);
}

#endif
