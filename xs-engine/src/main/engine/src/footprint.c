#include "footprint.h"

struct Footprint footprint;

static uint64_t bytes_with(uint64_t slots, uint64_t pages) {
  return slots * sizeof(txSlot) + pages * PAGE_BYTES + footprint.large_bytes;
}

uint64_t footprint_bytes(void) { return bytes_with(footprint.slots, footprint.pages); }

static void check(void) {
  if (XSNAP >= 2 && bytes_with(footprint.slots_peak, footprint.pages_peak) > FOOTPRINT_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
}

// Only where every replica has counted the same slots: the current run must be settled.
void footprint_check_slots(void) {
  if (footprint.slots > footprint.slots_peak) {
    footprint.slots_peak = footprint.slots;
    check();
  }
}

void footprint_add_page(struct ClassFootprint *class, uint32_t capacity) {
  class->pages++;
  class->room = PAGE_BYTES / capacity;
  if (++footprint.pages > footprint.pages_peak) {
    footprint.pages_peak = footprint.pages;
    check();
  }
}

void footprint_add_large(uint32_t capacity) {
  footprint.large_bytes += capacity;
  check();
}

void footprint_shrink(struct ClassFootprint *class, uint32_t capacity, uint64_t live_chunks) {
  if (class->pages > live_chunks) {
    footprint.pages -= class->pages - live_chunks;
    class->pages = live_chunks;
  }
  class->room = live_chunks ? class->pages * (PAGE_BYTES / capacity) - live_chunks : 0;
}
