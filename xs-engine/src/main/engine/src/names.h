// Keys: property names and symbols, each known by an id. XS finds one's slot in `machine.keyArray`.
#ifndef NAMES_H
#define NAMES_H

#include "engine.h"

// How many a vat may keep. From xsnap-2 on, a command may use as many again while it runs.
#define KEYS_KEPT_MAX (1 << 22)
#define KEYS_MAX (XSNAP >= 2 ? 2 * KEYS_KEPT_MAX : KEYS_KEPT_MAX)

extern struct Keys {
  txID *vacant; // Ids below `machine.keyIndex` that are free again, the lowest last.
  size_t vacant_count;
  uint64_t new_bytes; // About what the keys hold that were made since unused ones were last freed.
} keys;

// Gives an id to a key. A symbol with no description has NULL.
txID key_add(txSlot *key, size_t text_bytes);

void key_vacate(txID id);

static inline size_t key_count(void) { return machine.keyIndex - keys.vacant_count; }

static inline size_t key_table_bytes(void) { return (size_t)machine.keyIndex * 32; }

#endif
