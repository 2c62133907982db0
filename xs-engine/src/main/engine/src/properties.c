// Ordinary objects' properties, with one cache for long lists and for chains of scopes.
//
// A search costs the same whether or not the cache is hit: each entry keeps its length.
#include "properties.h"

#define FREE_STEPS 32

typedef struct {
  txSlot *owner;
  txSlot *end; // Where the search ended.
  txID id;
  uint32_t epoch;
  uint32_t steps;
  bool found;
} Lookup;

static Lookup lookups[2048];
static uint32_t epoch;

void forget_lookups(void) {
  if (!++epoch) {
    memset(lookups, 0, sizeof lookups);
  }
}

static inline Lookup *lookup_for(txSlot *owner, txID id) {
  return &lookups[((uintptr_t)owner / sizeof(txSlot) * 5 + id * 67) % COUNT(lookups)];
}

static inline bool answers(const Lookup *lookup, txSlot *owner, txID id) {
  return lookup->owner == owner && lookup->id == id && lookup->epoch == epoch;
}

static inline void charge_steps(uint32_t steps) {
  if (steps > FREE_STEPS) {
    charge((steps - FREE_STEPS) / 4);
  }
}

// A failed search ends at the last property, and resumes there if more have been added.
static inline Lookup *search_long_list(txSlot *instance, txSlot *rest, txID id) {
  Lookup *lookup = lookup_for(instance, id);
  // While XS builds an array, it keeps the items in the list of properties.
  bool is_stable = !is_array(instance) || instance->flag & XS_DONT_PATCH_FLAG;
  if (unlikely(!answers(lookup, instance, id) || !is_stable)) {
    *lookup = (Lookup){is_stable ? instance : NULL, rest, id, epoch, 0, rest->ID == id};
  }
  if (!lookup->found && lookup->end->next) {
    txSlot *slot = lookup->end;
    uint32_t steps = lookup->steps;
    for (; slot->ID != id && slot->next; slot = slot->next) {
      steps++;
    }
    lookup->end = slot;
    lookup->steps = steps;
    lookup->found = slot->ID == id;
  }
  charge_steps(lookup->steps);
  return lookup;
}

txSlot *find_in_long_list(txSlot *instance, txSlot *rest, txID id) {
  Lookup *lookup = search_long_list(instance, rest, id);
  return lookup->found ? lookup->end : NULL;
}

// Returns the property if it exists, and otherwise the last slot of the instance.
static txSlot *own_property_or_last(txSlot *instance, txID id, bool *found) {
  txSlot *slot = instance;
  for (; slot->next && slot->next->flag & XS_INTERNAL_FLAG; slot = slot->next) {
    charge(1);
  }
  for (int i = 0; slot->next; i++) {
    slot = slot->next;
    if (i == SHORT_LIST) {
      Lookup *lookup = search_long_list(instance, slot, id);
      *found = lookup->found;
      return lookup->end;
    }
    if ((*found = slot->ID == id)) {
      return slot;
    }
  }
  *found = false;
  return slot;
}

// Items are sorted by index, and a dense array has them all.
txSlot *fxGetIndexProperty(txMachine *the, txSlot *array, txIndex index) {
  txSlot *items = array->value.array.address;
  size_t low = 0, high = item_count(array);
  if (high == array->value.array.length) {
    return index < high ? &items[index] : NULL;
  }
  while (low < high) {
    size_t middle = (low + high) / 2;
    txIndex found = *(txIndex *)&items[middle];
    meter.used += 2;
    if (found == index) {
      return &items[middle];
    }
    *(found < index ? &low : &high) = middle + (found < index);
  }
  return NULL;
}

static txSlot *own_item(txMachine *the, txSlot *instance, txIndex index) {
  for (txSlot *slot = instance->next; slot && slot->flag & XS_INTERNAL_FLAG; slot = slot->next) {
    if (slot->kind == XS_ARRAY_KIND) {
      return fxGetIndexProperty(the, slot, index);
    }
    charge(1);
  }
  return NULL;
}

// Each exotic prototype is a C call. Its frame stands on XS's stack too, which bounds the depth.
static txSlot *ask_exotic(txMachine *the, txSlot *instance, txID id, txIndex index) {
  charge(8);
  mxOverflow(-1);
  the->stack--;
  txSlot *property = mxBehaviorGetProperty(the, instance, id, index, XS_ANY);
  the->stack++;
  return property;
}

