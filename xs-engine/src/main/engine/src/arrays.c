// Quick ways through the array built-ins that liveslots uses most.
#include "properties.h"

txSlot *new_array(size_t length) {
  txMachine *the = &machine;
  mxPush(mxArrayPrototype);
  txSlot *instance = fxNewArrayInstance(the), *array = instance->next;
  mxPop();
  if (length) {
    array->value.array.address = fxNewChunk(the, length * sizeof(txSlot));
    array->value.array.length = length;
    for (txIndex i = 0; i < length; i++) {
      *(txIndex *)&array->value.array.address[i] = i;
    }
  }
  return instance;
}

// An iterator's internal slots are its one result object, its array, its place and its kind.
static void advance_iterator(txMachine *the) {
  txSlot *result = fxCheckIteratorInstance(the, mxThis, mxID(_Array))->next;
  txSlot *iterable = result->next, *place = iterable->next, *kind = place->next;
  txSlot *value = first_property(result->value.reference), *done = value->next;
  if (mxIsReference(iterable) && is_array(iterable->value.reference) && !kind->value.integer) {
    txSlot *array = iterable->value.reference->next;
    txIndex index = place->value.integer;
    txSlot *item = done->value.boolean ? NULL : fxGetIndexProperty(the, array, index);
    if (item && item->kind != XS_ACCESSOR_KIND) {
      assign(value, item);
      place->value.integer++;
      return assign(mxResult, result);
    }
    if (index >= array->value.array.length) {
      value->kind = XS_UNDEFINED_KIND;
      done->value.boolean = true;
      return assign(mxResult, result);
    }
  }
  stock_fx_ArrayIterator_prototype_next(the);
}

void fx_ArrayIterator_prototype_next(txMachine *the) {
  advance_iterator(the);
  if (XSNAP >= 2) {
    unshare_iterator_result(the);
  }
}
