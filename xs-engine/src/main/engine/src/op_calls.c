// Opcodes that make functions, call them and return.
#include "interpreter.h"

#define SCRIPT_CALL_COMPUTRONS 4
#define NATIVE_CALL_COMPUTRONS 12

static inline __attribute__((always_inline)) Exit leave(txSlot *result, txSlot *frame,
                                                        uint64_t ticks) {
  txSlot *sp = THIS(frame), *scope = frame->value.frame.scope;
  txU1 *pc = (txU1 *)frame->value.frame.code;
  set_value(sp, result);
  frame = frame->next;
  if (!frame || frame->flag & XS_C_FLAG) {
    SAVE();
    return FINISHED;
  }
  txSlot *env = mxFrameToEnvironment(frame);
  NEXT_CHECKED(0);
}

static __attribute__((noinline)) Exit call_native(txCallback native, txSlot *sp, txSlot *frame,
                                                  uint64_t ticks) {
  set_word(--sp, XS_VAR_KIND, 0);
  frame->flag = XS_C_FLAG;
  the->stack = the->scope = sp;
  the->frame = frame;
  the->code = NULL;
  if (unlikely((meter.used += ticks + NATIVE_CALL_COMPUTRONS) > meter.checkpoint)) {
    meter_checkpoint();
  }
  native(the);
  // Many built-ins write only half of an integer's word, and reading all of it would stall.
  if (RESULT(frame)->kind == XS_INTEGER_KIND || RESULT(frame)->kind == XS_BOOLEAN_KIND) {
    words(RESULT(frame))[0] = (uint32_t)RESULT(frame)->value.integer;
  }
  return leave(RESULT(frame), frame, 0);
}

// A proxy, a native class, or a mistake.
static __attribute__((noinline)) Exit call_stock(STATE) {
  SAVE();
  charge(NATIVE_CALL_COMPUTRONS);
  fxRunStock(the, XS_NO_CODE, (intptr_t)env);
  return !the->frame || the->frame->flag & XS_C_FLAG ? FINISHED : RESUME();
}

// Locals must be cleared, since the collector may see them before they are declared. Clearing too
// many does no harm, and spares the CPU a loop whose end it cannot predict.
#define RESERVE_BATCH 8

static inline txSlot *reserve(txSlot *sp, size_t count) {
  txSlot *end = sp - count;
  do {
#pragma GCC unroll 8
    for (int i = 0; i < RESERVE_BATCH; i++) {
      set_kind(--sp, XS_UNDEFINED_KIND);
    }
  } while (sp > end);
  return end;
}

Exit call(STATE) {
  intptr_t count = (intptr_t)env;
  txSlot *callee_frame = sp + count + 1, *function = CALLEE(callee_frame);
  if (unlikely(function->kind != XS_REFERENCE_KIND || sp <= js_stack)) {
    return call_stock(PASS);
  }
  function = function->value.reference;
  txSlot *body = function->next;
  txFlag needed =
      THIS(callee_frame)->kind == XS_UNINITIALIZED_KIND ? XS_CAN_CONSTRUCT_FLAG : XS_CAN_CALL_FLAG;
  if (unlikely(!(function->flag & needed)) ||
      (body->kind != XS_CODE_KIND &&
       unlikely(body->kind != XS_CALLBACK_KIND || body->flag != XS_INTERNAL_FLAG))) {
    return call_stock(PASS);
  }
  set_integer(callee_frame - 1, count);
  set_word(callee_frame, XS_FRAME_KIND, (uintptr_t)pc);
  callee_frame->value.frame.scope = scope;
  callee_frame->next = frame;
  frame = callee_frame;
  if (body->kind == XS_CALLBACK_KIND) {
    return call_native(body->value.callback.address, sp, frame, ticks);
  }

  txSlot *outer = body->value.code.closures;
  __builtin_prefetch(outer);
  __builtin_prefetch(outer + 2);
  __builtin_prefetch(body->value.code.address + 64);
  env = scope = --sp;
  set_word(env, outer ? XS_REFERENCE_KIND : XS_NULL_KIND, (uintptr_t)outer);
  pc = (txU1 *)body->value.code.address;
  ticks += SCRIPT_CALL_COMPUTRONS;
  if (likely(*pc == XS_CODE_BEGIN_STRICT && TARGET(frame)->kind == XS_UNDEFINED_KIND)) {
    frame->flag = XS_STRICT_FLAG;
    pc += 2;
    if (likely(*pc == XS_CODE_RESERVE_1 && sp - pc[1] - RESERVE_BATCH >= js_stack)) {
      sp = reserve(sp, pc[1]);
      ticks += pc[1] / 2;
      pc += 2;
    }
  }
  NEXT_CHECKED(0);
}

