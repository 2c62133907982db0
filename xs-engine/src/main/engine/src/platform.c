// The functions that XS leaves to its platform.
#include "engine.h"

void fxCreateMachinePlatform(txMachine *the) {}

// The process ends without tidying up.
void fxFree(txMachine *the) {}

// Modules come from bundles, never from this machine's files.
txID fxFindModule(txMachine *the, txSlot *realm, txID referrer, txSlot *specifier) {
  return XS_NO_ID;
}

void fxLoadModule(txMachine *the, txSlot *module, txID id) {}

void log_uncaught(txMachine *the, char *heading) {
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
  case XS_STACK_OVERFLOW_EXIT:
    fault_here(FAULT_STACK);
  case XS_NOT_ENOUGH_MEMORY_EXIT:
    fault(FAULT_HEAP);
  default:
    die("XS aborted with status %d", status);
  }
}

// The parsers count their depth from here.
char *fxCStackLimit() { return NULL; }
