// The interpreter. Each common opcode is a function that ends by calling the next one, so that the
// machine's state stays in registers. It handles the common case, and otherwise leaves the state as
// it found it and has XS's own interpreter run that one opcode.
//
// A frame is XS's. From high addresses to low: this, function, new.target, result, the frame slot,
// the count of arguments, the arguments, the environment, local variables, temporaries.
#ifndef INTERPRETER_H
#define INTERPRETER_H

#include "properties.h"

// Why a chain of opcodes returned to its C caller.
typedef enum { FINISHED, TRYING, SUSPENDING } Exit;

// `scope` is the newest local variable, and `ticks` are computrons not yet added to the meter.
#define STATE txU1 *pc, txSlot *sp, txSlot *frame, txSlot *scope, txSlot *env, uint64_t ticks
#define PASS pc, sp, frame, scope, env, ticks

typedef Exit Opcode(STATE);

extern Opcode *const opcodes[256];
Opcode stock, checkpoint;

// Calls the function whose arguments are on top of the stack. Their count is in `env`, for want of
// another register.
Opcode call;
#define CALL(count) return call(pc, sp, frame, scope, (txSlot *)(intptr_t)(count), ticks)

// Takes back the record of the innermost `try`.
void end_try(void);

#define the (&machine)

// adapt-xs.js gathers these into opcodes.inc.
#define OPCODE(name) Exit op_##name(STATE)
#define ALIAS(name, same_as) Opcode op_##same_as

#define NEXT(size)                                             \
  do {                                                         \
    pc += (size);                                              \
    return opcodes[*pc](pc, sp, frame, scope, env, ticks + 1); \
  } while (0)

#define STOCK_UNLESS(condition)   \
  do {                            \
    if (unlikely(!(condition))) { \
      return stock(PASS);         \
    }                             \
  } while (0)

// Goes on to the next opcode by way of the meter and the collector.
#define NEXT_CHECKED(size)                                 \
  do {                                                     \
    if (unlikely(meter.used + ticks > meter.checkpoint)) { \
      pc += (size);                                        \
      return checkpoint(PASS);                             \
    }                                                      \
    NEXT(size);                                            \
  } while (0)

// Must precede any C function that uses the stack, throws or checks the meter.
#define SAVE()                                                                        \
  (the->stack = sp, the->frame = frame, the->scope = scope, the->code = (txByte *)pc, \
   meter.used += ticks, ticks = 0)

#define RESUME()                                                                   \
  opcodes[(txU1)*the->code]((txU1 *)the->code, the->stack, the->frame, the->scope, \
                            mxFrameToEnvironment(the->frame), 1)

#define NEED(count) STOCK_UNLESS(sp - (count) >= js_stack)

// One of XS's constants, which lie at the top of the stack.
#define CONSTANT(name) (&js_stack[STACK_SLOTS - 1 - name##StackIndex])

// Names the place of an iterator that only a loop holds, and whose array iterates plainly.
#define UNSEEN_ITERATOR mxID(_values)

#define THIS(frame) ((frame) + 4)
#define CALLEE(frame) ((frame) + 3)
#define TARGET(frame) ((frame) + 2)
#define RESULT(frame) ((frame) + 1)

#define S1(at) ((txS1)pc[at])
#define S2(at) (*(txS2 *)(pc + (at)))
#define U2(at) (*(txU2 *)(pc + (at)))
#define S4(at) (*(txS4 *)(pc + (at)))
#define NAME(at) (*(txID *)(pc + (at)))

// The following make a slot a temporary: one with no name or flags. They write whole words.

static inline void set_kind(txSlot *slot, txKind kind) { slot->KIND_FLAG_ID = (txU1)kind; }

static inline void set_word(txSlot *slot, txKind kind, uint64_t word) {
  set_kind(slot, kind);
  words(slot)[0] = word;
}

static inline void set_integer(txSlot *slot, txInteger integer) {
  set_word(slot, XS_INTEGER_KIND, (uint32_t)integer);
}

static inline void set_number(txSlot *slot, double number) {
  set_kind(slot, XS_NUMBER_KIND);
  slot->value.number = number;
}

static inline void set_unsigned(txSlot *slot, uint32_t number) {
  if (number <= INT32_MAX) {
    set_integer(slot, number);
  } else {
    set_number(slot, number);
  }
}

static inline void set_reference(txSlot *slot, txSlot *instance) {
  set_word(slot, XS_REFERENCE_KIND, (uintptr_t)instance);
}

static inline void set_value(txSlot *slot, const txSlot *value) {
  set_kind(slot, value->kind);
  copy_words(slot, value);
}

static inline txSlot *new_slot_with(txKind kind, txFlag flag, txID id, const void *first,
                                    const void *second) {
  txSlot *slot = new_slot();
  slot->KIND_FLAG_ID = (txU1)kind | flag << 8 | (uint64_t)id << 32;
  words(slot)[0] = (uintptr_t)first;
  words(slot)[1] = (uintptr_t)second;
  return slot;
}

static inline txSlot *new_instance(txSlot *prototype, txFlag flag) {
  return new_slot_with(XS_INSTANCE_KIND, flag, XS_NO_ID, NULL, prototype);
}

#endif
