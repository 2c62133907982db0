// The C library's loops, charged for what they read.
#include "engine.h"

struct Meter meter = {.limit = UINT64_MAX, .checkpoint = UINT64_MAX, .allowed = UINT64_MAX};

#define CHECKPOINT_COMPUTRONS 65536

// A vat that runs out mostly gets as far as the next checkpoint, where its place is known.
#define GRACE_COMPUTRONS (XSNAP >= 2 ? CHECKPOINT_COMPUTRONS : 0)

// The node is told this often how far a command has got, so that a block need not wait for its end.
#define PROGRESS_COMPUTRONS (XSNAP >= 2 ? 4000000 : UINT64_MAX)

static uint64_t saturated_sum(uint64_t a, uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t last_computron(void) { return saturated_sum(meter.allowed, GRACE_COMPUTRONS); }

static void set_limit(void) {
  uint64_t next_progress = saturated_sum(meter.used, PROGRESS_COMPUTRONS);
  meter.limit = next_progress < last_computron() ? next_progress : last_computron();
}

static void set_checkpoint(void) {
  uint64_t left = meter.allowed - meter.used;
  meter.checkpoint = meter.used + (left < CHECKPOINT_COMPUTRONS ? left : CHECKPOINT_COMPUTRONS);
}

void meter_start(uint64_t allowed) {
  meter.used = 0;
  meter.allowed = allowed;
  set_limit();
  set_checkpoint();
}

void meter_limit_passed(void) {
  if (meter.used > last_computron()) {
    fault(FAULT_METER);
  }
  serve_progress();
  set_limit();
}

void meter_checkpoint(void) {
  if (meter.used > meter.allowed) {
    fault_here(FAULT_METER);
  }
  charge(0);
  collect_if_due();
  set_checkpoint();
}

char *metered_strchr(const char *string, int character) {
  char *found = strchr(string, character);
  charge_bytes(found ? (size_t)(found - string) : strlen(string));
  return found;
}

int metered_strncmp(const char *a, const char *b, size_t size_max) {
  size_t same = common_prefix(a, b, size_max);
  return same == size_max ? 0 : ((txU1)a[same] > (txU1)b[same]) - ((txU1)a[same] < (txU1)b[same]);
}

char *metered_strstr(const char *string, const char *part) {
  for (size_t size = metered_strlen(part); metered_strncmp(string, part, size); string++) {
    charge(2);
    if (!*string) {
      return NULL;
    }
  }
  return (char *)string;
}

// A merge sort. The C library's qsort orders equal items, such as NaNs, as it pleases.
void metered_sort(void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *)) {
  if (count < 2) {
    return;
  }
  charge(4 * count + 16);
  size_t half = count / 2 * size;
  char *out = items, *right = out + half, *end = out + count * size;
  metered_sort(out, count / 2, size, compare);
  metered_sort(right, count - count / 2, size, compare);
  char *copy = memcpy(allocate(half), out, half);
  for (char *left = copy; left < copy + half; out += size) {
    char **from = right < end && compare(right, left) < 0 ? &right : &left;
    memcpy(out, *from, size);
    *from += size;
  }
  release(copy);
}
