#include "region.h"

#include "engine.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2ull << 20)

char *reserve_space(size_t size) {
  char *space = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (space == MAP_FAILED) {
    die("out of memory: could not reserve %zu MB of address space; see ulimit -v", size >> 20);
  }
  space += -(uintptr_t)space % HUGE_PAGE;
  madvise(space, size, MADV_NOHUGEPAGE);
  return space;
}

void prefer_huge_pages(char *start, size_t size) { madvise(start, size, MADV_HUGEPAGE); }

void commit_space(char *start, size_t size) {
  size_t lead = (uintptr_t)start % getpagesize();
  if (mprotect(start - lead, lead + size, PROT_READ | PROT_WRITE)) {
    die("out of memory: could not grow the heap by %zu kB", size >> 10);
  }
}

// Only whole pages: a neighbour may share the first or the last.
void vacate_space(char *start, size_t size) {
  size_t page = getpagesize(), lead = -(uintptr_t)start % page;
  if (size >= lead + page) {
    madvise(start + lead, (size - lead) / page * page, MADV_DONTNEED);
  }
}

void region_reserve(Region *region, size_t size) {
  *region = (Region){reserve_space(size)};
  prefer_huge_pages(region->base, size);
}

void region_grow(Region *region, size_t size) {
  if (size > region->size) {
    size += -size % HUGE_PAGE;
    commit_space(region->base + region->size, size - region->size);
    region->size = size;
  }
}

void region_trim(Region *region, size_t size) {
  size += -size % HUGE_PAGE;
  if (region->size > size + size / 2) {
    vacate_space(region->base + size, region->size - size);
    region->size = size;
  }
}
