// The values that the vat last read or wrote, which save most round trips to the node.
//
// Only this heap writes its vatstore, so the cache cannot go stale. It lives in the heap, so it
// goes back with a step that is undone, and hits and misses are the same on every replica.
//
// Keys and values stay in the supervisor's JSON. A line is a key's JSON and then its value's.
#include "engine.h"

#define LINES 2048
#define LINE_BYTES_MAX 512

// A root that only XS's debugger would use.
#define CACHE machine.stackTop[-1 - mxBreakpointsStackIndex]

void vatstore_cache_install(void) { fxReference(&machine, &CACHE, new_array(LINES)); }

// FNV-1a, since the seeded hash differs between replicas. Keys that collide only cause misses.
static txSlot *line_of(Json key) {
  uint32_t hash = 2166136261;
  for (size_t i = 0; i < key.size; i++) {
    hash = (hash ^ (uint8_t)key.text[i]) * 16777619;
  }
  return &CACHE.value.reference->next->value.array.address[(hash ^ hash >> 16) % LINES];
}

Json vatstore_cache_get(Json key) {
  txSlot *line = line_of(key);
  // A key ends with its closing quote, so none is the start of another.
  if (!is_string(line) || strncmp(line->value.string, key.text, key.size)) {
    return (Json){0};
  }
  return (Json){line->value.string + key.size, strlen(line->value.string + key.size)};
}

void vatstore_cache_put(Json key, Json value) {
  txSlot *line = line_of(key);
  if (key.size + value.size > LINE_BYTES_MAX) {
    line->kind = XS_UNDEFINED_KIND;
    return;
  }
  char text[LINE_BYTES_MAX];
  memcpy(mempcpy(text, key.text, key.size), value.text, value.size);
  set_string(line, text, key.size + value.size);
}