txSlot *fxOrdinaryGetProperty(txMachine *the, txSlot *instance, txID id, txIndex index,
                              txFlag inherited) {
  for (;;) {
    txSlot *property = id ? own_property(instance, id) : own_item(the, instance, index);
    instance = instance->value.instance.prototype;
    if (property || !inherited || !instance) {
      return property;
    }
    charge(1);
    if (id ? !is_plain_for(instance, id) : is_exotic(instance) && !is_array(instance)) {
      return ask_exotic(the, instance, id, index);
    }
  }
}

txSlot *fxOrdinarySetProperty(txMachine *the, txSlot *instance, txID id, txIndex index,
                              txFlag inherited) {
  if (!id) {
    return stock_fxOrdinarySetProperty(the, instance, id, index, inherited);
  }
  bool found;
  txSlot *slot = own_property_or_last(instance, id, &found);
  if (found) {
    return slot;
  }
  txSlot *prototype = instance->value.instance.prototype;
  if (inherited && prototype) {
    txSlot *above = mxBehaviorGetProperty(the, prototype, id, 0, XS_ANY);
    if (above && (above->kind == XS_ACCESSOR_KIND || above->flag & XS_DONT_SET_FLAG)) {
      return above;
    }
  }
  if (instance->flag & XS_DONT_PATCH_FLAG) {
    return NULL;
  }
  slot = slot->next = new_slot();
  slot->ID = id;
  return slot;
}

txBoolean fxOrdinaryDeleteProperty(txMachine *the, txSlot *instance, txID id, txIndex index) {
  txSlot *slot = first_property(instance);
  for (int i = 0; slot && i < SHORT_LIST; i++) {
    slot = slot->next;
  }
  if (id && slot) {
    forget_lookups();
  }
  return stock_fxOrdinaryDeleteProperty(the, instance, id, index);
}

// XS's global object has a cache of its own, which a snapshot would have to hold.
txSlot *fxNewGlobalInstance(txMachine *the) { return fxNewObjectInstance(the); }

// Only a direct eval in sloppy code adds variables to a scope that is in use, or deletes them.
txBoolean fxEnvironmentDefineOwnProperty(txMachine *the, txSlot *scope, txID id, txIndex index,
                                         txSlot *slot, txFlag mask) {
  txBoolean defined = stock_fxEnvironmentDefineOwnProperty(the, scope, id, index, slot, mask);
  forget_lookups(); // Afterwards, since that searched the scope as if it were an object.
  return defined;
}

txBoolean fxEnvironmentDeleteProperty(txMachine *the, txSlot *scope, txID id, txIndex index) {
  forget_lookups();
  return stock_fxEnvironmentDeleteProperty(the, scope, id, index);
}

static bool is_with(const txSlot *scope) {
  return scope->next->kind == XS_REFERENCE_KIND && scope->value.instance.prototype;
}

// Searches outwards. Ends at the variable, at the first `with`, or at NULL.
static Lookup *search_scopes(txSlot *scope, txID id) {
  Lookup *lookup = lookup_for(scope, id);
  if (likely(answers(lookup, scope, id))) {
    return lookup;
  }
  Lookup result = {.steps = 1};
  txSlot *slot = scope->next->next, *outer = scope->value.instance.prototype;
  for (; slot && slot->ID != id; slot = slot->next) {
    result.steps++;
  }
  if (slot || !outer || is_with(outer)) {
    result.found = slot;
    result.end = slot ? slot : outer;
  } else {
    Lookup *rest = search_scopes(outer, id);
    result.found = rest->found;
    result.end = rest->end;
    result.steps += rest->steps;
  }
  *lookup = (Lookup){scope, result.end, id, epoch, result.steps, result.found};
  return lookup;
}

static Variable variable_in(txSlot *slot, txSlot *with) {
  bool is_data = slot && slot->kind != XS_UNINITIALIZED_KIND && slot->kind != XS_ACCESSOR_KIND;
  return (Variable){is_data ? slot : NULL, with};
}

Variable find_variable(txSlot *scope, txSlot *global, txID id) {
  while (scope) {
    if (!is_with(scope)) {
      Lookup *lookup = search_scopes(scope, id);
      charge_steps(lookup->steps);
      txSlot *slot = scope = lookup->end;
      if (lookup->found) {
        return variable_in(slot->kind == XS_CLOSURE_KIND ? slot->value.closure : slot, NULL);
      }
      continue;
    }
    txSlot *with = scope->next->value.reference, *rest = with, *property = find_plainly(&rest, id);
    if (property) {
      rest = with;
      bool may_be_hidden = find_plainly(&rest, mxID(_Symbol_unscopables)) || rest;
      return variable_in(may_be_hidden ? NULL : property, with);
    }
    if (rest) {
      return (Variable){0};
    }
    scope = scope->value.instance.prototype;
  }
  return variable_in(find_plainly(&global, id), NULL);
}
