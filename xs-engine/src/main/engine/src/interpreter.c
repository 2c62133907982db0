// Starts and resumes chains of opcodes, and does for them what needs a C frame that stays: catching
// exceptions, and suspending generators.
#include "interpreter.h"

#define ENTRY(name, function) Opcode op_##function;
#include "opcodes.inc"
#undef ENTRY

// Opcodes that have no function of their own fall to XS's.
Opcode *const opcodes[256] = {
    [0 ... 255] = stock,
#define ENTRY(name, function) [XS_CODE_##name] = op_##function,
#include "opcodes.inc"
};

static inline Exit resume_unless_finished(void) {
  return !the->frame || the->frame->flag & XS_C_FLAG ? FINISHED : RESUME();
}

Exit stock(STATE) {
  ticks += 6;
  SAVE();
  fxRunStock(the, *pc, 0);
  return resume_unless_finished();
}

Exit checkpoint(STATE) {
  SAVE();
  meter_checkpoint();
  NEXT(0);
}

// An active `try`. All those of one C frame share its jmp_buf.
typedef struct {
  txJump jump;
  jmp_buf *landing;
} Try;

static txJump *spare_tries;

static txJump *begin_try(jmp_buf *landing) {
  txJump *jump = spare_tries ? spare_tries : allocate_zeroed(1, sizeof(Try));
  spare_tries = jump->nextJump;
  jump->nextJump = the->firstJump;
  jump->flag = true;
  ((Try *)jump)->landing = landing;
  return the->firstJump = jump;
}

void forget_tries(void) { spare_tries = NULL; }

void end_try(void) {
  txJump *jump = the->firstJump;
  the->firstJump = jump->nextJump;
  jump->nextJump = spare_tries;
  spare_tries = jump;
}

static void enter_try(jmp_buf *landing) {
  txU1 *pc = (txU1 *)the->code;
  int width = *pc == XS_CODE_CATCH_1 ? 1 : *pc == XS_CODE_CATCH_2 ? 2 : 4;
  txJump *jump = begin_try(landing);
  jump->stack = the->stack;
  jump->scope = the->scope;
  jump->frame = the->frame;
  jump->environment = mxFrameToEnvironment(the->frame)->value.reference;
  the->code += 1 + width;
  jump->code = the->code + (width == 1 ? S1(1) : width == 2 ? S2(1) : S4(1));
  meter.used += 4;
}

static void enter_catch(void) {
  txJump *jump = the->firstJump;
  the->stack = jump->stack;
  the->scope = jump->scope;
  the->frame = jump->frame;
  the->code = jump->code;
  if (jump->environment) {
    mxFrameToEnvironment(the->frame)->value.reference = jump->environment;
  }
  end_try();
}

static txByte *code_of(txSlot *frame) {
  return CALLEE(frame)->value.reference->next->value.code.address;
}

// A suspended frame is kept as in XS: its slots, and below them, as offsets, where it stands, then
// each active `try`, then their count, and last its function.
static void suspend(txSlot *generator, txJump *outer) {
  txSlot *frame = the->frame, *end = THIS(frame) + 1, *yielded = the->stack;
  generator->next->next->value.integer = (txU1)*the->code++;
  mxPushInteger(the->code - code_of(frame));
  mxPushInteger(end - the->scope);
  mxPushInteger(end - frame);
  int tries = 0;
  for (txJump *jump; (jump = the->firstJump) != outer; end_try(), tries++) {
    mxPushInteger(jump->code - code_of(frame));
    mxPushInteger(end - jump->scope);
    mxPushInteger(end - jump->frame);
    mxPushInteger(end - jump->stack);
  }
  mxPushInteger(tries);
  mxPushSlot(CALLEE(frame));

  txSlot *saved = generator->next;
  size_t count = end - the->stack, size = count * sizeof(txSlot);
  if (count > item_count(saved) && !fxRenewChunk(the, saved->value.stack.address, size)) {
    saved->value.stack.address = fxNewChunk(the, size);
  }
  saved->value.stack.length = count;
  c_memcpy(saved->value.stack.address, the->stack, size);

  set_value(THIS(frame), yielded);
  the->stack = THIS(frame);
  the->scope = frame->value.frame.scope;
  the->code = frame->value.frame.code;
  the->frame = frame->next;
}

