// Numbers every C function that JavaScript can hold: XS's built-ins, then ours.
#include "snapshot.h"

static const txCallback built_ins[] = {
#include "built_ins.inc" // adapt-xs.js takes this list from XS's own snapshot code.
};

txCallback callback_at(uint32_t number) {
  if (number < COUNT(built_ins)) {
    return built_ins[number];
  }
  number -= COUNT(built_ins);
  if (number < (uint32_t)host_function_count) {
    return host_functions[number];
  }
  number -= host_function_count;
  if (number < (uint32_t)text_function_count) {
    return text_functions[number];
  }
  number -= text_function_count;
  if (XSNAP >= 2 && number < (uint32_t)added_function_count) {
    return added_functions[number];
  }
  die("a heap holds a C function that this engine does not know");
}

uint32_t callback_number(txCallback function) {
  static uint32_t recent[1024];
  uint32_t *number = &recent[(uintptr_t)function / 16 % COUNT(recent)];
  if (callback_at(*number) != function) {
    for (*number = 0; callback_at(*number) != function;) {
      ++*number;
    }
  }
  return *number;
}
