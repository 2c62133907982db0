// harden and its tests, for ordinary objects and arrays. XS lists the keys, then looks each up.
#include "properties.h"

static bool is_simple(txSlot *instance) {
  return is_array(instance) ||
         (!is_exotic(instance) && (!instance->next || instance->next->kind != XS_TYPED_ARRAY_KIND));
}

static txFlag frozen_flags(const txSlot *property) {
  return XS_DONT_DELETE_FLAG | (property->kind == XS_ACCESSOR_KIND ? 0 : XS_DONT_SET_FLAG);
}

static void enqueue(txSlot *queue, txSlot *instance) {
  if (instance && !(instance->flag & HARDENED)) {
    txSlot *item = queue->value.list.last = queue->value.list.last->next = new_slot();
    item->kind = XS_REFERENCE_KIND;
    item->value.reference = instance;
  }
}

static void freeze_property(txSlot *property, txSlot *queue) {
  charge(1);
  property->flag |= frozen_flags(property);
  if (queue && property->kind == XS_REFERENCE_KIND) {
    enqueue(queue, property->value.reference);
  } else if (queue && property->kind == XS_ACCESSOR_KIND) {
    enqueue(queue, property->value.accessor.getter);
    enqueue(queue, property->value.accessor.setter);
  }
}

// Adds what the properties hold to the queue, if there is one.
static void freeze(txSlot *instance, txSlot *queue) {
  instance->flag |= XS_DONT_PATCH_FLAG;
  if (is_array(instance)) {
    instance->next->flag |= XS_DONT_SET_FLAG; // That is its length.
  }
  for (txSlot *slot = instance->next; slot; slot = slot->next) {
    charge(1);
    if (!(slot->flag & XS_INTERNAL_FLAG)) {
      freeze_property(slot, queue);
    } else if (slot->kind == XS_ARRAY_KIND) {
      for (size_t i = 0, count = item_count(slot); i < count; i++) {
        freeze_property(&slot->value.array.address[i], queue);
      }
    }
  }
}

void fx_hardenFreezeAndTraverse(txMachine *the, txSlot *reference, txSlot *unused, txSlot *queue,
                                txFlag flag) {
  txSlot *instance = reference->value.reference;
  if (instance->flag & HARDENED) {
    return;
  }
  if (!is_simple(instance)) {
    return stock_fx_hardenFreezeAndTraverse(the, reference, unused, queue, flag);
  }
  instance->flag |= HARDENED;
  enqueue(queue, instance->value.instance.prototype);
  freeze(instance, queue);
}

static txSlot *simple_argument(txMachine *the) {
  txSlot *instance = mxArgc && mxIsReference(mxArgv(0)) ? mxArgv(0)->value.reference : NULL;
  return instance && is_simple(instance) ? instance : NULL;
}

// A second argument asks XS for a deep freeze.
void fx_Object_freeze(txMachine *the) {
  txSlot *instance = simple_argument(the);
  if (!instance || mxArgc > 1) {
    return stock_fx_Object_freeze(the);
  }
  freeze(instance, NULL);
  assign(mxResult, mxArgv(0));
}

void fx_Object_isFrozen(txMachine *the) {
  txSlot *instance = simple_argument(the);
  if (instance && instance->flag & HARDENED) {
    return fxBoolean(the, mxResult, true);
  }
  stock_fx_Object_isFrozen(the);
}
