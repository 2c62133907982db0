// Object.groupBy and Map.groupBy.
#include "built_ins.h"

// Returns the array for a key, which it adds to the result if need be.
typedef txSlot *FindGroup(txMachine *the, txSlot *key);

static txSlot *group_in_object(txMachine *the, txSlot *key) {
  fxAt(the, key);
  txSlot *group = mxBehaviorSetProperty(the, mxResult->value.reference, key->value.at.id,
                                        key->value.at.index, XS_OWN);
  if (!mxIsReference(group)) {
    fxReference(the, group, new_array(0));
  }
  return group->value.reference;
}

static txSlot *group_in_map(txMachine *the, txSlot *key) {
  txSlot *table = mxResult->value.reference->next, *entry = fxGetEntry(the, table, key);
  if (entry) {
    return entry->next->value.reference;
  }
  txSlot group = {.kind = XS_REFERENCE_KIND, .value.reference = new_array(0)};
  fxSetEntry(the, table, table->next, key, &group);
  return group.value.reference;
}

static void add_to_group(txMachine *the, FindGroup *find_group, txSlot *value, double index) {
  mxPushUndefined();
  mxPushSlot(mxArgv(1));
  mxCall();
  mxPushSlot(value);
  index <= INT32_MAX ? mxPushInteger(index) : mxPushNumber(index);
  mxRunCount(2);
  txSlot *group = find_group(the, the->stack);
  assign(the->stack, value);
  mxPushReference(group);
  mxDefineIndex(group->next->value.array.length, XS_NO_FLAG, XS_GET_ONLY);
  mxPop();
}

static void group_by(txMachine *the, FindGroup *find_group) {
  if (!fxIsCallable(the, argument(the, 1))) {
    mxTypeError("callback is no function");
  }
  txSlot *iterator, *next, *value;
  mxTemporary(iterator);
  mxTemporary(next);
  mxTemporary(value);
  fxGetIterator(the, mxArgv(0), iterator, next, false);
  for (double index = 0; fxIteratorNext(the, iterator, next, value); index++) {
    mxTry(the) { add_to_group(the, find_group, value, index); }
    mxCatch(the) {
      fxIteratorReturn(the, iterator);
      fxJump(the);
    }
  }
}

void object_group_by(txMachine *the) {
  fxReference(the, mxResult, fxNewInstance(the));
  group_by(the, group_in_object);
}

void map_group_by(txMachine *the) {
  mxPush(mxMapPrototype);
  fxReference(the, mxResult, fxNewMapInstance(the));
  group_by(the, group_in_map);
}
