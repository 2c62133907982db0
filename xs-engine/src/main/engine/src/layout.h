// What the two words of a slot's value hold, by the slot's kind. The collector and the snapshot
// both go by this table. Whatever else is in a value is residue, and differs between machines.
#ifndef LAYOUT_H
#define LAYOUT_H

#include "heap.h"

typedef enum {
  NOTHING,
  SLOT,      // A slot or NULL, and with it the slots that follow it by `next`.
  WEAK_SLOT, // The same, until the vat asks for a collection.
  BYTES,     // An address in a chunk, or NULL.
  ITEMS,     // A chunk of array items, each with its index in place of `next`, or NULL.
  FRAMES,    // A chunk of slots from a suspended function's stack, or NULL.
  TABLE,     // A chunk that indexes a Map or Set.
  INT32,
  INT64,
  FLOAT64,
  BIGINT,   // A length and a sign.
  FUNCTION, // A C function.
  TYPE,     // Both words: the element type of a typed array.
} Word;

typedef struct {
  uint8_t first, second;
} Layout;

static const Layout layouts[256] = {
    [XS_BOOLEAN_KIND] = {INT32},
    [XS_INTEGER_KIND] = {INT32},
    [XS_NUMBER_KIND] = {FLOAT64},
    [XS_STRING_KIND] = {BYTES},
    [XS_STRING_X_KIND] = {BYTES},
    [XS_SYMBOL_KIND] = {INT32},
    [XS_BIGINT_KIND] = {BYTES, BIGINT},
    [XS_BIGINT_X_KIND] = {BYTES, BIGINT},
    [XS_REFERENCE_KIND] = {SLOT},
    [XS_CLOSURE_KIND] = {SLOT},
    [XS_INSTANCE_KIND] = {NOTHING, SLOT},
    [XS_ARGUMENTS_SLOPPY_KIND] = {ITEMS, INT32},
    [XS_ARGUMENTS_STRICT_KIND] = {ITEMS, INT32},
    [XS_ARRAY_KIND] = {ITEMS, INT32},
    [XS_ARRAY_BUFFER_KIND] = {BYTES},
    [XS_CALLBACK_KIND] = {FUNCTION, SLOT},
    [XS_CODE_KIND] = {BYTES, SLOT},
    [XS_CODE_X_KIND] = {BYTES, SLOT},
    [XS_DATE_KIND] = {FLOAT64},
    [XS_DATA_VIEW_KIND] = {INT64},
    [XS_FINALIZATION_CELL_KIND] = {WEAK_SLOT, SLOT},
    [XS_FINALIZATION_REGISTRY_KIND] = {SLOT, INT32},
    [XS_MAP_KIND] = {TABLE, INT32},
    [XS_MODULE_KIND] = {SLOT, INT32},
    [XS_PROGRAM_KIND] = {SLOT, INT32},
    [XS_PROMISE_KIND] = {INT32},
    [XS_PROXY_KIND] = {SLOT, SLOT},
    [XS_REGEXP_KIND] = {BYTES, BYTES},
    [XS_SET_KIND] = {TABLE, INT32},
    [XS_TYPED_ARRAY_KIND] = {TYPE},
    [XS_WEAK_REF_KIND] = {WEAK_SLOT},
    [XS_ACCESSOR_KIND] = {SLOT, SLOT},
    [XS_AT_KIND] = {INT64},
    [XS_ERROR_KIND] = {SLOT, INT32},
    [XS_HOME_KIND] = {SLOT, SLOT},
    [XS_KEY_KIND] = {BYTES},
    [XS_KEY_X_KIND] = {BYTES},
    [XS_LIST_KIND] = {SLOT, SLOT},
    [XS_PRIVATE_KIND] = {SLOT, SLOT},
    [XS_STACK_KIND] = {FRAMES, INT32},
    [XS_EXPORT_KIND] = {SLOT, SLOT},
    [XS_WEAK_ENTRY_KIND] = {SLOT, SLOT}, // The collector treats these two as an ephemeron.
    [XS_BUFFER_INFO_KIND] = {INT64},
    [XS_MODULE_SOURCE_KIND] = {SLOT, INT32},
};

static inline Layout layout_of(const txSlot *slot) { return layouts[(uint8_t)slot->kind]; }

// How many slots of an ITEMS or FRAMES chunk are in use.
static inline size_t slots_in_use(const txSlot *owner) {
  size_t count = item_count(owner);
  return count < owner->value.array.length ? count : owner->value.array.length;
}

#endif