OPCODE(RESERVE_1) {
  NEED(pc[1] + RESERVE_BATCH);
  sp = reserve(sp, pc[1]);
  ticks += pc[1] / 2;
  NEXT(2);
}

OPCODE(CALL) {
  NEED(4);
  open_frame(sp -= 4);
  if (pc[1] == XS_CODE_RUN_1 && !pc[2]) {
    pc += 3;
    CALL(0);
  }
  NEXT(1);
}

OPCODE(NEW) {
  NEED(5);
  open_frame(sp -= 5);
  set_value(sp + 3, sp + 5);
  set_value(sp + 4, sp + 5);
  set_kind(sp + 5, XS_UNINITIALIZED_KIND);
  NEXT(1);
}

OPCODE(RUN_1) {
  pc += 2;
  CALL(S1(-1));
}

OPCODE(RUN) {
  txInteger count = (sp++)->value.integer;
  pc++;
  CALL(count);
}

// A tail call takes its caller's frame, and with it a line of any error's places. So it does that
// only once the stack is deep enough to suggest a loop.
#define TAIL_CALL_DEPTH_MIN (XSNAP >= 2 ? 4096 : 0)

OPCODE(RUN_TAIL_1) {
  int count = S1(1);
  pc += 2;
  if (sp < js_stack + STACK_SLOTS - TAIL_CALL_DEPTH_MIN &&
      TARGET(frame)->kind == XS_UNDEFINED_KIND) {
    txSlot *from = sp + count + 5, *to = THIS(frame);
    scope = frame->value.frame.scope;
    pc = (txU1 *)frame->value.frame.code;
    frame = frame->next;
    set_value(to, from);
    set_value(to - 1, from - 1);
    open_frame(to -= 5);
    for (from -= 5; from > sp;) {
      set_value(--to, --from);
    }
    sp = to;
  }
  CALL(count);
}

OPCODE(ARGUMENT) {
  NEED(1);
  txSlot *value = frame - 2 - pc[1];
  if (likely(value > env)) {
    set_value(--sp, value);
  } else {
    set_kind(--sp, XS_UNDEFINED_KIND);
  }
  if (pc[2] == XS_CODE_VAR_LOCAL_1 && pc[4] == XS_CODE_POP) {
    assign(env - pc[3], sp++);
    ticks++;
    NEXT(5);
  }
  NEXT(2);
}

OPCODE(THIS) {
  NEED(1);
  set_value(--sp, THIS(frame));
  NEXT(1);
}

OPCODE(SET_RESULT) {
  if ((pc[1] == XS_CODE_END_ARROW || pc[1] == XS_CODE_END) && !TARGET(frame)->kind) {
    return leave(sp, frame, ticks + 1);
  }
  set_value(RESULT(frame), sp++);
  NEXT(1);
}

OPCODE(END) {
  bool constructs = TARGET(frame)->kind && RESULT(frame)->kind != XS_REFERENCE_KIND;
  return leave(constructs ? THIS(frame) : RESULT(frame), frame, ticks);
}

OPCODE(END_ARROW) { return leave(RESULT(frame), frame, ticks); }

// Ends a script, whose caller is C even when the frame above is not.
OPCODE(RETURN) {
  set_value(sp = THIS(frame), RESULT(frame));
  scope = frame->value.frame.scope;
  pc = (txU1 *)frame->value.frame.code;
  frame = frame->next;
  SAVE();
  return FINISHED;
}

ALIAS(CATCH_2, CATCH_1);
ALIAS(CATCH_4, CATCH_1);
OPCODE(CATCH_1) {
  SAVE();
  return TRYING;
}

OPCODE(UNCATCH) {
  end_try();
  NEXT(1);
}

ALIAS(YIELD, AWAIT);
OPCODE(AWAIT) {
  SAVE();
  return SUSPENDING;
}

OPCODE(EXCEPTION) {
  NEED(1);
  set_value(--sp, &mxException);
  set_kind(&mxException, XS_UNDEFINED_KIND);
  NEXT(1);
}

// A `throw` statement is two of these, unlike what passes an error on from a `finally`.
OPCODE(THROW) {
  if (XSNAP >= 2 && pc[1] == XS_CODE_THROW) {
    places_note_throw(sp, (txByte *)pc);
  }
  return stock(PASS);
}

// Follows an `await`, and throws if that was rejected.
ALIAS(BRANCH_STATUS_2, BRANCH_STATUS_1);
ALIAS(BRANCH_STATUS_4, BRANCH_STATUS_1);
OPCODE(BRANCH_STATUS_1) {
  if (XSNAP >= 2 && the->status & XS_THROW_STATUS) {
    places_note_throw(sp, (txByte *)pc);
  }
  return stock(PASS);
}

OPCODE(THROW_STATUS) {
  if (unlikely(the->status & XS_THROW_STATUS)) {
    return op_THROW(PASS);
  }
  NEXT(1);
}

