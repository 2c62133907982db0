// Runs the node's commands: a message for the supervisor, or a script.
#include "engine.h"

static void reply(txMachine *the, const void *result, size_t size) {
  if (size > MESSAGE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  meter_checkpoint();
  if (XSNAP >= 2) {
    collect_after_command();
  }
  wire_send_metered(TAG_REPLY, result, size);
}

// Leaves on the stack a call of a global function, which lacks its one argument.
static void push_call(txMachine *the, char *function) {
  mxPush(mxGlobal);
  mxDub();
  mxGetID(fxID(the, function));
  mxCall();
}

static void call_supervisor(txMachine *the, size_t size) {
  mxTry(the) {
    push_call(the, "handleCommand");
    mxPushUndefined();
    wire_read(fxArrayBuffer(the, the->stack, NULL, size, -1), size);
    mxRunCount(1);
    jobs_run_until_quiet(the);
    mxGetID(fxID(the, "result"));
  }
  mxCatch(the) { die("the supervisor refused a command: %s", fxToString(the, &mxException)); }
  if (mxIsUndefined(the->stack)) {
    // The vat's own code can cause this, with a start that never finishes.
    static const char unfinished[] = "[\"error\",\"the delivery never finished\",null]";
    reply(the, unfinished, strlen(unfinished));
  } else {
    reply(the, fxToArrayBuffer(the, the->stack), fxGetArrayBufferLength(the, the->stack));
  }
}

bool evaluate(txMachine *the, char *script, size_t size) {
  mxTry(the) {
    push_call(the, "eval");
    mxPushUndefined();
    fxStringBuffer(the, the->stack, script, size);
    mxRunCount(1);
    jobs_run_until_quiet(the);
    fxToString(the, the->stack);
  }
  mxCatch(the) {
    mxPush(mxException);
    mxException = mxUndefined;
    fxToString(the, the->stack);
    return false;
  }
  return true;
}

void run_command(txMachine *the, Frame frame) {
  uint64_t computrons_max;
  if (frame.size - sizeof computrons_max > MESSAGE_BYTES_MAX) {
    die("got a command of %ju bytes", (uintmax_t)frame.size);
  }
  wire_read(&computrons_max, sizeof computrons_max);
  size_t size = frame.size - sizeof computrons_max;
  meter_start(computrons_max);
  fxBeginHost(the);
  if (frame.tag == TAG_CALL) {
    call_supervisor(the, size);
  } else {
    char *script = allocate(size + 1);
    wire_read(script, size);
    evaluate(the, script, size);
    release(script);
    reply(the, the->stack->value.string, strlen(the->stack->value.string));
  }
  fxEndHost(the);
}
