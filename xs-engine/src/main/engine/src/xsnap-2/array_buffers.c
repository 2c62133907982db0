// Transferring and resizing an ArrayBuffer, whose internal slots are its bytes and its lengths.
#include "built_ins.h"

#define FIXED_LENGTH -1

static txSlot *buffer_of_this(txMachine *the) {
  return internal_slot_of_this(the, XS_ARRAY_BUFFER_KIND, "ArrayBuffer");
}

void array_buffer_detached(txMachine *the) {
  fxBoolean(the, mxResult, !buffer_of_this(the)->value.arrayBuffer.address);
}

static void transfer(txMachine *the, bool stays_resizable) {
  txSlot *old = buffer_of_this(the), *lengths = old->next;
  txInteger length = fxArgToByteLength(the, 0, lengths->value.bufferInfo.length);
  if (!old->value.arrayBuffer.address || old->flag & XS_DONT_SET_FLAG) {
    mxTypeError("%s buffer", old->value.arrayBuffer.address ? "read-only" : "detached");
  }
  txInteger most = stays_resizable ? lengths->value.bufferInfo.maxLength : FIXED_LENGTH;
  if (most != FIXED_LENGTH && length > most) {
    mxRangeError("newLength > maxByteLength");
  }
  void *bytes = fxArrayBuffer(the, mxResult, NULL, length, most);
  c_memcpy(bytes, old->value.arrayBuffer.address, MIN(length, lengths->value.bufferInfo.length));
  old->value.arrayBuffer.address = NULL;
  lengths->value.bufferInfo.length = 0;
}

void fx_ArrayBuffer_prototype_transfer(txMachine *the) { transfer(the, true); }

void array_buffer_transfer_to_fixed_length(txMachine *the) { transfer(the, false); }

// XS reads the old length before it converts the new one, which may change it.
void fx_ArrayBuffer_prototype_resize(txMachine *the) {
  if (buffer_of_this(the)->next->value.bufferInfo.maxLength != FIXED_LENGTH && mxArgc) {
    fxInteger(the, mxArgv(0), fxArgToByteLength(the, 0, 0));
  }
  stock_fx_ArrayBuffer_prototype_resize(the);
}
