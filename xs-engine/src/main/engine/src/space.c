// The two regions whose units the collector marks.
#include "heap.h"

static size_t mark_bytes(const Space *space, size_t size) { return size / space->unit / 8; }

void space_reserve(Space *space, size_t size, size_t unit) {
  region_reserve(&space->region, size);
  space->unit = unit;
  space->marks = (uint64_t *)reserve_space(mark_bytes(space, size));
}

void space_grow(Space *space, size_t size) {
  size_t old = space->region.size;
  if (size > old) {
    region_grow(&space->region, size);
    char *marks = (char *)space->marks + mark_bytes(space, old);
    size_t added = space->region.size - old;
    commit_space(marks, mark_bytes(space, added));
    memset(marks, 0, mark_bytes(space, added));
    poison(space->region.base + old, added);
  }
}

void space_clear_marks(Space *space) {
  memset(space->marks, 0, mark_bytes(space, space->region.size));
}

void space_keep(Space *space) {
  unpoison(space->region.base, space->region.size);
  KEEP(space->region.size);
  undo_keep(space->marks, mark_bytes(space, space->region.size));
}
