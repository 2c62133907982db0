// Marks what is reachable, without recursion.
//
// An ordinary collection keeps the targets of WeakRefs and finalizers, so a vat cannot tell that it
// ran. Only the collection that liveslots asks for, in bringOutYourDead, lets them go.
//
// A collection is due when as much has been allocated as was live after the last one. Its cost is
// therefore in proportion to allocation, which is what the meter charges for.
#include "footprint.h"
#include "layout.h"
#include "names.h"

#define CYCLE_BYTES_MIN ((XSNAP >= 2 ? 12ull : 24ull) << 20)
#define CYCLE_BYTES_MAX (LIVE_BYTES_MAX / 2)
#define NEW_KEY_BYTES_MIN (2ull << 20)

typedef struct {
  txSlot **items;
  size_t count, capacity;
} List;

static List unvisited;  // Slots that are reachable, and may not be marked yet.
static List weak_slots; // Those whose first word is a WEAK_SLOT.
static List waiting;    // Pairs: a slot before an entry of an unmarked WeakMap, then that entry.
static bool finalizing;
static uint64_t live_bytes;

static inline void append(List *list, txSlot *slot) {
  if (unlikely(list->count == list->capacity)) {
    list->capacity = 2 * list->capacity + 1024;
    list->items = resize_lasting(list->items, list->capacity * sizeof slot);
  }
  list->items[list->count++] = slot;
}

static inline bool is_marked(const txSlot *slot) {
  return has_bit(slot_space.marks, slot_number(slot));
}

static inline void reach(txSlot *slot) {
  if (slot && !is_marked(slot)) {
    append(&unvisited, slot);
  }
}

static bool reach_chunk(const void *address) {
  Chunk *chunk = chunk_containing(address);
  if (!chunk || !chunk_mark(chunk)) {
    return false;
  }
  live_bytes += chunk->capacity;
  return true;
}

static void visit_all(txSlot *slots, size_t count);

static inline void visit(txSlot *slot) {
  Layout layout = layout_of(slot);
  void *first = (void *)words(slot)[0], *second = (void *)words(slot)[1];
  if (layout.first == SLOT || (layout.first == WEAK_SLOT && !finalizing)) {
    reach(first);
  } else if (layout.first == BYTES || layout.first == TABLE) {
    reach_chunk(first);
  } else if (layout.first == ITEMS || layout.first == FRAMES) {
    if (reach_chunk(first)) {
      visit_all(first, slots_in_use(slot));
    }
  } else if (layout.first == WEAK_SLOT) {
    append(&weak_slots, slot);
  }
  if (layout.second == SLOT) {
    reach(second);
  } else if (layout.second == BYTES) {
    reach_chunk(second);
  }
}

static void visit_all(txSlot *slots, size_t count) {
  for (size_t i = 0; i < count; i++) {
    visit(&slots[i]);
  }
}

// A WeakMap's entries hang on their keys. Until the map is marked, they queue on its first word,
// which is otherwise NULL, through the `next` of their values, which is otherwise NULL too.
static void visit_weak_entry(txSlot *before, txSlot *entry) {
  txSlot *map = entry->value.weakEntry.check, *value = entry->value.weakEntry.value;
  if (is_marked(map)) {
    reach(value);
  } else {
    value->next = map->value.weakList.first;
    map->value.weakList.first = value;
    append(&waiting, before);
    append(&waiting, entry);
  }
}

static void visit_weak_map(txSlot *map) {
  for (txSlot *value; (value = map->value.weakList.first);) {
    map->value.weakList.first = value->next;
    value->next = NULL;
    reach(value);
  }
}

static inline void mark_chain(txSlot *slot) {
  for (txSlot *before = NULL; slot && !is_marked(slot); before = slot, slot = slot->next) {
    set_bit(slot_space.marks, slot_number(slot));
    live_bytes += sizeof(txSlot);
    if (slot->kind == XS_WEAK_ENTRY_KIND) {
      visit_weak_entry(before, slot);
    } else if (slot->kind == XS_WEAK_MAP_KIND || slot->kind == XS_WEAK_SET_KIND) {
      visit_weak_map(slot);
    } else {
      visit(slot);
    }
  }
}

