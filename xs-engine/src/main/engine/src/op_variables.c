// Opcodes for constants, the stack and variables.
#include "interpreter.h"

#define PUSH(kind, word, size) \
  NEED(1);                     \
  set_word(--sp, kind, word);  \
  NEXT(size)

// Half of these begin the call of a captured function.
OPCODE(UNDEFINED) {
  if (pc[1] == XS_CODE_GET_CLOSURE_1 && pc[3] == XS_CODE_CALL && likely(sp - 6 >= js_stack)) {
    txSlot *function = (env - pc[2])->value.closure;
    if (likely(function->kind == XS_REFERENCE_KIND) && (pc[4] != XS_CODE_RUN_1 || pc[5])) {
      __builtin_prefetch(function->value.reference + 1);
      __builtin_prefetch(function->value.reference);
      set_word(sp - 1, XS_UNDEFINED_KIND, 0);
      set_value(sp - 2, function);
      open_frame(sp -= 6);
      ticks += 2;
      NEXT(4);
    }
  }
  PUSH(XS_UNDEFINED_KIND, 0, 1);
}

OPCODE(NULL) { PUSH(XS_NULL_KIND, 0, 1); }
OPCODE(FALSE) { PUSH(XS_BOOLEAN_KIND, false, 1); }
OPCODE(TRUE) { PUSH(XS_BOOLEAN_KIND, true, 1); }
OPCODE(INTEGER_1) { PUSH(XS_INTEGER_KIND, (uint32_t)S1(1), 2); }
OPCODE(INTEGER_2) { PUSH(XS_INTEGER_KIND, (uint32_t)S2(1), 3); }
OPCODE(INTEGER_4) { PUSH(XS_INTEGER_KIND, (uint32_t)S4(1), 5); }
OPCODE(NUMBER) { PUSH(XS_NUMBER_KIND, *(uint64_t *)(pc + 1), 9); }

// XS copies a literal each time it is evaluated. Ours points into its script.
OPCODE(STRING_1) { PUSH(XS_STRING_KIND, (uintptr_t)(pc + 2), 2 + pc[1]); }

OPCODE(POP) {
  sp++;
  NEXT(1);
}

OPCODE(DUB) {
  NEED(1);
  sp--;
  set_value(sp, sp + 1);
  NEXT(1);
}

OPCODE(SWAP) {
  NEED(1);
  set_value(sp - 1, sp);
  set_value(sp, sp + 1);
  set_value(sp + 1, sp - 1);
  NEXT(1);
}

static inline void declare(txSlot *slot, txKind kind, txID id) {
  slot->KIND_FLAG_ID = (txU1)kind | XS_DONT_DELETE_FLAG << 8 | (uint64_t)id << 32;
}

OPCODE(NEW_LOCAL) {
  do {
    declare(--scope, XS_UNINITIALIZED_KIND, NAME(1));
    pc += 1 + sizeof(txID);
    ticks++;
  } while (*pc == XS_CODE_NEW_LOCAL);
  NEXT(0);
}

OPCODE(NEW_CLOSURE) {
  txSlot *variable = new_slot();
  variable->kind = XS_UNINITIALIZED_KIND;
  declare(--scope, XS_CLOSURE_KIND, NAME(1));
  scope->value.closure = variable;
  NEXT(1 + sizeof(txID));
}

OPCODE(NEW_TEMPORARY) {
  do {
    set_kind(--scope, XS_UNDEFINED_KIND);
    ticks++;
  } while (*++pc == XS_CODE_NEW_TEMPORARY);
  NEXT(0);
}

OPCODE(UNWIND_1) {
  for (txSlot *end = scope + pc[1]; scope < end; scope++) {
    scope->kind = XS_UNDEFINED_KIND;
  }
  NEXT(2);
}

