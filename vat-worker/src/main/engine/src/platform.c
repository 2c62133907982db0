// The functions that XS leaves to its platform.
#include "engine.h"

#include <sys/mman.h>

#define HEAP_BYTES_MAX (1u << 30)

static void *present(void *block, size_t size) {
  if (!block) {
    die("out of memory: could not allocate %zu bytes", size);
  }
  return block;
}

void *allocate(size_t size) { return present(malloc(size), size); }

void *allocate_zeroed(size_t count, size_t size) {
  return present(calloc(count, size), count * size);
}

void *reallocate(void *block, size_t size) { return present(realloc(block, size), size); }

static void count_heap(size_t size) {
  static size_t total;
  if ((total += size) > HEAP_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
}

void *fxAllocateChunks(txMachine *the, txSize size) {
  count_heap(size);
  if (the->firstBlock) {
    return the->firstBlock->limit;
  }
  void *space = mmap(NULL, HEAP_BYTES_MAX, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return present(space == MAP_FAILED ? NULL : space, HEAP_BYTES_MAX);
}

txSlot *fxAllocateSlots(txMachine *the, txSize count) {
  count_heap(count * sizeof(txSlot));
  return allocate(count * sizeof(txSlot));
}

void fxFreeChunks(txMachine *the, void *chunks) {}

void fxFreeSlots(txMachine *the, void *slots) {}

void fxCreateMachinePlatform(txMachine *the) {}

void fxDeleteMachinePlatform(txMachine *the) {}

// Modules come from bundles, never from this machine's files.
txID fxFindModule(txMachine *the, txSlot *realm, txID referrer, txSlot *specifier) {
  return XS_NO_ID;
}

void fxLoadModule(txMachine *the, txSlot *module, txID id) {}

static void log_uncaught(txMachine *the, char *heading) {
  mxPush(mxException);
  txSlot *exception = the->stack;
  mxException = mxUndefined;
  mxTry(the) {
    mxPush(mxGlobal);
    mxGetID(fxID(the, "console"));
    mxDub();
    mxGetID(fxID(the, "error"));
    mxCall();
    mxPushStringC(heading);
    mxPushSlot(exception);
    mxRunCount(2);
    mxPop();
  }
  mxCatch(the) { mxException = mxUndefined; }
  mxPop();
}

void fxAbort(txMachine *the, int status) {
  switch (status) {
  case XS_UNHANDLED_EXCEPTION_EXIT:
    return log_uncaught(the, "Unhandled exception:");
  case XS_UNHANDLED_REJECTION_EXIT:
    return log_uncaught(the, "UnhandledPromiseRejectionWarning:");
  case XS_TOO_MUCH_COMPUTATION_EXIT:
    fault(FAULT_METER);
  case XS_STACK_OVERFLOW_EXIT:
    fault(FAULT_STACK);
  case XS_NOT_ENOUGH_MEMORY_EXIT:
    fault(FAULT_HEAP);
  case XS_NO_MORE_KEYS_EXIT:
    fault(FAULT_KEYS);
  default:
    die("XS aborted with status %d", status);
  }
}
