// The C functions that xsnap-2 adds to a new heap, and the globals that it takes away.
#include "engine.h"

// A snapshot names a function by its place in this table.
const txCallback added_functions[] = {
    places_take,
};
const int added_function_count = COUNT(added_functions);

// Memory that is shared lies outside the heap, where no snapshot would hold it.
static void remove_shared_memory(txMachine *the) {
  mxBehaviorDeleteProperty(the, mxGlobal.value.reference, mxID(_SharedArrayBuffer), 0);
  mxBehaviorDeleteProperty(the, mxGlobal.value.reference, mxID(_Atomics), 0);
}

void additions_install(txMachine *the) {
  define_global(the, "takePlaces", places_take);
  remove_shared_memory(the);
}
