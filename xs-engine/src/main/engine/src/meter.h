// The meter. A computron stands for a few nanoseconds of work: an opcode, a turn of any loop in
// XS's own C code, 16 bytes allocated, or 32 bytes scanned or copied.
//
// A charge may depend only on what a heap snapshot holds: never on an address, a hash table's
// layout, or a cache outside the heap. Only work of a fixed size may add to `meter.used` unchecked,
// since a vat can write a million opcodes with no loop or call among them.
#ifndef METER_H
#define METER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// A counted limit, which every replica hits at the same point.
typedef enum { FAULT_METER, FAULT_STACK, FAULT_HEAP, FAULT_KEYS } Fault;
_Noreturn void fault(Fault kind) __attribute__((cold));

// The same, and says where the vat stands. The interpreter must have saved its state.
_Noreturn void fault_here(Fault kind) __attribute__((cold));

extern struct Meter {
  uint64_t used;       // By the current command.
  uint64_t limit;      // Past this even a built-in stops, to fault or to tell of its progress.
  uint64_t checkpoint; // Past this the interpreter stops, for the limit and for the collector.
  uint64_t allowed;    // Using more is a fault.
} meter;

// Checks the limit, and collects garbage if that is due.
void meter_checkpoint(void);

void meter_limit_passed(void) __attribute__((cold));

static inline void charge(int64_t computrons) {
  if (unlikely((meter.used += computrons) > meter.limit)) {
    meter_limit_passed();
  }
}

static inline size_t charge_bytes(size_t count) {
  charge(count / 32);
  return count;
}

// These return what the C library would, except that a comparison gives only -1, 0 or 1.
double metered_fmod(double x, double y);
char *metered_strchr(const char *string, int character);
int metered_strncmp(const char *a, const char *b, size_t size_max);
char *metered_strstr(const char *string, const char *part);
void metered_sort(void *items, size_t count, size_t size, int (*)(const void *, const void *));

static inline size_t metered_strlen(const char *string) { return charge_bytes(strlen(string)); }

#endif