static void restore(txSlot *generator, jmp_buf *landing) {
  txSlot *saved = generator->next, *end = the->stack, *sp = end - saved->value.stack.length;
  if (sp < js_stack) {
    fault_here(FAULT_STACK);
  }
  c_memcpy(sp, saved->value.stack.address, (end - sp) * sizeof(txSlot));
  txByte *code = (sp++)->value.reference->next->value.code.address;
  for (int tries = (sp++)->value.integer; tries; tries--) {
    txJump *jump = begin_try(landing);
    jump->stack = end - (sp++)->value.integer;
    jump->frame = end - (sp++)->value.integer;
    jump->scope = end - (sp++)->value.integer;
    jump->code = code + (sp++)->value.integer;
    jump->environment = NULL;
  }
  txSlot *frame = end - (sp++)->value.integer;
  frame->next = the->frame;
  frame->flag &= XS_STRICT_FLAG;
  frame->value.frame.code = the->code;
  frame->value.frame.scope = the->scope;
  the->frame = frame;
  the->scope = end - (sp++)->value.integer;
  the->code = code + (sp++)->value.integer;
  assign(the->stack = sp, &the->scratch);
}

static Exit resume_checked(void) {
  if (meter.used > meter.checkpoint) {
    meter_checkpoint();
  }
  return RESUME();
}

// Runs a generator, or else goes on from the first `try` of a chain that has begun.
static __attribute__((noinline)) void run_catching(txSlot *generator) {
  txJump *const outer = the->firstJump;
  jmp_buf landing;
  Exit exit;
  if (setjmp(landing)) {
    enter_catch();
    exit = resume_checked();
  } else if (generator) {
    restore(generator, &landing);
    exit = resume_checked();
  } else {
    exit = TRYING;
  }
  for (; exit == TRYING; exit = RESUME()) {
    enter_try(&landing);
  }
  if (exit == SUSPENDING) {
    suspend(generator, outer);
  }
}

#undef the

void fxRunID(txMachine *the, txSlot *generator, txInteger count) {
  if (generator || call((txU1 *)the->code, the->stack, the->frame, the->scope,
                        (txSlot *)(intptr_t)count, 0) == TRYING) {
    run_catching(generator);
  }
}

void fxJump(txMachine *the) {
  charge(32);
  txJump *jump = the->firstJump;
  longjmp(jump->flag ? *((Try *)jump)->landing : jump->buffer, 1);
}

// Moves a script's bytecode into the heap, where its functions and string literals can share it.
void fxRunScript(txMachine *the, txScript *script, txSlot *receiver, txSlot *target, txSlot *scope,
                 txSlot *home, txSlot *module) {
  if (!script) {
    mxSyntaxError("invalid script");
  }
  txByte *name = script->symbolsBuffer + sizeof(txID);
  txID count = *(txID *)script->symbolsBuffer, *ids = allocate_zeroed(count, sizeof *ids);
  for (txID i = 1; i < count; i++, name += strlen((char *)name) + 1) {
    ids[i] = fxNewNameC(the, (char *)name);
  }
  txByte *code =
      XSNAP >= 2 ? lines_new_script(script->codeSize) : fxNewChunk(the, script->codeSize);
  c_memcpy(code, script->codeBuffer, script->codeSize);
  fxRemapIDs(the, code, script->codeSize, ids);
  release(ids);
  fxDeleteScript(script);

  mxPushSlot(receiver ? receiver : &mxUndefined);
  mxPush(mxFunctionPrototype);
  txSlot *function = fxNewFunctionInstance(the, XS_NO_ID);
  mxFunctionInstanceCode(function)->value.code.address = code;
  mxFunctionInstanceCode(function)->value.code.closures = scope;
  mxFunctionInstanceHome(function)->value.home.object = home;
  mxFunctionInstanceHome(function)->value.home.module = module;
  mxCall();
  assign(the->stack + 3, target ? target : &mxUndefined);
  mxRunCount(0);
}