OPCODE(RESET_LOCAL_1) {
  txSlot *variable = env - pc[1];
  variable->flag = XS_NO_FLAG;
  variable->kind = XS_UNINITIALIZED_KIND;
  NEXT(2);
}

OPCODE(REFRESH_LOCAL_1) { NEXT(2); }

#define LOCAL (env - pc[1])
#define CAPTURED (LOCAL->value.closure)

#define GET(variable)                                    \
  STOCK_UNLESS(variable->kind != XS_UNINITIALIZED_KIND); \
  NEED(1);                                               \
  set_value(sp - 1, variable);                           \
  sp--;                                                  \
  NEXT(2)

OPCODE(GET_LOCAL_1) { GET(LOCAL); }
OPCODE(GET_CLOSURE_1) { GET(CAPTURED); }

// A declaration is nearly always a statement, whose value is dropped.
#define INITIALIZE(variable)  \
  assign(variable, sp);       \
  if (pc[2] == XS_CODE_POP) { \
    sp++;                     \
    NEXT(3);                  \
  }                           \
  NEXT(2)

ALIAS(VAR_LOCAL_1, LET_LOCAL_1);
OPCODE(LET_LOCAL_1) { INITIALIZE(LOCAL); }
ALIAS(VAR_CLOSURE_1, LET_CLOSURE_1);
OPCODE(LET_CLOSURE_1) { INITIALIZE(CAPTURED); }

OPCODE(CONST_LOCAL_1) {
  STOCK_UNLESS(LOCAL->kind == XS_UNINITIALIZED_KIND);
  LOCAL->flag |= XS_DONT_SET_FLAG;
  INITIALIZE(LOCAL);
}

OPCODE(CONST_CLOSURE_1) {
  STOCK_UNLESS(CAPTURED->kind == XS_UNINITIALIZED_KIND);
  LOCAL->flag |= XS_DONT_SET_FLAG;
  CAPTURED->flag |= XS_DONT_SET_FLAG;
  INITIALIZE(CAPTURED);
}

#define SET(variable, pops)                                           \
  STOCK_UNLESS(variable->kind != XS_UNINITIALIZED_KIND &&             \
               !((LOCAL->flag | variable->flag) & XS_DONT_SET_FLAG)); \
  assign(variable, sp);                                               \
  sp += pops;                                                         \
  NEXT(2)

OPCODE(SET_LOCAL_1) { SET(LOCAL, 0); }
OPCODE(PULL_LOCAL_1) { SET(LOCAL, 1); }
OPCODE(SET_CLOSURE_1) { SET(CAPTURED, 0); }
OPCODE(PULL_CLOSURE_1) { SET(CAPTURED, 1); }

static txSlot *global_of(txSlot *frame) {
  txSlot *module = mxFunctionInstanceHome(CALLEE(frame)->value.reference)->value.home.module;
  txSlot *realm = mxModuleInstanceInternal(module)->value.module.realm;
  if (!realm) {
    realm = mxModuleInstanceInternal(mxProgram.value.reference)->value.module.realm;
  }
  return mxRealmGlobal(realm)->value.reference;
}

// Finds the object that holds a free variable. If the next opcode reads it, one search does both.
OPCODE(EVAL_REFERENCE) {
  txU1 next = pc[1 + sizeof(txID)];
  STOCK_UNLESS((next == XS_CODE_GET_VARIABLE || next == XS_CODE_GET_THIS_VARIABLE) &&
               NAME(1) == NAME(2 + sizeof(txID)));
  NEED(1);
  txSlot *outer = env->kind == XS_REFERENCE_KIND ? env->value.reference : NULL;
  Variable variable = find_variable(outer, global_of(frame), NAME(1));
  STOCK_UNLESS(variable.value);
  if (variable.with && next == XS_CODE_GET_THIS_VARIABLE) {
    set_reference(sp, variable.with);
  }
  set_value(--sp, variable.value);
  ticks += 6;
  NEXT(2 + 2 * sizeof(txID));
}
