// The functions that lockdown and the supervisor expect of their host. Vat code sees none of them.
#include "engine.h"

static void collect_garbage(txMachine *the) { collect_and_finalize(); }

// Liveslots stops the meter around work that depends on when the collector ran. Here that work is
// the same on every replica, so the meter keeps running.
static void return_zero(txMachine *the) { fxInteger(the, mxResult, 0); }

// A snapshot names a function by its place in this table.
const txCallback host_functions[] = {
    collect_garbage, fx_harden, issue_command, jobs_set_immediate, return_zero,
};
const int host_function_count = COUNT(host_functions);

void define_global(txMachine *the, char *name, txCallback function) {
  fxNextHostFunctionProperty(the, fxLastProperty(the, mxGlobal.value.reference), function, 1,
                             fxID(the, name), XS_DONT_ENUM_FLAG);
}

void globals_install(txMachine *the) {
  fxBeginHost(the);
  define_global(the, "currentMeterLimit", return_zero);
  define_global(the, "gc", collect_garbage);
  define_global(the, "harden", fx_harden);
  define_global(the, "issueCommand", issue_command);
  define_global(the, "print", return_zero); // The supervisor replaces it.
  define_global(the, "resetMeter", return_zero);
  define_global(the, "setImmediate", jobs_set_immediate);
  text_install(the);
  vatstore_cache_install();
  if (XSNAP >= 2) {
    additions_install(the);
  }
  fxEndHost(the);
}