// Marking waits on memory, so each slot spends a few turns in a ring while it is being fetched.
static void mark_reached(void) {
  txSlot *ring[8];
  for (size_t in = 0, out = 0; unvisited.count || out < in;) {
    if (unvisited.count && in - out < COUNT(ring)) {
      txSlot *slot = ring[in++ % COUNT(ring)] = unvisited.items[--unvisited.count];
      __builtin_prefetch(slot);
      __builtin_prefetch(slot + 2);
    } else {
      mark_chain(ring[out++ % COUNT(ring)]);
    }
  }
}

// Backwards, since the slot before one entry may be another entry that also goes.
static void unlink_entries_of_dead_maps(void) {
  while (waiting.count) {
    txSlot *entry = waiting.items[--waiting.count], *before = waiting.items[--waiting.count];
    if (!is_marked(entry->value.weakEntry.check)) {
      before->next = entry->next;
    }
  }
}

static void clear_dead_targets(void) {
  while (weak_slots.count) {
    txSlot *slot = weak_slots.items[--weak_slots.count];
    if (slot->value.weakRef.target && !is_marked(slot->value.weakRef.target)) {
      slot->value.weakRef.target = NULL;
    }
  }
}

static uint64_t cycle_bytes(uint64_t live) {
  return live < CYCLE_BYTES_MIN ? CYCLE_BYTES_MIN : live > CYCLE_BYTES_MAX ? CYCLE_BYTES_MAX : live;
}

static void collect(bool lets_targets_go) {
  finalizing = lets_targets_go;
  heap_allocated();
  footprint_check_slots();
  finalizers_drop_unregistered();
  heap_clear_marks();
  live_bytes = 0;
  for (txID id = 0; id < machine.keyIndex; id++) {
    reach(machine.keyArray[id]);
  }
  visit_all(machine.stack, machine.stackTop - machine.stack);
  mark_reached();
  unlink_entries_of_dead_maps();
  clear_dead_targets();
  if (XSNAP < 2 && live_bytes > LIVE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  heap_reuse_unmarked(live_bytes, cycle_bytes(live_bytes));
  forget_lookups();
}

static void charge_for_collection(void) { charge(usage.live / sizeof(txSlot) * SLOT_COMPUTRONS); }

// From xsnap-2 on, a collection that is due waits a little for its command to end. Less is live
// then, and an undo has least to copy just after one.
void collect_if_due(void) {
  uint64_t cycle = cycle_bytes(usage.live);
  if (heap_allocated() >= cycle + (XSNAP >= 2 ? cycle / 4 : 0)) {
    collect(false);
  }
}

void collect_and_finalize(void) {
  collect(true);
  charge_for_collection();
  finalizers_schedule();
}

static bool are_keys_due(void) {
  return keys.new_bytes >= NEW_KEY_BYTES_MIN && keys.new_bytes >= usage.live / 2;
}

// No command ends with more than a vat may keep, so the one that passes a limit is the one to
// fault. Allocation has not paid for finding that out.
static void enforce_limits(void) {
  collect(false);
  keys_free_unused();
  charge_for_collection();
  if (usage.live > LIVE_BYTES_MAX) {
    collect(false);
  }
  if (usage.live > LIVE_BYTES_MAX || key_count() > KEYS_KEPT_MAX) {
    fault(usage.live > LIVE_BYTES_MAX ? FAULT_HEAP : FAULT_KEYS);
  }
  meter_checkpoint();
}

void collect_after_command(void) {
  heap_allocated();
  footprint_check_slots();
  if (usage.live + usage.allocated > LIVE_BYTES_MAX || key_count() > KEYS_KEPT_MAX) {
    enforce_limits();
  } else if (are_keys_due()) {
    collect(false);
    keys_free_unused();
  } else if (usage.allocated >= cycle_bytes(usage.live)) {
    collect(false);
  }
}