// Its code comes next.
OPCODE(FUNCTION) {
  NEED(1);
  txSlot *key = NAME(1) ? the->keyArray[NAME(1)] : CONSTANT(mxEmptyString);
  STOCK_UNLESS(!NAME(1) || key->flag & XS_DONT_ENUM_FLAG);
  txSlot *module = mxFunctionInstanceHome(CALLEE(frame)->value.reference)->value.home.module;
  txSlot *slot = new_instance(CONSTANT(mxFunctionPrototype)->value.reference, XS_CAN_CALL_FLAG);
  set_reference(--sp, slot);
  txFlag fixed = XS_DONT_ENUM_FLAG | XS_DONT_SET_FLAG;
  slot = slot->next = new_slot_with(XS_CODE_KIND, XS_INTERNAL_FLAG, NAME(1), NULL, NULL);
  slot = slot->next = new_slot_with(XS_HOME_KIND, XS_INTERNAL_FLAG, XS_NO_ID, NULL, module);
  slot = slot->next = new_slot_with(XS_INTEGER_KIND, fixed, mxID(_length), NULL, NULL);
  slot->next = new_slot_with(XS_STRING_KIND, fixed, mxID(_name), key->value.string, NULL);
  NEXT(1 + sizeof(txID));
}

// XS copies a function's bytecode each time it makes a closure. Ours points into its script.
ALIAS(CODE_2, CODE_1);
ALIAS(CODE_4, CODE_1);
OPCODE(CODE_1) {
  int width = *pc == XS_CODE_CODE_1 ? 1 : *pc == XS_CODE_CODE_2 ? 2 : 4;
  txS4 size = width == 1 ? S1(1) : width == 2 ? S2(1) : S4(1);
  pc += 1 + width;
  txSlot *code = mxFunctionInstanceCode(sp->value.reference), *length = code->next->next;
  code->value.code.address = (txByte *)pc;
  length->value.integer = pc[1];
  NEXT(size);
}

ALIAS(FUNCTION_ENVIRONMENT, ENVIRONMENT);
OPCODE(ENVIRONMENT) {
  NEED(1);
  bool chains = *pc == XS_CODE_FUNCTION_ENVIRONMENT && env->kind == XS_REFERENCE_KIND;
  txSlot *captured = new_instance(chains ? env->value.reference : NULL, XS_EXOTIC_FLAG);
  captured->next =
      new_slot_with(XS_UNDEFINED_KIND, XS_INTERNAL_FLAG, XS_ENVIRONMENT_BEHAVIOR, NULL, NULL);
  mxFunctionInstanceCode(sp->value.reference)->value.code.closures = captured;
  set_reference(--sp, captured);
  NEXT(1);
}

// Takes a whole series of stores at once, since XS would walk the list for each.
ALIAS(STORE_2, STORE_1);
ALIAS(STORE_ARROW, STORE_1);
OPCODE(STORE_1) {
  txSlot *last = sp->value.reference;
  for (; last->next; last = last->next) {
    ticks++;
  }
  while (*pc == XS_CODE_STORE_1 || *pc == XS_CODE_STORE_2) {
    bool is_wide = *pc == XS_CODE_STORE_2;
    txSlot *variable = env - (is_wide ? U2(1) : pc[1]);
    last = last->next = new_slot();
    last->KIND_FLAG_ID = variable->KIND_FLAG_ID;
    copy_words(last, variable);
    pc += 2 + is_wide;
  }
  if (*pc == XS_CODE_STORE_ARROW) {
    mxFunctionInstanceHome(sp[1].value.reference)->value.home.object =
        mxFunctionInstanceHome(CALLEE(frame)->value.reference)->value.home.object;
    assign(last = last->next = new_slot(), TARGET(frame));
    last->ID = mxID(_new_target);
    assign(last = last->next = new_slot(), THIS(frame));
    last->ID = mxID(_this);
    pc++;
  }
  NEXT(0);
}

ALIAS(RETRIEVE_2, RETRIEVE_1);
OPCODE(RETRIEVE_1) {
  bool is_wide = *pc == XS_CODE_RETRIEVE_2;
  size_t count = is_wide ? U2(1) : pc[1];
  txSlot *captured = env->value.reference->next->next;
  ticks += count;
  for (; count; count--, captured = captured->next) {
    (--scope)->KIND_FLAG_ID = captured->KIND_FLAG_ID;
    copy_words(scope, captured);
    // The function will want most of its variables, which may as well be fetched side by side.
    __builtin_prefetch(captured->value.closure);
  }
  pc += 2 + is_wide;
  if (*pc == XS_CODE_RETRIEVE_TARGET) {
    set_value(TARGET(frame), captured);
    set_value(THIS(frame), captured->next);
    NEXT(2);
  }
  NEXT(0);
}
