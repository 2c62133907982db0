// Chunks. A page holds small chunks of one capacity, so the chunk around any address is found in
// constant time.
#include "footprint.h"

#define PAGES_MAX (CHUNK_SPACE_BYTES / PAGE_BYTES)

// Under AddressSanitizer every other place stays empty, so that running past a chunk is seen.
#define STRIDE (POISONS ? 2 : 1)

typedef struct {
  uint32_t capacity;   // Of each chunk here, or 0 in a free page.
  uint32_t reciprocal; // Of that capacity, for dividing by it.
  uint32_t next;       // The next page of the class that has room.
  uint32_t marked;     // How many chunks here are marked.
} Page;

static Page pages[PAGES_MAX]; // Page 0 is never used, so 0 can mean none.

static struct {
  uint32_t cursor; // No page before this is free.
  uint32_t end;    // No page from here on is taken.
  uint32_t count;
} taken = {1, 1, 0};

static struct Class {
  char *next, *end; // What is left of the current page.
  uint32_t waiting; // The first of the pages that have room.
} classes[CLASSES];

Space chunk_space;

void chunks_create(void) {
  space_reserve(&chunk_space, CHUNK_SPACE_BYTES, CHUNK_ALIGNMENT);
  large_create();
}

static char *address_of(size_t page) { return chunk_space.region.base + page * PAGE_BYTES; }

static inline size_t small_number(const Chunk *chunk) {
  return ((const char *)chunk - chunk_space.region.base) / CHUNK_ALIGNMENT;
}

static inline bool is_small(const void *address) {
  return (uintptr_t)address - (uintptr_t)chunk_space.region.base < chunk_space.region.size;
}

// Capacities go up by 16 bytes to 256, and from there by quarters of a power of two.
static unsigned class_of(size_t size, uint32_t *capacity) {
  unsigned shift = size <= 256 ? 4 : 61 - __builtin_clzll(size - 1);
  unsigned steps = ((size - 1) >> shift) + 1;
  *capacity = steps << shift;
  return size <= 256 ? steps : 4 * shift + steps - 12;
}

static uint32_t take_page(uint32_t capacity) {
  while (taken.cursor < taken.end && pages[taken.cursor].capacity) {
    taken.cursor++;
  }
  if (taken.cursor == taken.end) {
    if (taken.end == PAGES_MAX) {
      die("out of memory: the heap is too fragmented");
    }
    space_grow(&chunk_space, (size_t)++taken.end * PAGE_BYTES);
  }
  taken.count++;
  pages[taken.cursor] = (Page){capacity, UINT32_MAX / capacity + 1};
  return taken.cursor;
}

static __attribute__((noinline)) void turn_page(struct Class *class, uint32_t capacity) {
  uint32_t page = class->waiting ? class->waiting : take_page(capacity);
  class->waiting = pages[page].next;
  class->next = address_of(page);
  class->end = class->next + PAGE_BYTES / (STRIDE * capacity) * (STRIDE * capacity);
}

static inline Chunk *take_small(struct Class *class, uint32_t capacity) {
  for (;;) {
    if (unlikely(class->next == class->end)) {
      turn_page(class, capacity);
    }
    Chunk *chunk = (Chunk *)class->next;
    class->next += STRIDE * capacity;
    if (likely(!has_bit(chunk_space.marks, small_number(chunk)))) {
      return chunk;
    }
  }
}

// A chunk always has room for a byte, so that a pointer to its bytes lies inside it.
static size_t with_header(size_t bytes) {
  return sizeof(Chunk) + (bytes ? (bytes + 7) / 8 * 8 : 8);
}

static inline uint32_t capacity_for(size_t size, unsigned *class) {
  uint32_t capacity = size + -size % PAGE_BYTES;
  *class = likely(size <= SMALL_BYTES_MAX) ? class_of(size, &capacity) : 0;
  return capacity;
}

static inline Chunk *place(size_t size, uint32_t capacity, unsigned class) {
  Chunk *chunk;
  if (likely(class)) {
    footprint_add_small(class, capacity);
    chunk = take_small(&classes[class], capacity);
  } else {
    footprint_add_large(capacity);
    chunk = large_take(capacity);
  }
  unpoison(chunk, capacity);
  *chunk = (Chunk){.size = size, .capacity = capacity};
  if (capacity == 2 * sizeof(Chunk)) {
    chunk[1] = (Chunk){0};
  } else {
    memset(chunk + 1, 0, capacity - sizeof(Chunk));
  }
  poison((char *)chunk + size, capacity - size);
  return chunk;
}

