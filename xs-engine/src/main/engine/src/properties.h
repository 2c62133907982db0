// Finding properties and variables. XS keeps both in linked lists.
#ifndef PROPERTIES_H
#define PROPERTIES_H

#include "heap.h"

// A list is searched in line this far. Beyond that, a cache is asked.
#define SHORT_LIST 6

txSlot *find_in_long_list(txSlot *instance, txSlot *rest, txID id);

static inline txSlot *first_property(txSlot *instance) {
  txSlot *slot = instance->next;
  for (; slot && slot->flag & XS_INTERNAL_FLAG; slot = slot->next) {
    if (slot->kind == XS_WEAK_ENTRY_KIND || slot->kind == XS_PRIVATE_KIND) {
      charge(1);
    }
  }
  return slot;
}

static inline txSlot *own_property(txSlot *instance, txID id) {
  txSlot *slot = first_property(instance);
  for (int i = 0; i < SHORT_LIST; i++, slot = slot->next) {
    if (!slot || slot->ID == id) {
      return slot;
    }
  }
  return slot ? find_in_long_list(instance, slot, id) : NULL;
}

static inline bool is_exotic(const txSlot *instance) { return instance->flag & XS_EXOTIC_FLAG; }

static inline bool is_array(const txSlot *instance) {
  return is_exotic(instance) && instance->next->ID == XS_ARRAY_BEHAVIOR;
}

// One of the objects that XS keeps at the top of the stack.
#define ROOT(name) (js_stack[STACK_SLOTS - 1 - name##StackIndex].value.reference)

// An array as a literal makes it: with no holes, and no properties but its items.
static inline bool is_plain_array(txSlot *instance) {
  return is_array(instance) && instance->value.instance.prototype == ROOT(mxArrayPrototype) &&
         item_count(instance->next) == instance->next->value.array.length &&
         !first_property(instance);
}

static inline bool is_plain_promise(txSlot *instance) {
  return instance->value.instance.prototype == ROOT(mxPromisePrototype) && instance->next &&
         instance->next->kind == XS_PROMISE_KIND && !first_property(instance);
}

#define HARDENED XS_DONT_MARSHALL_FLAG

static inline bool is_hardened(const txSlot *instance) { return instance->flag & HARDENED; }

// Whether iterating it just reads its items. No contract runs before lockdown hardens these.
static inline bool iterates_plainly(txSlot *instance) {
  return is_plain_array(instance) && is_hardened(ROOT(mxArrayPrototype)) &&
         is_hardened(ROOT(mxArrayIteratorPrototype));
}

// Whether the instance finds this name in its list, as an ordinary object would.
static inline bool is_plain_for(const txSlot *instance, txID id) {
  return !is_exotic(instance) ||
         (id != mxID(_length) &&
          (instance->next->ID == XS_ARRAY_BEHAVIOR || instance->next->ID == XS_STRING_BEHAVIOR));
}

// Looks for a name along the prototypes, up to the first that is not plain, which it leaves in
// `instance`. That is NULL if the name is nowhere.
static inline txSlot *find_plainly(txSlot **instance, txID id) {
  for (; *instance && is_plain_for(*instance, id);
       *instance = (*instance)->value.instance.prototype) {
    txSlot *property = own_property(*instance, id);
    if (property) {
      return property;
    }
    charge(1);
  }
  return NULL;
}

// A name that the compiler could not resolve, as every global is under SES.
typedef struct {
  txSlot *value; // NULL if finding it may run code, or it is missing.
  txSlot *with;  // The object that has it, if a `with` statement supplied that.
} Variable;

Variable find_variable(txSlot *environment, txSlot *global, txID id);

#endif
