// The event loop: promise jobs, then one setImmediate callback, until neither is left. There are no
// timers, so no job outlives a command and none is ever in a snapshot.
#include "engine.h"

static txSlot *immediates; // An instance whose properties are the waiting callbacks, oldest first.

void fxQueuePromiseJobs(txMachine *the) {}

void jobs_begin(txMachine *the) { immediates = fxNewInstance(the); }

void jobs_set_immediate(txMachine *the) {
  if (mxArgc < 1) {
    mxTypeError("no callback");
  }
  fxNextSlotProperty(the, fxLastProperty(the, immediates), mxArgv(0), XS_NO_ID, XS_NO_FLAG);
}

static void run_immediate(txMachine *the) {
  mxTry(the) {
    mxPushUndefined();
    mxPushSlot(immediates->next);
    immediates->next = immediates->next->next;
    mxCall();
    mxRunCount(0);
    mxPop();
  }
  mxCatch(the) { fxAbort(the, XS_UNHANDLED_EXCEPTION_EXIT); }
}

void jobs_run_until_quiet(txMachine *the) {
  txSlot *pending = mxPendingJobs.value.reference;
  do {
    while (pending->next) {
      fxRunPromiseJobs(the);
    }
    fxEndJob(the);
    if (!pending->next && immediates->next) {
      run_immediate(the);
    } else if (!pending->next) {
      // Logging a rejection can run vat code, which can queue more jobs.
      fxCheckUnhandledRejections(the, 1);
      if (!pending->next && !immediates->next) {
        return;
      }
    }
  } while (true);
}
