// Symbols as weak keys and targets. An object stands in for the symbol, and hangs on the slot of
// its key. It goes when key_collector.c frees that key, so a symbol that gets the same id has none.
#include "built_ins.h"

txSlot *weak_identity(txMachine *the, txSlot *value) {
  if (value->kind != XS_SYMBOL_KIND) {
    return mxIsReference(value) ? value->value.reference : NULL;
  }
  txSlot **key = &the->keyArray[value->value.symbol];
  if (!*key) {
    *key = new_slot();
  }
  bool is_registered = (*key)->kind == XS_KEY_KIND;
  if (!is_registered && !(*key)->next) {
    (*key)->next = fxNewInstance(the);
    mxPop();
  }
  return is_registered ? NULL : (*key)->next;
}

static txSlot *weak_argument(txMachine *the) {
  txSlot *identity = weak_identity(the, argument(the, 0));
  if (!identity) {
    return NULL;
  }
  mxPushReference(identity);
  return the->stack;
}

txSlot *fxCheckWeakMapKey(txMachine *the, txBoolean mutable) { return weak_argument(the); }

txSlot *fxCheckWeakSetValue(txMachine *the, txBoolean mutable) { return weak_argument(the); }

// A WeakRef keeps a symbol alive, in an internal slot after that for its target. Keys are freed
// between commands, where a vat must not see anything go.
void fx_WeakRef(txMachine *the) {
  if (argument(the, 0)->kind != XS_SYMBOL_KIND || !weak_identity(the, mxArgv(0))) {
    return stock_fx_WeakRef(the);
  }
  mxPushSlot(mxArgv(0));
  txSlot *symbol = the->stack;
  fxReference(the, mxArgv(0), weak_identity(the, symbol));
  stock_fx_WeakRef(the);
  fxNextSlotProperty(the, mxResult->value.reference->next, symbol, XS_NO_ID, XS_INTERNAL_FLAG);
}

void fx_WeakRef_prototype_deref(txMachine *the) {
  stock_fx_WeakRef_prototype_deref(the);
  txSlot *kept = mxThis->value.reference->next->next;
  if (kept && kept->flag & XS_INTERNAL_FLAG && kept->kind == XS_SYMBOL_KIND) {
    assign(mxResult, kept);
  }
}
