// XS's iterators return one object again and again, so an earlier result changes with each next().
// Here each result is new, unless the caller is a loop that reads it and lets it go.
#include "properties.h"

static bool is_branch_if(txU1 opcode) {
  return opcode >= XS_CODE_BRANCH_IF_1 && opcode <= XS_CODE_BRANCH_IF_4;
}

// Only for-of, spread and destructuring compile to these opcodes after a call. `yield*`, which
// hands the result on, branches the other way.
static bool caller_only_reads(txSlot *frame) {
  const txU1 *pc = (txU1 *)frame->value.frame.code;
  if (!frame->next || frame->next->flag & XS_C_FLAG || !pc) {
    return false;
  }
  bool is_checked = *pc == XS_CODE_CHECK_INSTANCE;
  pc += is_checked;
  return *pc != XS_CODE_DUB ? is_checked
                            : pc[1] == XS_CODE_GET_PROPERTY && is_branch_if(pc[2 + sizeof(txID)]);
}

// Puts a result in the place of its value on the stack. XS's own would be read-only.
void fxNewGeneratorResult(txMachine *the, txBoolean is_done) {
  txSlot *value = the->stack;
  mxPush(mxObjectPrototype);
  txSlot *last = fxNextSlotProperty(the, fxNewObjectInstance(the), value, mxID(_value), XS_NO_FLAG);
  fxNextBooleanProperty(the, last, is_done, mxID(_done), XS_NO_FLAG);
  mxPullSlot(value);
}

void unshare_iterator_result(txMachine *the) {
  if (caller_only_reads(the->frame)) {
    return;
  }
  txSlot *value = first_property(mxResult->value.reference);
  mxPushSlot(value);
  fxNewGeneratorResult(the, value->next->value.boolean);
  mxPullSlot(mxResult);
}

void fx_MapIterator_prototype_next(txMachine *the) {
  stock_fx_MapIterator_prototype_next(the);
  unshare_iterator_result(the);
}

void fx_SetIterator_prototype_next(txMachine *the) {
  stock_fx_SetIterator_prototype_next(the);
  unshare_iterator_result(the);
}

void fx_String_prototype_iterator_next(txMachine *the) {
  stock_fx_String_prototype_iterator_next(the);
  unshare_iterator_result(the);
}

void fx_RegExp_prototype_matchAll_next(txMachine *the) {
  stock_fx_RegExp_prototype_matchAll_next(the);
  unshare_iterator_result(the);
}
