// The values that the vat last read or wrote, which save most round trips to the node.
//
// Only this heap writes its vatstore, so the cache cannot go stale. It lives in the heap, so it
// goes back with a step that is undone, and hits and misses are the same on every replica.
//
// Keys and values stay in the supervisor's JSON. A line is a key's JSON and then its value's.
#include "engine.h"

#define LINES (XSNAP >= 2 ? 4096 : 2048)
#define LINE_BYTES_MAX 512

// A root that only XS's debugger would use.
#define CACHE machine.stackTop[-1 - mxBreakpointsStackIndex]

void vatstore_cache_install(void) { fxReference(&machine, &CACHE, new_array(LINES)); }

// FNV-1a, since the seeded hash differs between replicas. Keys that collide only cause misses.
static size_t place_of(Json key) {
  uint32_t hash = 2166136261;
  for (size_t i = 0; i < key.size; i++) {
    hash = (hash ^ (uint8_t)key.text[i]) * 16777619;
  }
  // A heap that xsnap-1 made keeps its number of lines.
  return (hash ^ hash >> 16) % CACHE.value.reference->next->value.array.length;
}

static txSlot *line_at(size_t place) {
  return &CACHE.value.reference->next->value.array.address[place];
}

// A key ends with its closing quote, so none is the start of another.
static bool holds(const txSlot *line, Json key) {
  return is_string(line) && !strncmp(line->value.string, key.text, key.size);
}

// From xsnap-2 on, a line that has to make way moves next door.
static txSlot *find_line(size_t place, Json key) {
  if (holds(line_at(place), key)) {
    return line_at(place);
  }
  return XSNAP >= 2 && holds(line_at(place ^ 1), key) ? line_at(place ^ 1) : NULL;
}

static txSlot *vacate_line(size_t place) {
  if (XSNAP >= 2 && is_string(line_at(place))) {
    assign(line_at(place ^ 1), line_at(place));
  }
  return line_at(place);
}

Json vatstore_cache_get(Json key) {
  txSlot *line = find_line(place_of(key), key);
  return line ? (Json){line->value.string + key.size, strlen(line->value.string + key.size)}
              : (Json){0};
}

void vatstore_cache_put(Json key, Json value) {
  size_t place = place_of(key);
  txSlot *line = find_line(place, key) ?: vacate_line(place);
  if (key.size + value.size > LINE_BYTES_MAX) {
    line->kind = XS_UNDEFINED_KIND;
    return;
  }
  char text[LINE_BYTES_MAX];
  memcpy(mempcpy(text, key.text, key.size), value.text, value.size);
  set_string(line, text, key.size + value.size);
}
