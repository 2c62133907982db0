// The functions that lockdown and the supervisor expect of their host. Vat code sees none of them.
#include "engine.h"

// What a message costs the node, beyond a computron for each byte.
#define MESSAGE_COMPUTRONS 500
#define ROUND_TRIP_COMPUTRONS 2000

static bool starts_with(const char *bytes, size_t size, const char *prefix) {
  return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static bool needs_answer(const char *message, size_t size) {
  // The first prefix is also that of vatstoreGetNextKey.
  return starts_with(message, size, "[\"syscall\",[\"vatstoreGet") ||
         starts_with(message, size, "[\"syscall\",[\"callNow\"");
}

static void issue_command(txMachine *the) {
  if (mxArgc < 1) {
    mxTypeError("no message");
  }
  txInteger size = fxGetArrayBufferLength(the, mxArgv(0));
  const char *message = fxToArrayBuffer(the, mxArgv(0));
  if (size > MESSAGE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  charge(MESSAGE_COMPUTRONS + size);
  bool asks = needs_answer(message, size);
  charge(asks ? ROUND_TRIP_COMPUTRONS : 0);
  wire_begin(asks ? TAG_ASK : TAG_TELL, size);
  wire_write(message, size);
  if (!asks) {
    static char ok[] = "[\"ok\",null]";
    fxArrayBuffer(the, mxResult, ok, strlen(ok), -1);
    return;
  }
  Frame answer = wire_receive();
  if (answer.tag != TAG_ANSWER) {
    die("expected an answer, but got a frame tagged %d", answer.tag);
  }
  wire_read(fxArrayBuffer(the, mxResult, NULL, answer.size, -1), answer.size);
}

static void collect_garbage(txMachine *the) { collect_and_finalize(); }

// Liveslots stops the meter around work that depends on when the collector ran. Here that work is
// the same on every replica, so the meter keeps running.
static void return_zero(txMachine *the) { fxInteger(the, mxResult, 0); }

// A snapshot names a function by its place in this table.
const txCallback host_functions[] = {
    collect_garbage, fx_harden, issue_command, jobs_set_immediate, return_zero,
};
const int host_function_count = COUNT(host_functions);

static void define(txMachine *the, char *name, txCallback function) {
  fxNextHostFunctionProperty(the, fxLastProperty(the, mxGlobal.value.reference), function, 1,
                             fxID(the, name), XS_DONT_ENUM_FLAG);
}

void globals_install(txMachine *the) {
  fxBeginHost(the);
  define(the, "currentMeterLimit", return_zero);
  define(the, "gc", collect_garbage);
  define(the, "harden", fx_harden);
  define(the, "issueCommand", issue_command);
  define(the, "print", return_zero); // The supervisor replaces it.
  define(the, "resetMeter", return_zero);
  define(the, "setImmediate", jobs_set_immediate);
  text_install(the);
  fxEndHost(the);
}
