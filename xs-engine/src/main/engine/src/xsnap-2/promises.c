// Promise.withResolvers, a test for Promise.race, and how `for await` reads a plain iterator.
#include "built_ins.h"
#include "properties.h"

void promise_with_resolvers(txMachine *the) {
  txSlot *resolve, *reject;
  mxTemporary(resolve);
  mxTemporary(reject);
  mxPushSlot(mxThis);
  fxNewPromiseCapability(the, resolve, reject);
  txSlot *promise = the->stack;
  mxPush(mxObjectPrototype);
  txSlot *last = fxNewObjectInstance(the);
  last = fxNextSlotProperty(the, last, promise, fxID(the, "promise"), XS_NO_FLAG);
  last = fxNextSlotProperty(the, last, resolve, mxID(_resolve), XS_NO_FLAG);
  fxNextSlotProperty(the, last, reject, mxID(_reject), XS_NO_FLAG);
  mxPullSlot(mxResult);
}

static bool is_settled(txSlot *value) {
  txSlot *status = internal_slot(value, XS_PROMISE_KIND);
  return status && status->value.integer != mxPendingStatus &&
         is_plain_promise(value->value.reference);
}

// Whether it is given a plain array of plain promises, of which none is pending.
void promises_are_settled(txMachine *the) {
  txSlot *array = mxIsReference(argument(the, 0)) ? mxArgv(0)->value.reference : NULL;
  bool holds = array && is_plain_array(array);
  for (size_t i = 0; holds && i < item_count(array->next); i++) {
    holds = is_settled(&array->next->value.array.address[i]);
  }
  fxBoolean(the, mxResult, holds);
}

static void return_step(txMachine *the, bool is_done) {
  mxPushSlot(mxArgv(0));
  fxNewGeneratorResult(the, is_done);
  mxPullSlot(mxResult);
}

void sync_iterator_yielded(txMachine *the) { return_step(the, false); }

void sync_iterator_returned(txMachine *the) { return_step(the, true); }

// The wrapper's internal slots begin with the iterator and its next(). Vat code never sees it.
static txSlot *iterator_in(txSlot *wrapper) { return wrapper->next; }

void close_sync_iterator(txMachine *the) {
  assign(&mxException, mxArgv(0));
  fxIteratorReturn(the, iterator_in(state_of_reaction(the)));
  fxJump(the);
}

static void await_step(txMachine *the, txSlot *step, bool may_close, txSlot *resolve,
                       txSlot *reject) {
  bool is_done = fxToBoolean(the, push_property(the, step, mxID(_done)));
  txSlot *on_rejected = may_close && !is_done
                            ? push_reaction(the, mxThis->value.reference, close_sync_iterator)
                            : NULL;
  txSlot *promise;
  mxTemporary(promise);
  mxPush(mxPromiseConstructor);
  push_property(the, step, mxID(_value));
  mxTry(the) { fx_Promise_resolveAux(the); }
  mxCatch(the) {
    if (on_rejected) {
      fxIteratorReturn(the, iterator_in(mxThis->value.reference));
    }
    fxJump(the);
  }
  txSlot *on_fulfilled = push_reaction(the, mxThis->value.reference,
                                       is_done ? sync_iterator_returned : sync_iterator_yielded);
  fxPromiseThen(the, promise->value.reference, on_fulfilled, on_rejected, resolve, reject);
}

static void take_step(txMachine *the, txFlag status, txSlot *resolve, txSlot *reject) {
  txSlot *iterator = iterator_in(mxThis->value.reference);
  txSlot *method =
      status == XS_NO_STATUS
          ? iterator->next
          : push_property(the, iterator, status == XS_RETURN_STATUS ? mxID(_return) : mxID(_throw));
  if (status == XS_NO_STATUS || !is_missing(method)) {
    txSlot *step = checked_step(the, call_with(the, method, iterator, mxArgc ? mxArgv(0) : NULL));
    await_step(the, step, status != XS_RETURN_STATUS, resolve, reject);
  } else if (status == XS_RETURN_STATUS) {
    txSlot *value = argument(the, 0);
    mxPushSlot(value);
    fxNewGeneratorResult(the, true);
    call_with(the, resolve, &mxUndefined, the->stack);
  } else {
    method = push_property(the, iterator, mxID(_return));
    if (!is_missing(method)) {
      checked_step(the, call_with(the, method, iterator, NULL));
    }
    mxTypeError("iterator has no throw()");
  }
}

// XS's own never closes the iterator when a value rejects, so a generator's `finally` would not
// run.
void fx_AsyncFromSyncIterator_prototype_aux(txMachine *the, txFlag status) {
  txSlot *resolve, *reject;
  mxTemporary(resolve);
  mxTemporary(reject);
  mxPush(mxPromiseConstructor);
  fxNewPromiseCapability(the, resolve, reject);
  mxPullSlot(mxResult);
  mxTry(the) { take_step(the, status, resolve, reject); }
  mxCatch(the) { fxRejectException(the, reject); }
}
