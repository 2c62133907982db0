// Object.groupBy and Map.groupBy. Both gather in a Map, since finding a property takes a search.
#include "built_ins.h"

// A property's key as a number: an index, or minus an id.
static void number_property_key(txMachine *the, txSlot *key) {
  fxAt(the, key);
  fxNumber(the, key, key->value.at.id ? -(double)key->value.at.id : key->value.at.index);
}

static void add_to_group(txMachine *the, txSlot *table, bool by_property, txSlot *value,
                         double index) {
  mxPushUndefined();
  mxPushSlot(mxArgv(1));
  mxCall();
  mxPushSlot(value);
  index <= INT32_MAX ? mxPushInteger(index) : mxPushNumber(index);
  mxRunCount(2);
  txSlot *key = the->stack;
  if (by_property) {
    number_property_key(the, key);
  }
  txSlot *entry = fxGetEntry(the, table, key);
  txSlot *group = entry ? entry->next->value.reference : new_array(0);
  mxPushSlot(value);
  mxPushReference(group);
  if (!entry) {
    fxSetEntry(the, table, table->next, key, the->stack);
  }
  mxDefineIndex(group->next->value.array.length, XS_NO_FLAG, XS_GET_ONLY);
  the->stack = key + 1;
}

// Makes the result a Map, and returns its first key. Each key is followed by its group.
static txSlot *gather(txMachine *the, bool by_property) {
  if (!fxIsCallable(the, argument(the, 1))) {
    mxTypeError("callback is no function");
  }
  mxPush(mxMapPrototype);
  fxReference(the, mxResult, fxNewMapInstance(the));
  txSlot *table = mxResult->value.reference->next, *iterator, *next, *value;
  mxTemporary(iterator);
  mxTemporary(next);
  mxTemporary(value);
  fxGetIterator(the, mxArgv(0), iterator, next, false);
  for (double index = 0; fxIteratorNext(the, iterator, next, value); index++) {
    mxTry(the) { add_to_group(the, table, by_property, value, index); }
    mxCatch(the) {
      fxIteratorReturn(the, iterator);
      fxJump(the);
    }
  }
  return table->next->value.list.first;
}

void map_group_by(txMachine *the) { gather(the, false); }

// The indexes go in first, since the slot that holds them must precede the names.
void object_group_by(txMachine *the) {
  txSlot *first = gather(the, true), *groups = fxNewInstance(the);
  for (txSlot *key = first; key; key = key->next->next) {
    if (fxToNumber(the, key) >= 0) {
      assign(mxBehaviorSetProperty(the, groups, XS_NO_ID, key->value.number, XS_OWN), key->next);
    }
  }
  txSlot *last = fxLastProperty(the, groups);
  for (txSlot *key = first; key; key = key->next->next) {
    if (key->value.number < 0) {
      last = fxNextSlotProperty(the, last, key->next, -key->value.number, XS_NO_FLAG);
    }
  }
  mxPullSlot(mxResult);
}
