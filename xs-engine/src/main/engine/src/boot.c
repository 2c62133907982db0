// Makes the heap that every vat starts from. This runs when the engine is built.
#include "layout.h"

#include <unistd.h>

#define SOURCE_BYTES_MIN 1000

bool is_booting;

static void forget_if_source(txMachine *the, txSlot *slot) {
  if (is_string(slot) && strlen(slot->value.string) > SOURCE_BYTES_MIN) {
    assign(slot, &mxEmptyString);
  }
}

// SES keeps the text of all that it evaluates, and never reads it again. That is two thirds of a
// booted heap, which every snapshot of every vat would carry.
static void forget_sources(txMachine *the) {
  collect_and_finalize();
  for (size_t number = 0; (number = next_marked_slot(number)) < slot_number_end(); number++) {
    txSlot *slot = slot_at(number);
    forget_if_source(the, slot);
    for (size_t i = 0; layout_of(slot).first == ITEMS && i < item_count(slot); i++) {
      forget_if_source(the, &slot->value.array.address[i]);
    }
  }
  collect_and_finalize();
}

static void run_file(txMachine *the, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    die("cannot read %s: %s", path, strerror(errno));
  }
  char *script = allocate(MESSAGE_BYTES_MAX);
  meter_start(UINT64_MAX);
  fxBeginHost(the);
  if (!evaluate(the, script, fread(script, 1, MESSAGE_BYTES_MAX, file))) {
    die("%s: %s", path, the->stack->value.string);
  }
  fxEndHost(the);
  release(script);
  fclose(file);
}

void boot(char **paths) {
  is_booting = true;
  machine = *fxCreateMachine(&(txCreation){0}, "vat", NULL, XS_NO_ID);
  txMachine *the = machine.dtoa = &machine;
  globals_install(the);
  for (; *paths; paths++) {
    run_file(the, *paths);
  }
  if (XSNAP >= 2) {
    additions_after_lockdown(the);
  }
  forget_sources(the);
  if (XSNAP >= 2) {
    keys_free_unused();
  }
  snapshot_write(wire_write);
  wire_flush();
  _exit(EXIT_SUCCESS);
}