Chunk *chunk_allocate(size_t size, size_t capacity_min) {
  unsigned class;
  uint32_t capacity = capacity_for(capacity_min, &class);
  return place(size, capacity, class);
}

void *fxNewGrowableChunk(txMachine *the, txSize bytes, txSize bytes_max) {
  if (unlikely((uint32_t)bytes > LIVE_BYTES_MAX || bytes_max < bytes)) {
    fault(FAULT_HEAP);
  }
  unsigned class;
  uint32_t capacity = capacity_for(with_header(bytes_max), &class);
  charge(4 + capacity / 16);
  heap_count(capacity);
  return place(with_header(bytes), capacity, class) + 1;
}

void *fxNewChunk(txMachine *the, txSize bytes) { return fxNewGrowableChunk(the, bytes, bytes); }

void *fxRenewChunk(txMachine *the, void *bytes, txSize count) {
  Chunk *chunk = header_of(bytes);
  size_t size = with_header((uint32_t)count);
  if (size > chunk->capacity) {
    return NULL;
  }
  if (size < chunk->size) {
    c_memset((char *)chunk + size, 0, chunk->size - size);
    poison((char *)chunk + size, chunk->size - size);
  } else {
    unpoison((char *)chunk + chunk->size, size - chunk->size);
  }
  *chunk = (Chunk){.size = size, .capacity = chunk->capacity};
  return bytes;
}

Chunk *chunk_containing(const void *address) {
  if (!is_small(address)) {
    return large_containing(address);
  }
  size_t offset = (const char *)address - chunk_space.region.base;
  Page *page = &pages[offset / PAGE_BYTES];
  uint64_t index = offset % PAGE_BYTES * page->reciprocal >> 32;
  return (Chunk *)(address_of(offset / PAGE_BYTES) + index * page->capacity);
}

size_t chunk_number(const Chunk *chunk) {
  return is_small(chunk) ? LARGE_NUMBERS + small_number(chunk) : large_number(chunk);
}

size_t chunk_number_end(void) { return LARGE_NUMBERS + chunk_space.region.size / CHUNK_ALIGNMENT; }

static inline bool mark(uint64_t *marks, size_t number) {
  bool is_new = !has_bit(marks, number);
  set_bit(marks, number);
  return is_new;
}

bool chunk_mark(Chunk *chunk) {
  if (!is_small(chunk)) {
    return mark(large_marks, large_number(chunk));
  }
  size_t number = small_number(chunk);
  bool is_new = mark(chunk_space.marks, number);
  pages[number * CHUNK_ALIGNMENT / PAGE_BYTES].marked += is_new;
  return is_new;
}

static void poison_unmarked(uint32_t page) {
  uint32_t capacity = pages[page].capacity;
  for (char *at = address_of(page); at + capacity <= address_of(page + 1); at += capacity) {
    if (!has_bit(chunk_space.marks, small_number((Chunk *)at))) {
      poison(at, capacity);
    }
  }
}

void chunks_reuse_unmarked(size_t next_cycle_bytes) {
  struct {
    uint64_t count;
    uint32_t capacity;
  } live[CLASSES] = {0};
  memset(classes, 0, sizeof classes);
  uint32_t number = taken.end;
  taken.cursor = taken.end = 1;
  taken.count = 0;
  // Downwards, so that low pages are used first.
  while (--number) {
    Page *page = &pages[number];
    if (POISONS && page->capacity) {
      poison_unmarked(number);
    }
    if (!page->marked) {
      page->capacity = 0;
      continue;
    }
    unsigned class = class_of(page->capacity, &(uint32_t){0});
    live[class].count += page->marked;
    live[class].capacity = page->capacity;
    if (page->marked < PAGE_BYTES / page->capacity) {
      page->next = classes[class].waiting;
      classes[class].waiting = number;
    }
    page->marked = 0;
    taken.end = taken.count++ ? taken.end : number + 1;
  }
  region_trim(&chunk_space.region, (size_t)taken.end * PAGE_BYTES + next_cycle_bytes);
  for (unsigned class = 0; class < CLASSES; class ++) {
    footprint_shrink(&footprint.classes[class], live[class].capacity, live[class].count);
  }
  footprint.large_bytes = large_vacate_unmarked();
}

size_t chunks_page_bytes(void) { return (size_t)taken.count * PAGE_BYTES; }

void chunks_keep(void) {
  KEEP(taken);
  KEEP(classes);
  undo_keep(pages, taken.end * sizeof *pages);
  space_keep(&chunk_space);
  for (uint32_t number = 1; number < taken.end; number++) {
    if (pages[number].capacity) {
      undo_keep(address_of(number), PAGE_BYTES);
    }
  }
  large_keep();
}
