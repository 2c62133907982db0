// Unicode's properties and case mappings. A list of code points begins with its count.
#ifndef UNICODE_H
#define UNICODE_H

#include "engine.h"

#define CODE_POINTS 0x110000

typedef struct {
  const char *name;         // With gc=, sc= or scx= before a value of those properties.
  const txInteger *bounds;  // Each range's first, and one past its last.
  const txInteger *strings; // A list of lists, or NULL.
} UnicodeProperty;

const UnicodeProperty *unicode_property(const char *name);

// The first character from this one on that may not be its own canonical form, or CODE_POINTS.
txInteger unicode_next_with_case(txInteger character, bool is_unicode);

static inline bool is_lead_surrogate(txInteger unit) { return (unit & ~0x3ff) == 0xd800; }

static inline bool is_trail_surrogate(txInteger unit) { return (unit & ~0x3ff) == 0xdc00; }

static inline bool is_surrogate(txInteger unit) { return (unit & ~0x7ff) == 0xd800; }

#endif
