// Large chunks. Each power of two has an arena of its own, cut into berths of that size, so no
// order of sizes can use up the address space. Only the pages that a chunk fills take memory.
//
// Berths are numbered as the nodes of a binary tree, whose root would be a whole arena. A berth is
// marked for as long as it is taken, so the collector's marks are all there is to sweep.
#include "heap.h"

// A chunk fills over half of its berth, so an arena has room for all that a vat may hold.
#define ARENA_SHIFT 32
#define SMALLEST_SHIFT 15
#define ARENAS (ARENA_SHIFT - SMALLEST_SHIFT)
#define HUGE_SHIFT 22
_Static_assert(1ull << ARENA_SHIFT == 2 * HELD_BYTES_MAX && 1 << SMALLEST_SHIFT == PAGE_BYTES, "");

// Memory that is not in use stays, up to this much, to spare the next chunks their page faults.
#define SPARE_BYTES_MAX (32 << 20)

uint64_t large_marks[LARGE_NUMBERS / 64];
static uint32_t touched_bytes[LARGE_NUMBERS];

static char *base;
static struct Arena {
  uint32_t cursor; // No berth before this is free.
  uint32_t end;    // No berth from here on was ever taken.
} arenas[ARENA_SHIFT];

static size_t first_berth(unsigned shift) { return 1ull << (ARENA_SHIFT - shift); }

static Chunk *chunk_at(unsigned shift, size_t berth) {
  size_t arena = shift - SMALLEST_SHIFT;
  return (Chunk *)(base + (arena << ARENA_SHIFT) + ((berth - first_berth(shift)) << shift));
}

static unsigned shift_of(const void *address) {
  return SMALLEST_SHIFT + (((const char *)address - base) >> ARENA_SHIFT);
}

static size_t berth_of(const void *address) {
  unsigned shift = shift_of(address);
  return first_berth(shift) + ((uint32_t)((const char *)address - base) >> shift);
}

void large_create(void) {
  base = reserve_space((size_t)ARENAS << ARENA_SHIFT);
  prefer_huge_pages((char *)chunk_at(HUGE_SHIFT, first_berth(HUGE_SHIFT)),
                    (size_t)(ARENA_SHIFT - HUGE_SHIFT) << ARENA_SHIFT);
  for (unsigned shift = SMALLEST_SHIFT; shift < ARENA_SHIFT; shift++) {
    arenas[shift].cursor = arenas[shift].end = first_berth(shift);
  }
}

Chunk *large_take(size_t capacity) {
  unsigned shift = 64 - __builtin_clzll(capacity - 1);
  struct Arena *arena = &arenas[shift];
  size_t berth = arena->cursor = find_bit(large_marks, arena->cursor, arena->end, false);
  Chunk *chunk = chunk_at(shift, berth);
  if (berth == arena->end) {
    arena->end++;
    commit_space((char *)chunk, 1ull << shift);
  }
  set_bit(large_marks, berth);
  touched_bytes[berth] = capacity > touched_bytes[berth] ? capacity : touched_bytes[berth];
  return chunk;
}

Chunk *large_containing(const void *address) {
  bool is_inside = (uintptr_t)address - (uintptr_t)base < (size_t)ARENAS << ARENA_SHIFT;
  return is_inside ? chunk_at(shift_of(address), berth_of(address)) : NULL;
}

size_t large_number(const Chunk *chunk) { return berth_of(chunk); }

uint64_t large_vacate_unmarked(void) {
  uint64_t live_bytes = 0, spare_bytes = 0;
  for (unsigned shift = SMALLEST_SHIFT; shift < ARENA_SHIFT; shift++) {
    arenas[shift].cursor = first_berth(shift);
    for (size_t berth = first_berth(shift); berth < arenas[shift].end; berth++) {
      Chunk *chunk = chunk_at(shift, berth);
      uint32_t used = has_bit(large_marks, berth) ? chunk->capacity : 0;
      uint32_t spare = touched_bytes[berth] > used ? touched_bytes[berth] - used : 0;
      poison((char *)chunk + used, spare);
      if (spare_bytes + spare > SPARE_BYTES_MAX) {
        vacate_space((char *)chunk + used, spare);
        spare = 0;
      }
      touched_bytes[berth] = used + spare;
      spare_bytes += spare;
      live_bytes += used;
    }
  }
  return live_bytes;
}

void large_keep(void) {
  KEEP(large_marks);
  for (unsigned shift = SMALLEST_SHIFT; shift < ARENA_SHIFT; shift++) {
    size_t end = arenas[shift].end, berth = first_berth(shift);
    for (; (berth = find_bit(large_marks, berth, end, true)) < end; berth++) {
      Chunk *chunk = chunk_at(shift, berth);
      unpoison(chunk, chunk->capacity);
      undo_keep(chunk, chunk->capacity);
    }
  }
}
