// Address space that is reserved at once and used by degrees, so that nothing in it ever moves.
#ifndef REGION_H
#define REGION_H

#include <stddef.h>

typedef struct {
  char *base;
  size_t size; // Usable so far.
} Region;

char *reserve_space(size_t size);
void prefer_huge_pages(char *start, size_t size);
void commit_space(char *start, size_t size);

// Gives the memory back to the system. It stays usable, and what it held is lost.
void vacate_space(char *start, size_t size);

void region_reserve(Region *region, size_t size);
void region_grow(Region *region, size_t size);

// Vacates what lies beyond `size`, unless it is little.
void region_trim(Region *region, size_t size);

#endif
