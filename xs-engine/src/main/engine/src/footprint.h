// A bound on the memory that a heap occupies, however its parts happen to lie.
//
// One live chunk can pin a page, and where it lies depends on when this node last loaded the vat. A
// fault must not, so this counts the most that any replica could need: a class keeps its pages for
// as long as it has a live chunk for each, and memory once used for slots or pages stays theirs.
#ifndef FOOTPRINT_H
#define FOOTPRINT_H

#include "heap.h"

#define FOOTPRINT_BYTES_MAX (3ull << 30)

// A snapshot holds this as a row of numbers.
extern struct Footprint {
  uint64_t slots, slots_peak;
  uint64_t pages, pages_peak;
  uint64_t large_bytes;
  struct ClassFootprint {
    uint64_t pages;
    uint64_t room; // For how many more chunks.
  } classes[CLASSES];
} footprint;

uint64_t footprint_bytes(void); // Now, and not at the peaks.
void footprint_check_slots(void);
void footprint_add_page(struct ClassFootprint *class, uint32_t capacity);
void footprint_add_large(uint32_t capacity);
void footprint_shrink(struct ClassFootprint *class, uint32_t capacity, uint64_t live_chunks);

static inline void footprint_add_small(unsigned class, uint32_t capacity) {
  if (unlikely(!footprint.classes[class].room)) {
    footprint_add_page(&footprint.classes[class], capacity);
  }
  footprint.classes[class].room--;
}

#endif
