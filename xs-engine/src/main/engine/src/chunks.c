// Chunks. A page holds chunks of one capacity, or is part of one large chunk, so the chunk around
// any address is found in constant time.
#include "heap.h"

#define PAGE_BYTES (32u << 10)
#define PAGES_MAX (1u << 19)
#define SMALL_BYTES_MAX (PAGE_BYTES / 2)
#define CLASSES 41

typedef struct {
  uint32_t capacity;   // Of each small chunk here, or 0.
  uint32_t reciprocal; // Of that capacity, for dividing by it.
  uint32_t link;       // The next page of the class that has room, or the large chunk's first page.
  uint16_t marked;     // How many chunks here are marked.
  bool taken;
} Page;

static Page pages[PAGES_MAX]; // Page 0 is never used, so 0 can mean none.
static uint32_t page_end = 1; // No page from here on is taken.
static uint32_t small_cursor = 1, large_cursor = 1;

static struct Class {
  char *next, *end; // What is left of the current page.
  uint32_t waiting; // The first of the pages that have room.
} classes[CLASSES];

Region chunk_region;

void chunks_create(void) { region_reserve(&chunk_region, (size_t)PAGES_MAX * PAGE_BYTES); }

static char *address_of(size_t page) { return chunk_region.base + page * PAGE_BYTES; }

// Capacities go up by 16 bytes to 256, and from there by quarters of a power of two.
static unsigned class_of(size_t size, uint32_t *capacity) {
  unsigned shift = size <= 256 ? 4 : 61 - __builtin_clzll(size - 1);
  unsigned steps = ((size - 1) >> shift) + 1;
  *capacity = steps << shift;
  return size <= 256 ? steps : 4 * shift + steps - 12;
}

// Holes that are too small are passed over until the next collection, which keeps this linear.
static uint32_t take_pages(uint32_t *cursor, uint32_t count) {
  uint32_t first = *cursor;
  for (uint32_t page = first; page < first + count && page < page_end; page++) {
    if (pages[page].taken) {
      first = page + 1;
    }
  }
  if (first + count > PAGES_MAX) {
    die("out of memory: the heap is too fragmented");
  }
  *cursor = first + count;
  page_end = *cursor > page_end ? *cursor : page_end;
  region_grow(&chunk_region, (size_t)page_end * PAGE_BYTES, CHUNK_ALIGNMENT);
  for (uint32_t page = first; page < first + count; page++) {
    pages[page] = (Page){.link = first, .taken = true};
  }
  return first;
}

static __attribute__((noinline)) void turn_page(struct Class *class, uint32_t capacity) {
  uint32_t page = class->waiting;
  if (page) {
    class->waiting = pages[page].link;
  } else {
    page = take_pages(&small_cursor, 1);
    pages[page].capacity = capacity;
    pages[page].reciprocal = UINT32_MAX / capacity + 1;
  }
  class->next = address_of(page);
  class->end = class->next + PAGE_BYTES / capacity * capacity;
}

static inline Chunk *take_small(struct Class *class, uint32_t capacity) {
  for (;;) {
    if (unlikely(class->next == class->end)) {
      turn_page(class, capacity);
    }
    Chunk *chunk = (Chunk *)class->next;
    class->next += capacity;
    if (likely(!has_bit(chunk_region.marks, chunk_number(chunk)))) {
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
  Chunk *chunk = likely(class)
                     ? take_small(&classes[class], capacity)
                     : (Chunk *)address_of(take_pages(&large_cursor, capacity / PAGE_BYTES));
  *chunk = (Chunk){.size = size, .capacity = capacity};
  if (capacity == 2 * sizeof(Chunk)) {
    chunk[1] = (Chunk){0};
  } else {
    memset(chunk + 1, 0, capacity - sizeof(Chunk));
  }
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
  }
  *chunk = (Chunk){.size = size, .capacity = chunk->capacity};
  return bytes;
}

Chunk *chunk_containing(const void *address) {
  size_t offset = (const char *)address - chunk_region.base;
  if (offset >= chunk_region.size) {
    return NULL;
  }
  Page *page = &pages[offset / PAGE_BYTES];
  if (!page->capacity) {
    return (Chunk *)address_of(page->link);
  }
  uint64_t index = offset % PAGE_BYTES * page->reciprocal >> 32;
  return (Chunk *)(address_of(offset / PAGE_BYTES) + index * page->capacity);
}

bool chunk_mark(Chunk *chunk) {
  size_t number = chunk_number(chunk);
  if (has_bit(chunk_region.marks, number)) {
    return false;
  }
  set_bit(chunk_region.marks, number);
  pages[number * CHUNK_ALIGNMENT / PAGE_BYTES].marked++;
  return true;
}

void chunks_reuse_unmarked(size_t next_cycle_bytes) {
  memset(classes, 0, sizeof classes);
  uint32_t end = 1;
  // Downwards, so that low pages are used first and a large chunk's first page is seen last.
  for (uint32_t number = page_end - 1; number; number--) {
    Page *page = &pages[number];
    page->taken = page->taken && (page->capacity ? page->marked : pages[page->link].marked);
    if (page->taken && page->capacity && page->marked < PAGE_BYTES / page->capacity) {
      struct Class *class = &classes[class_of(page->capacity, &(uint32_t){0})];
      page->link = class->waiting;
      class->waiting = number;
    }
    page->marked = 0;
    end = page->taken && end == 1 ? number + 1 : end;
  }
  page_end = end;
  small_cursor = large_cursor = 1;
  region_trim(&chunk_region, (size_t)end * PAGE_BYTES + next_cycle_bytes);
}
