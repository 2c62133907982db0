// Address space, and the slots in it. There is no sweep: the allocator steps over marked slots.
#include "heap.h"

#include <sys/mman.h>

#define HUGE_PAGE (2ull << 20)

// What a vat may hold between two collections, garbage included.
#define HELD_BYTES_MAX (2 * LIVE_BYTES_MAX)

// Runs of free slots differ between replicas, so limits are checked only at every so many slots.
#define SLOTS_PER_CHECK 4096

txMachine machine;
txSlot js_stack[STACK_SLOTS] __attribute__((aligned(64)));
Region slot_region;
struct Usage usage;
struct FreeSlots free_slots;

static txSlot *run_start;
static size_t slots_until_check;

void region_reserve(Region *region, size_t size) {
  char *space = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (space == MAP_FAILED) {
    die("out of memory: could not reserve %zu MB of address space; see ulimit -v", size >> 20);
  }
  region->base = space + -(uintptr_t)space % HUGE_PAGE;
  madvise(region->base, size, MADV_HUGEPAGE);
}

void region_grow(Region *region, size_t size, size_t unit) {
  if (size <= region->size) {
    return;
  }
  size += -size % HUGE_PAGE;
  if (mprotect(region->base + region->size, size - region->size, PROT_READ | PROT_WRITE)) {
    die("out of memory: could not grow the heap to %zu MB", size >> 20);
  }
  region->marks = reallocate(region->marks, size / unit / 8);
  memset((char *)region->marks + region->size / unit / 8, 0, (size - region->size) / unit / 8);
  region->size = size;
}

// Gives what lies beyond `size` back to the system, unless it is little.
void region_trim(Region *region, size_t size) {
  size += -size % HUGE_PAGE;
  if (region->size > size + size / 2) {
    madvise(region->base + size, region->size - size, MADV_DONTNEED);
    region->size = size;
  }
}

static void restart_slots(size_t number) {
  run_start = free_slots.next = free_slots.end = (txSlot *)slot_region.base + number;
}

void heap_create(void) {
  region_reserve(&slot_region, 2 * HELD_BYTES_MAX);
  restart_slots(0);
  chunks_create();
}

txSlot *heap_first_slots(size_t count) {
  region_grow(&slot_region, count * sizeof(txSlot), sizeof(txSlot));
  restart_slots(count);
  return (txSlot *)slot_region.base;
}

static void settle_run(void) {
  usage.allocated += (free_slots.next - run_start) * sizeof(txSlot);
  slots_until_check -= free_slots.next - run_start;
  run_start = free_slots.end = free_slots.next;
}

// Also restarts the count to the next check, so that a snapshot need not hold it.
uint64_t heap_allocated(void) {
  settle_run();
  slots_until_check = SLOTS_PER_CHECK;
  return usage.allocated;
}

void heap_count(size_t bytes) {
  usage.allocated += bytes;
  uint64_t run_bytes = (free_slots.next - run_start) * sizeof(txSlot);
  if (usage.live + usage.allocated + run_bytes > HELD_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
}

// Returns the first slot from `number` on whose mark is `wanted`, or `end` if that comes first.
static size_t find_mark(size_t number, size_t end, bool wanted) {
  while (number < end) {
    uint64_t word = slot_region.marks[number / 64];
    uint64_t matches = (wanted ? word : ~word) >> number % 64;
    if (matches) {
      number += __builtin_ctzll(matches);
      break;
    }
    number += 64 - number % 64;
  }
  return number < end ? number : end;
}

void find_free_slots(void) {
  settle_run();
  if (!slots_until_check) {
    charge(0);
    heap_count(0);
    slots_until_check = SLOTS_PER_CHECK;
  }
  size_t start = find_mark(slot_number(free_slots.next), slot_region.size / sizeof(txSlot), false);
  size_t end = start + slots_until_check;
  region_grow(&slot_region, end * sizeof(txSlot), sizeof(txSlot));
  restart_slots(start);
  free_slots.end += find_mark(start, end, true) - start;
}

void heap_clear_marks(void) {
  memset(slot_region.marks, 0, slot_region.size / sizeof(txSlot) / 8);
  memset(chunk_region.marks, 0, chunk_region.size / CHUNK_ALIGNMENT / 8);
}

void heap_reuse_unmarked(uint64_t live_bytes, uint64_t next_cycle_bytes) {
  size_t words = slot_region.size / sizeof(txSlot) / 64;
  while (words && !slot_region.marks[words - 1]) {
    words--;
  }
  region_trim(&slot_region, words * 64 * sizeof(txSlot) + next_cycle_bytes);
  restart_slots(0);
  slots_until_check = SLOTS_PER_CHECK;
  chunks_reuse_unmarked(next_cycle_bytes);
  usage = (struct Usage){.live = live_bytes};
}

void fxAllocate(txMachine *the, txCreation *creation) {
  static txSlot *unused_table[1];
  the->stackBottom = js_stack;
  the->stack = the->stackTop = the->stackPrototypes = js_stack + STACK_SLOTS;
  the->nameTable = the->symbolTable = unused_table;
  the->parserBufferSize = TOKEN_BYTES_MAX;
  the->parserTableModulo = 1993;
  fxGrowKeys(the, 1);
}

txSlot *fxDuplicateSlot(txMachine *the, txSlot *slot) {
  txSlot *copy = new_slot();
  copy->KIND_FLAG_ID = slot->KIND_FLAG_ID;
  copy_words(copy, slot);
  return copy;
}

txSize fxAddChunkSizes(txMachine *the, txSize a, txSize b) {
  txSize sum;
  if (__builtin_add_overflow(a, b, &sum)) {
    fault(FAULT_HEAP);
  }
  return sum;
}

txSize fxMultiplyChunkSizes(txMachine *the, txSize a, txSize b) {
  txSize product;
  if (__builtin_mul_overflow(a, b, &product) || product < 0) {
    fault(FAULT_HEAP);
  }
  return product;
}
