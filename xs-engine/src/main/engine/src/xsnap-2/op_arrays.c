// Opcodes that go through a plain array without calling its iterator. The compiler puts them before
// the usual code, which runs whenever they decline.
#include "interpreter.h"

static bool has_accessor(const txSlot *items, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (items[i].kind == XS_ACCESSOR_KIND) {
      return true;
    }
  }
  return false;
}

static txSlot *copy_of(const txSlot *items, size_t count) {
  txSlot *array = new_array(count);
  for (size_t i = 0; i < count; i++) {
    assign(&array->next->value.array.address[i], &items[i]);
  }
  return array;
}

// Takes a count of names, which is negative if the last takes the rest. Gives their values, the
// first on top, and true. Or it gives false.
OPCODE(UNPACK_ARRAY) {
  bool has_rest = sp->value.integer < 0;
  size_t count = abs(sp->value.integer) - has_rest;
  txSlot *array = mxIsReference(sp + 1) && iterates_plainly(sp[1].value.reference)
                      ? sp[1].value.reference->next
                      : NULL;
  const txSlot *items = array ? array->value.array.address : NULL;
  size_t length = array ? array->value.array.length : 0;
  SAVE();
  bool unpacks = array && sp - count - 2 >= js_stack &&
                 !has_accessor(items, has_rest || length < count ? length : count);
  sp++;
  if (unpacks && has_rest) {
    txSlot *rest = length > count ? copy_of(items + count, length - count) : new_array(0);
    set_reference(--sp, rest);
  }
  for (size_t i = count; unpacks && i--;) {
    set_value(--sp, i < length ? &items[i] : &mxUndefined);
  }
  set_word(--sp, XS_BOOLEAN_KIND, unpacks);
  NEXT(1);
}

// Takes an iterator, and is followed by two branches. It goes on to the first with an item, to the
// second at the array's end, and otherwise past both.
OPCODE(STEP_ARRAY) {
  txSlot *result = mxIsReference(sp) ? sp->value.reference->next : NULL;
  bool is_arrays = result && result->flag & XS_INTERNAL_FLAG && result->ID == mxID(_Array) &&
                   result->kind == XS_REFERENCE_KIND;
  size_t second = 1 + gxCodeSizes[pc[1]];
  if (is_arrays && result->next->next->ID == UNSEEN_ITERATOR) {
    txSlot *array = result->next->value.reference->next, *place = result->next->next;
    txIndex index = place->value.integer;
    if (index >= array->value.array.length) {
      sp++;
      NEXT(second);
    }
    txSlot *item = &array->value.array.address[index];
    if (item_count(array) == array->value.array.length && item->kind != XS_ACCESSOR_KIND) {
      place->value.integer++;
      set_value(sp, item);
      NEXT(1);
    }
  }
  sp++;
  NEXT(second + gxCodeSizes[pc[second]]);
}
