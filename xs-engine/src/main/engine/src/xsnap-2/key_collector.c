// Frees the keys that nothing refers to, so that names in a caller's arguments do not pile up.
//
// C code holds ids where no collector could find them, so this runs only when a command is over.
// A number that merely looks like an id keeps its key, which is the same on every replica.
#include "layout.h"
#include "names.h"

static uint64_t *used_ids, *seen_scripts;

static inline void use(txID id) {
  if ((uint32_t)id < (uint32_t)machine.keyIndex) {
    set_bit(used_ids, id);
  }
}

// gxCodeSizes has 0 for an opcode with an id, and for one with bytes minus the width of their
// count. Zeros pad a script to the end of its chunk.
static void use_script(const Chunk *script) {
  if (!script || has_bit(seen_scripts, chunk_number(script))) {
    return;
  }
  set_bit(seen_scripts, chunk_number(script));
  for (const txU1 *pc = (txU1 *)(script + 1), *end = (txU1 *)script + script->size;
       pc < end && *pc != XS_NO_CODE;) {
    int size = gxCodeSizes[*pc++];
    uint32_t operand = 0;
    if (size > 0) {
      pc += size - 1;
    } else if (size < 0) {
      memcpy(&operand, pc, -size);
      pc += -size + operand;
    } else {
      memcpy(&operand, pc, sizeof(txID));
      pc += sizeof(txID);
      use(operand);
    }
  }
}

// A program starts with its flags, its count of groups and their names.
static void use_group_names(const txInteger *program) {
  for (txInteger group = 0; program && group < program[1]; group++) {
    use(program[2 + group]);
  }
}

static void use_value(txSlot *slot) {
  switch (slot->kind) {
  case XS_SYMBOL_KIND:
    return use(slot->value.symbol);
  case XS_AT_KIND:
    return use(slot->value.at.id);
  case XS_MODULE_KIND:
  case XS_MODULE_SOURCE_KIND:
  case XS_PROGRAM_KIND:
    return use(slot->value.module.id);
  case XS_CODE_KIND:
    return use_script(chunk_containing(slot->value.code.address));
  case XS_REGEXP_KIND:
    return use_group_names(slot->value.regexp.code);
  }
}

static void use_slot(txSlot *slot) {
  if (slot->kind == XS_KEY_KIND && (uint32_t)slot->ID < (uint32_t)machine.keyIndex &&
      machine.keyArray[slot->ID] == slot) {
    return;
  }
  use(slot->ID);
  use_value(slot);
  if (layout_of(slot).first == ITEMS || layout_of(slot).first == FRAMES) {
    for (size_t i = 0, count = slots_in_use(slot); i < count; i++) {
      use_slot(&slot->value.array.address[i]);
    }
  }
}

// Must follow a collection at once, since it goes by the marks. The next one frees the keys' text.
void keys_free_unused(void) {
  used_ids = allocate_zeroed(machine.keyIndex / 64 + 1, sizeof *used_ids);
  seen_scripts = allocate_zeroed(chunk_number_end() / 64 + 1, sizeof *seen_scripts);
  for (size_t number = 0; (number = next_marked_slot(number)) < slot_number_end(); number++) {
    use_slot(slot_at(number));
  }
  for (txSlot *slot = machine.stack; slot < machine.stackTop; slot++) {
    use_value(slot);
  }

  keys.vacant_count = keys.new_bytes = 0;
  for (txID id = machine.keyIndex - 1; id >= XS_ID_COUNT; id--) {
    if (!has_bit(used_ids, id)) {
      key_vacate(id);
    }
  }
  names_reindex();
  release(used_ids);
  release(seen_scripts);
}

// XS's own would not take a vacant id.
void fx_Symbol(txMachine *the) {
  if (!mxIsUndefined(mxTarget)) {
    mxTypeError("new Symbol");
  }
  txSlot *description = NULL;
  if (!mxIsUndefined(argument(the, 0))) {
    fxToString(the, mxArgv(0));
    assign(description = new_slot(), mxArgv(0));
  }
  // The text may be shared, and still brings the next collection of keys nearer.
  size_t text_bytes = description ? measure(description->value.string).bytes : 0;
  charge(text_bytes / 8);
  mxResult->value.symbol = key_add(description, text_bytes);
  mxResult->kind = XS_SYMBOL_KIND;
}
