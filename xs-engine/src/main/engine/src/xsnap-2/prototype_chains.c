// XS follows prototypes in these by recursion, with no loop for the meter to count.
#include "engine.h"

#define LINK_COMPUTRONS 6

txBoolean fxOrdinaryHasProperty(txMachine *the, txSlot *instance, txID id, txIndex index) {
  charge(LINK_COMPUTRONS);
  return stock_fxOrdinaryHasProperty(the, instance, id, index);
}

txBoolean fxOrdinaryGetPropertyValue(txMachine *the, txSlot *instance, txID id, txIndex index,
                                     txSlot *receiver, txSlot *value) {
  charge(LINK_COMPUTRONS);
  return stock_fxOrdinaryGetPropertyValue(the, instance, id, index, receiver, value);
}

txBoolean fxOrdinarySetPropertyValue(txMachine *the, txSlot *instance, txID id, txIndex index,
                                     txSlot *value, txSlot *receiver) {
  charge(LINK_COMPUTRONS);
  return stock_fxOrdinarySetPropertyValue(the, instance, id, index, value, receiver);
}
