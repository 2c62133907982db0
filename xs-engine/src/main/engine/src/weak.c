// WeakMap and WeakSet entries, and FinalizationRegistry, all in constant time.
//
// An entry is an internal slot of its key, which points to the map and to a slot for the value.
// Maps hold nothing, so an entry goes when its key does.
#include "engine.h"

static txSlot **find_link(txSlot *map, txSlot *key) {
  txSlot **link = key->flag & XS_EXOTIC_FLAG ? &key->next->next : &key->next;
  for (txSlot *slot; (slot = *link) && slot->flag & XS_INTERNAL_FLAG; link = &slot->next) {
    charge(1);
    if (slot->kind == XS_WEAK_ENTRY_KIND && slot->value.weakEntry.check == map) {
      break;
    }
  }
  return link;
}

static bool is_entry(txSlot *slot) { return slot && slot->flag & XS_INTERNAL_FLAG; }

txSlot *fxGetWeakEntry(txMachine *the, txSlot *map, txSlot *key) {
  txSlot *slot = *find_link(map, key);
  return is_entry(slot) ? slot : NULL;
}

void fxSetWeakEntry(txMachine *the, txSlot *map, txSlot *key, txSlot *value) {
  txSlot **link = find_link(map, key);
  if (!is_entry(*link)) {
    txSlot *entry = new_slot();
    entry->next = *link;
    entry->flag = XS_INTERNAL_FLAG;
    entry->kind = XS_WEAK_ENTRY_KIND;
    entry->value.weakEntry.check = map;
    entry->value.weakEntry.value = new_slot();
    *link = entry;
  }
  assign((*link)->value.weakEntry.value, value);
}

txBoolean fxDeleteWeakEntry(txMachine *the, txSlot *map, txSlot *key) {
  txSlot **link = find_link(map, key);
  if (!is_entry(*link)) {
    return false;
  }
  (*link)->value.weakEntry.value->kind = XS_UNINITIALIZED_KIND;
  *link = (*link)->next;
  return true;
}

// Only a collection that the vat asks for clears a WeakRef, and that is a job of its own.
void fxKeepDuringJobs(txMachine *the, txSlot *target) {}

// A registry's callback is followed by pairs of slots: what to pass to it, then a cell. The cell's
// token is the value of a weak entry on the real token, and deleting that entry unregisters it.

static txSlot *registry_of_this(txMachine *the) {
  txSlot *slot = mxIsReference(mxThis) ? mxThis->value.reference->next : NULL;
  if (!is_entry(slot) || slot->kind != XS_CLOSURE_KIND ||
      slot->value.closure->kind != XS_FINALIZATION_REGISTRY_KIND) {
    mxTypeError("this is no FinalizationRegistry instance");
  }
  return slot->value.closure;
}

static txSlot *object_argument(txMachine *the, int index) {
  txSlot *identity = XSNAP >= 2 ? weak_identity(the, argument(the, index)) : NULL;
  if (identity) {
    return identity;
  }
  if (!mxIsReference(argument(the, index))) {
    mxTypeError("argument is no object");
  }
  return mxArgv(index)->value.reference;
}

// Returns the WeakMap of a registry's tokens. A registry is listed from when it first needs one.
static txSlot *tokens_of(txMachine *the, txSlot *registry) {
  if (!registry->next) {
    registry->next = new_slot();
    registry->next->kind = XS_WEAK_MAP_KIND;
    txSlot *listing = fxLastProperty(the, mxFinalizationRegistries.value.reference)->next =
        new_slot();
    listing->kind = XS_CLOSURE_KIND;
    listing->value.closure = registry;
  }
  return registry->next;
}

void fx_FinalizationRegistry_prototype_register(txMachine *the) {
  txSlot *registry = registry_of_this(the), *tokens = tokens_of(the, registry);
  txSlot *held = new_slot(), *cell = held->next = new_slot();
  cell->kind = XS_FINALIZATION_CELL_KIND;
  cell->value.finalizationCell.target = object_argument(the, 0);
  assign(held, argument(the, 1));
  if (fxIsSameValue(the, mxArgv(0), held, true)) {
    mxTypeError("target and holdings are the same");
  }
  if (!mxIsUndefined(argument(the, 2))) {
    txSlot *token = object_argument(the, 2);
    fxSetWeakEntry(the, tokens, token, &mxUndefined);
    cell->value.finalizationCell.token = fxGetWeakEntry(the, tokens, token)->value.weakEntry.value;
  }
  txSlot *callback = registry->value.finalizationRegistry.callback;
  cell->next = callback->next;
  callback->next = held;
}

void fx_FinalizationRegistry_prototype_unregister(txMachine *the) {
  txSlot *tokens = tokens_of(the, registry_of_this(the));
  fxBoolean(the, mxResult, fxDeleteWeakEntry(the, tokens, object_argument(the, 0)));
}

static bool is_unregistered(txSlot *cell) {
  txSlot *token = cell->value.finalizationCell.token;
  return token && token->kind == XS_UNINITIALIZED_KIND;
}

static txSlot *callback_of(txSlot *listing) {
  return listing->value.closure->value.finalizationRegistry.callback;
}

void finalizers_drop_unregistered(void) {
  txMachine *the = &machine;
  for (txSlot *listing = mxFinalizationRegistries.value.reference; (listing = listing->next);) {
    for (txSlot **link = &callback_of(listing)->next, *held; (held = *link);) {
      if (is_unregistered(held->next)) {
        *link = held->next->next;
      } else {
        link = &held->next->next;
      }
    }
  }
}

void finalizers_schedule(void) {
  txMachine *the = &machine;
  for (txSlot *listing = mxFinalizationRegistries.value.reference; (listing = listing->next);) {
    for (txSlot **link = &callback_of(listing)->next, *held; (held = *link);) {
      if (held->next->value.finalizationCell.target) {
        link = &held->next->next;
      } else {
        *link = held->next->next;
        mxPushUndefined();
        mxPushSlot(callback_of(listing));
        mxCall();
        mxPushSlot(held);
        fxQueueJob(the, 1, NULL);
      }
    }
  }
}
