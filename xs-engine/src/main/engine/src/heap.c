// The slots, and the count of what the vat holds. There is no sweep: the allocator steps over
// marked slots.
#include "footprint.h"

// Runs of free slots differ between replicas, so limits are checked only at every so many slots.
#define SLOTS_PER_CHECK 4096

#define SLOT_SPACE_BYTES (2 * HELD_BYTES_MAX)

txMachine machine;
txSlot js_stack[STACK_SLOTS] __attribute__((aligned(64)));
Space slot_space;
struct Usage usage;
struct FreeSlots free_slots;

static txSlot *run_start;
static size_t slots_until_check;

static void restart_slots(size_t number) {
  run_start = free_slots.next = free_slots.end = slot_at(number);
}

void heap_create(void) {
  space_reserve(&slot_space, SLOT_SPACE_BYTES, sizeof(txSlot));
  restart_slots(0);
  chunks_create();
}

txSlot *heap_first_slots(size_t count) {
  space_grow(&slot_space, count * sizeof(txSlot));
  size_t before = slot_number(free_slots.next);
  unpoison(free_slots.next, (count - before) * sizeof(txSlot));
  memset(free_slots.next, 0, (count - before) * sizeof(txSlot));
  restart_slots(count);
  footprint.slots = count;
  return slot_at(0);
}

static void settle_run(void) {
  size_t count = free_slots.next - run_start;
  usage.allocated += count * sizeof(txSlot);
  footprint.slots += count;
  slots_until_check -= count;
  run_start = free_slots.end = free_slots.next;
}

// Also restarts the count to the next check, so that a snapshot need not hold it.
uint64_t heap_allocated(void) {
  settle_run();
  slots_until_check = SLOTS_PER_CHECK;
  return usage.allocated;
}

static size_t slots_in_run(void) { return free_slots.next - run_start; }

void heap_count(size_t bytes) {
  usage.allocated += bytes;
  if (usage.live + usage.allocated + slots_in_run() * sizeof(txSlot) > HELD_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
}

void find_free_slots(void) {
  settle_run();
  if (!slots_until_check) {
    charge(0);
    heap_count(0);
    footprint_check_slots();
    slots_until_check = SLOTS_PER_CHECK;
  }
  size_t start = find_bit(slot_space.marks, slot_number(free_slots.next), slot_number_end(), false);
  size_t end = start + slots_until_check;
  space_grow(&slot_space, end * sizeof(txSlot));
  restart_slots(start);
  free_slots.end = slot_at(find_bit(slot_space.marks, start, end, true));
}

void heap_clear_marks(void) {
  space_clear_marks(&slot_space);
  space_clear_marks(&chunk_space);
  memset(large_marks, 0, sizeof large_marks);
}

// Calls `visit` for each run of slots, from `number` on, whose marks are `wanted`.
static inline void each_run(size_t number, bool wanted, void visit(void *, size_t)) {
  size_t end = slot_number_end();
  while ((number = find_bit(slot_space.marks, number, end, wanted)) < end) {
    size_t after = find_bit(slot_space.marks, number, end, !wanted);
    visit(slot_at(number), (after - number) * sizeof(txSlot));
    number = after;
  }
}

static void poison_run(void *slots, size_t size) { poison(slots, size); }

void heap_reuse_unmarked(uint64_t live_bytes, uint64_t next_cycle_bytes) {
  size_t words = slot_number_end() / 64;
  while (words && !slot_space.marks[words - 1]) {
    words--;
  }
  if (POISONS) {
    each_run(0, false, poison_run);
  }
  region_trim(&slot_space.region, words * 64 * sizeof(txSlot) + next_cycle_bytes);
  restart_slots(0);
  slots_until_check = SLOTS_PER_CHECK;
  footprint.slots = 0;
  for (size_t i = 0; i < words; i++) {
    footprint.slots += __builtin_popcountll(slot_space.marks[i]);
  }
  chunks_reuse_unmarked(next_cycle_bytes);
  usage = (struct Usage){.live = live_bytes};
}

size_t heap_bytes_to_keep(void) {
  return footprint.slots * sizeof(txSlot) + chunks_page_bytes() + footprint.large_bytes;
}

// Every slot that the allocator has passed may be in use. Ahead of it, only the marked are.
void heap_keep(void) {
  KEEP(machine);
  undo_keep(machine.stack, (machine.stackTop - machine.stack) * sizeof(txSlot));
  KEEP(usage);
  KEEP(footprint);
  KEEP(free_slots);
  KEEP(run_start);
  KEEP(slots_until_check);
  space_keep(&slot_space);
  undo_keep(slot_at(0), slot_number(free_slots.next) * sizeof(txSlot));
  each_run(slot_number(free_slots.next), true, undo_keep);
  chunks_keep();
}

static void vacate_rest(const Region *region, size_t reserved) {
  vacate_space(region->base + region->size, reserved - region->size);
}

void heap_restored(void) {
  vacate_rest(&slot_space.region, SLOT_SPACE_BYTES);
  vacate_rest(&chunk_space.region, CHUNK_SPACE_BYTES);
  large_vacate_unmarked();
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
