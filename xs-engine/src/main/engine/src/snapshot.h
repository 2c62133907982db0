// The format of a heap snapshot. Equal heaps give equal bytes, wherever their parts lie in memory.
//
// Slots and chunks are numbered as they are first met, starting from the keys and the stack, and
// slots are written in that order. Numbers are LEB128.
//
//   snapshot  MAGIC, version, the collector's schedule (2), XS's counters (2), keys, stack, slots,
//             and from version 3 a ledger
//   keys      their count, then a reference each
//   stack     its depth, then a value each
//   slot      a value, then for the last slot of a run a reference to its next
//   value     kind, flags, name, then the words that layout.h lists
//   reference 0 for NULL; 1 and n for a run of n new slots, each the next of the one before; or a
//             known slot's number + 2
//   bytes     0 for NULL; 1 and a new chunk, or a known chunk's number + 2; then an offset in it
//   ledger    the numbers of footprint.h, the new keys' bytes, the count of vacant ids, those ids
//
// Writing one changes nothing: not even the time of the next collection.
#ifndef SNAPSHOT_H
#define SNAPSHOT_H

#include "footprint.h"
#include "layout.h"
#include "names.h"

#define SNAPSHOT_MAGIC "vatchain heap\n"
#define SNAPSHOT_VERSION (XSNAP >= 2 ? 3 : 2)
#define SNAPSHOT_VERSION_MIN 2
#define FOOTPRINT_NUMBERS (sizeof footprint / sizeof(uint64_t))

enum { ABSENT, NEW, FIRST_KNOWN };

// callbacks.c: a snapshot names a C function by its number.
uint32_t callback_number(txCallback function);
txCallback callback_at(uint32_t number);

#endif
