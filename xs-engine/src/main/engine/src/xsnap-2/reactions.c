// then() and Promise.resolve() for plain promises. XS would make a pair of resolving functions for
// each new promise, which nobody can see. Here a reaction holds the promise itself in their place.
#include "built_ins.h"
#include "properties.h"

// Once they are hardened, these are as lockdown left them, and asking for a species is needless.
static bool are_promises_locked(txMachine *the) {
  return is_hardened(ROOT(mxPromisePrototype)) && is_hardened(mxPromiseConstructor.value.reference);
}

static txSlot *return_new_promise(txMachine *the) {
  mxPush(mxPromisePrototype);
  txSlot *promise = fxNewPromiseInstance(the);
  mxPromiseStatus(promise)->value.integer = mxPendingStatus;
  mxPullSlot(mxResult);
  return promise;
}

static void settle(txMachine *the, txSlot *promise, txSlot *value, bool is_fulfilled) {
  txSlot *thens = mxPromiseThens(promise)->value.reference;
  assign(mxPromiseResult(promise), value);
  if (!is_fulfilled && !thens->next) {
    fxAddUnhandledRejection(the, promise);
  }
  for (txSlot *reaction = thens->next; reaction; reaction = reaction->next) {
    mxPushSlot(reaction);
    mxPushSlot(is_fulfilled ? &mxOnResolvedPromiseFunction : &mxOnRejectedPromiseFunction);
    mxCall();
    mxPushSlot(value);
    fxQueueJob(the, 1, promise);
  }
  thens->next = NULL;
  mxPromiseStatus(promise)->value.integer = is_fulfilled ? mxFulfilledStatus : mxRejectedStatus;
}

static void resolve(txMachine *the, txSlot *promise, txSlot *value) {
  txSlot *rest = mxIsReference(value) ? value->value.reference : NULL;
  if (rest != promise && !find_plainly(&rest, mxID(_then)) && !rest) {
    return settle(the, promise, value, true);
  }
  fxPushPromiseFunctions(the, promise);
  call_with(the, the->stack + 1, &mxUndefined, value);
}

// A reaction's slots are two functions that settle what it derives, and then two handlers.
static txSlot *derived_promise(txMachine *the) {
  txSlot *first = mxThis->value.reference->next;
  return internal_slot(first, XS_PROMISE_KIND) ? first->value.reference : NULL;
}

static void react(txMachine *the, txSlot *derived, bool is_fulfilled) {
  txSlot *handlers = mxThis->value.reference->next->next->next;
  txSlot *handler = is_fulfilled ? handlers : handlers->next;
  if (!mxIsReference(handler)) {
    return is_fulfilled ? resolve(the, derived, mxArgv(0)) : settle(the, derived, mxArgv(0), false);
  }
  mxTry(the) { assign(mxArgv(0), call_with(the, handler, &mxUndefined, mxArgv(0))); }
  mxCatch(the) {
    assign(mxArgv(0), &mxException);
    mxException = mxUndefined;
    return settle(the, derived, mxArgv(0), false);
  }
  resolve(the, derived, mxArgv(0));
}

void fxOnResolvedPromise(txMachine *the) {
  txSlot *derived = derived_promise(the);
  derived ? react(the, derived, true) : stock_fxOnResolvedPromise(the);
}

void fxOnRejectedPromise(txMachine *the) {
  txSlot *derived = derived_promise(the);
  derived ? react(the, derived, false) : stock_fxOnRejectedPromise(the);
}

static txSlot *handler_argument(txMachine *the, int index) {
  return index < mxArgc && mxIsReference(mxArgv(index)) ? mxArgv(index) : NULL;
}

void fx_Promise_prototype_then(txMachine *the) {
  if (!mxIsReference(mxThis) || !is_plain_promise(mxThis->value.reference) ||
      !are_promises_locked(the)) {
    return stock_fx_Promise_prototype_then(the);
  }
  return_new_promise(the);
  fxPromiseThen(the, mxThis->value.reference, handler_argument(the, 0), handler_argument(the, 1),
                mxResult, NULL);
}

void fx_Promise_resolve(txMachine *the) {
  txSlot *value = argument(the, 0);
  bool is_promise = internal_slot(value, XS_PROMISE_KIND);
  if (!mxIsReference(mxThis) || mxThis->value.reference != mxPromiseConstructor.value.reference ||
      !are_promises_locked(the) || (is_promise && !is_plain_promise(value->value.reference))) {
    stock_fx_Promise_resolve(the);
  } else if (is_promise) {
    assign(mxResult, value);
  } else {
    resolve(the, return_new_promise(the), value);
  }
}
