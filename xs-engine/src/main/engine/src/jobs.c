// The event loop: promise jobs, then one setImmediate callback, until neither is left. There are no
// timers, so no job outlives a command and none is ever in a snapshot.
#include "engine.h"

// Each queue hangs on one of XS's roots. XS itself walks a queue to add to it.
typedef struct {
  int root;
  txSlot *last;
} Queue;

static Queue promise_jobs = {mxPendingJobsStackIndex};
static Queue immediates = {mxRunningJobsStackIndex};
static Queue rejections = {mxUnhandledPromisesStackIndex};

// In the name of a promise's status slot: it was rejected, and has had no handler.
#define UNHANDLED 1

static txSlot *head_of(Queue *queue) { return machine.stackTop[-1 - queue->root].value.reference; }

static bool is_waiting(Queue *queue) { return head_of(queue)->next; }

static txSlot *add(Queue *queue, txSlot *value) {
  txSlot *slot = new_slot();
  assign(slot, value);
  (is_waiting(queue) ? queue->last : head_of(queue))->next = slot;
  return queue->last = slot;
}

static txSlot *take(Queue *queue) {
  txSlot *head = head_of(queue), *slot = head->next;
  head->next = slot->next;
  return slot;
}

// Takes a call that lies ready on the stack. Its receiver's name holds the count of arguments.
void fxQueueJob(txMachine *the, txInteger count, txSlot *promise) {
  if (promise) {
    mxPromiseStatus(promise)->ID = XS_NO_ID;
  }
  add(&promise_jobs, the->stack + count + 5)->ID = count;
  add(&promise_jobs, the->stack + count + 4);
  for (txInteger i = count; i--;) {
    add(&promise_jobs, the->stack + i);
  }
  the->stack += count + 6;
}

void jobs_set_immediate(txMachine *the) {
  add(&immediates, &mxUndefined);
  add(&immediates, argument(the, 0));
}

void fxAddUnhandledRejection(txMachine *the, txSlot *promise) {
  mxPromiseStatus(promise)->ID = UNHANDLED;
  mxPushReference(promise);
  add(&rejections, mxPop());
}

void fxEndJob(txMachine *the) {}

static void run_job(txMachine *the, Queue *queue) {
  txSlot *receiver = take(queue), *function = take(queue);
  txInteger count = receiver->ID;
  mxPushSlot(receiver);
  mxPushSlot(function);
  mxCall();
  for (txInteger i = 0; i < count; i++) {
    txSlot *value = take(queue);
    mxPushSlot(value);
  }
  mxRunCount(count);
  mxPop();
}

static void report_rejection(txMachine *the) {
  txSlot *promise = take(&rejections)->value.reference;
  if (mxPromiseStatus(promise)->ID == UNHANDLED) {
    assign(&mxException, mxPromiseResult(promise));
    log_uncaught(the, "UnhandledPromiseRejectionWarning:");
  }
}

void jobs_run_until_quiet(txMachine *the) {
  for (;;) {
    mxTry(the) {
      while (is_waiting(&promise_jobs) || is_waiting(&immediates)) {
        run_job(the, is_waiting(&promise_jobs) ? &promise_jobs : &immediates);
      }
    }
    mxCatch(the) { log_uncaught(the, "Unhandled exception:"); }
    // Logging can run vat code, which can queue more jobs.
    if (!is_waiting(&promise_jobs) && !is_waiting(&immediates)) {
      if (!is_waiting(&rejections)) {
        return;
      }
      report_rejection(the);
    }
  }
}

// For the real Promise, nobody can tell that its constructor was not called.
txSlot *fxNewPromiseCapability(txMachine *the, txSlot *resolve, txSlot *reject) {
  if (!mxIsReference(the->stack) ||
      the->stack->value.reference != mxPromiseConstructor.value.reference) {
    return stock_fxNewPromiseCapability(the, resolve, reject);
  }
  assign(the->stack, &mxPromisePrototype);
  txSlot *promise = fxNewPromiseInstance(the);
  mxPromiseStatus(promise)->value.integer = mxPendingStatus;
  fxPushPromiseFunctions(the, promise);
  assign(reject, mxPop());
  assign(resolve, mxPop());
  return promise;
}
