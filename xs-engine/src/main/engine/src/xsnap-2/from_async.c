// Array.fromAsync. Its state is a list of slots that only its reactions can reach.
#include "built_ins.h"

typedef struct {
  txSlot *state;
  txSlot *items, *mapper, *receiver, *resolve, *reject, *array, *index;
  txSlot *next;   // The iterator's, if `items` is one.
  txSlot *length; // Of `items`, if it is like an array.
  txSlot *awaited;
} Task;

#define TASK_SLOTS (sizeof(Task) / sizeof(txSlot *) - 1)

enum { AWAITS_STEP, AWAITS_ITEM, AWAITS_MAPPED, AWAITS_CLOSE };

typedef void Stage(txMachine *the, Task *task, txSlot *value);

static Task task_in(txSlot *state) {
  union {
    Task task;
    txSlot *slots[1 + TASK_SLOTS];
  } all = {.slots = {state}};
  for (size_t i = 0; i < TASK_SLOTS; i++) {
    all.slots[i + 1] = all.slots[i]->next;
  }
  return all.task;
}

static void await(txMachine *the, Task *task, txSlot *value, int awaited) {
  fxInteger(the, task->awaited, awaited);
  txSlot *promise;
  mxTemporary(promise);
  mxPush(mxPromiseConstructor);
  mxPushSlot(value);
  fx_Promise_resolveAux(the);
  txSlot *on_fulfilled = push_reaction(the, task->state, from_async_fulfilled);
  fxPromiseThen(the, promise->value.reference, on_fulfilled,
                push_reaction(the, task->state, from_async_rejected), NULL, NULL);
}

static void finish(txMachine *the, Task *task) {
  mxPushSlot(task->index);
  mxPushSlot(task->array);
  mxSetID(mxID(_length));
  call_with(the, task->resolve, &mxUndefined, task->array);
}

static void ask_for_item(txMachine *the, Task *task) {
  fxInteger(the, task->awaited, AWAITS_STEP);
  if (mxIsUndefined(task->length)) {
    await(the, task, call_with(the, task->next, task->items, NULL), AWAITS_STEP);
  } else if (task->index->value.number < task->length->value.number) {
    mxPushSlot(task->items);
    mxPushSlot(task->index);
    mxGetAt();
    await(the, task, the->stack, AWAITS_ITEM);
  } else {
    finish(the, task);
  }
}

static void store_item(txMachine *the, Task *task, txSlot *item) {
  mxPushSlot(item);
  mxPushSlot(task->array);
  mxPushSlot(task->index);
  mxDefineAt(XS_NO_FLAG, XS_GET_ONLY);
  task->index->value.number++;
  ask_for_item(the, task);
}

static void map_item(txMachine *the, Task *task, txSlot *item) {
  fxInteger(the, task->awaited, AWAITS_MAPPED);
  if (mxIsUndefined(task->mapper)) {
    return store_item(the, task, item);
  }
  mxPushSlot(task->receiver);
  mxPushSlot(task->mapper);
  mxCall();
  mxPushSlot(item);
  mxPushSlot(task->index);
  mxRunCount(2);
  await(the, task, the->stack, AWAITS_MAPPED);
}

static void read_step(txMachine *the, Task *task, txSlot *step) {
  if (fxToBoolean(the, push_property(the, checked_step(the, step), mxID(_done)))) {
    return finish(the, task);
  }
  map_item(the, task, push_property(the, step, mxID(_value)));
}

// While the iterator closes, the error waits in the place of the array.
static void fail(txMachine *the, Task *task, txSlot *error) {
  int awaited = task->awaited->value.integer;
  if (awaited != AWAITS_CLOSE) {
    assign(task->array, error);
  }
  if (awaited == AWAITS_MAPPED && mxIsUndefined(task->length)) {
    fxInteger(the, task->awaited, AWAITS_CLOSE);
    txSlot *method = push_property(the, task->items, mxID(_return));
    if (!is_missing(method)) {
      return await(the, task, call_with(the, method, task->items, NULL), AWAITS_CLOSE);
    }
  }
  call_with(the, task->reject, &mxUndefined, task->array);
}

static void run(txMachine *the, Task *task, Stage *stage, txSlot *value) {
  mxTry(the) { stage(the, task, value); }
  mxCatch(the) {
    mxPush(mxException);
    assign(&mxException, &mxUndefined);
    run(the, task, fail, the->stack);
  }
}

void from_async_fulfilled(txMachine *the) {
  static Stage *const stages[] = {read_step, map_item, store_item, fail};
  Task task = task_in(state_of_reaction(the));
  run(the, &task, stages[task.awaited->value.integer], mxArgv(0));
}

void from_async_rejected(txMachine *the) {
  Task task = task_in(state_of_reaction(the));
  run(the, &task, fail, mxArgv(0));
}

static bool open_iterator(txMachine *the, Task *task, txID id) {
  txSlot *method = push_property(the, task->items, id);
  if (is_missing(method)) {
    return false;
  }
  if (!mxIsReference(call_with(the, method, task->items, NULL))) {
    mxTypeError("iterator is no object");
  }
  if (id == mxID(_Symbol_iterator)) {
    fxNewAsyncFromSyncIteratorInstance(the);
  }
  assign(task->items, the->stack);
  assign(task->next, push_property(the, task->items, mxID(_next)));
  return true;
}

static void begin(txMachine *the, Task *task, txSlot *constructor) {
  if (!mxIsUndefined(task->mapper) && !fxIsCallable(the, task->mapper)) {
    mxTypeError("callback is no function");
  }
  bool has_length = !open_iterator(the, task, mxID(_Symbol_asyncIterator)) &&
                    !open_iterator(the, task, mxID(_Symbol_iterator));
  if (has_length) {
    fxToInstance(the, task->items);
    fxNumber(the, task->length, fxToLength(the, push_property(the, task->items, mxID(_length))));
  }
  bool is_constructor = mxIsReference(constructor) && mxIsConstructor(constructor->value.reference);
  mxPushSlot(is_constructor ? constructor : &mxArrayConstructor);
  mxNew();
  if (has_length) {
    mxPushSlot(task->length);
  }
  mxRunCount(has_length);
  mxPullSlot(task->array);
  ask_for_item(the, task);
}

void array_from_async(txMachine *the) {
  txSlot *state = fxNewInstance(the), *last = state;
  for (int i = 0; i < (int)TASK_SLOTS; i++) {
    last = fxNextSlotProperty(the, last, i < MIN(mxArgc, 3) ? mxArgv(i) : &mxUndefined, XS_NO_ID,
                              XS_INTERNAL_FLAG);
  }
  Task task = task_in(state);
  fxNumber(the, task.index, 0);
  fxInteger(the, task.awaited, AWAITS_STEP);
  mxPush(mxPromiseConstructor);
  fxNewPromiseCapability(the, task.resolve, task.reject);
  mxPullSlot(mxResult);
  run(the, &task, begin, mxThis);
}
