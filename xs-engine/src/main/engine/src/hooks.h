// Included at the end of xsAll.h: what XS's code should do in line, in place of its own calls.
#ifndef HOOKS_H
#define HOOKS_H

// A step of a built-in that reads, writes or calls costs this much. Its pushes and pops are free.
#undef mxMeterOne
#undef mxMeterSome
#define mxMeterOne() charge(4)
#define mxMeterSome(count) charge(count)

#undef mxOverflow
#undef mxPop
#undef mxPull
#undef mxPullSlot
#define mxOverflow(count) \
  (unlikely(the->stack + (count) < the->stackBottom) ? fault_here(FAULT_STACK) : (void)0)
#define mxPop() (the->stack++)
#define mxPull(slot) mxPullSlot(&(slot))
#define mxPullSlot(slot) ((slot)->value = the->stack->value, (slot)->kind = (the->stack++)->kind)

// Recursion in C also pushes on XS's stack, which is counted and overflows first.
#undef mxCheckCStack
#define mxCheckCStack() ((void)0)

// The run of free slots that is being handed out.
extern struct FreeSlots { txSlot *next, *end; } free_slots;
void find_free_slots(void);

#define SLOT_COMPUTRONS 3

static inline txSlot *new_slot(void) {
  if (unlikely(free_slots.next == free_slots.end)) {
    find_free_slots();
  }
  txSlot *slot = free_slots.next++;
  meter.used += SLOT_COMPUTRONS;
  unpoison(slot, sizeof *slot);
  *slot = (txSlot){0};
  return slot;
}
#define fxNewSlot(the) new_slot()

// Writes the four slots of a frame that lie below its function.
static inline void open_frame(txSlot *lowest) {
  mxInitSlotKind(lowest + 3, XS_UNDEFINED_KIND);
  mxInitSlotKind(lowest + 2, XS_UNDEFINED_KIND);
  mxInitSlotKind(lowest + 1, XS_UNINITIALIZED_KIND);
  mxInitSlotKind(lowest, XS_UNINITIALIZED_KIND);
}
#undef mxCall
#define mxCall() (mxOverflow(-4), open_frame(the->stack -= 4))

// Past the end of a buffer, an element reads as zero and what is written to it is lost.
static inline void *element_at(txSlot *buffer, txInteger offset) {
  static uint64_t nowhere;
  if (unlikely((uint32_t)offset >= (uint32_t)buffer->next->value.bufferInfo.length)) {
    nowhere = 0;
    return &nowhere;
  }
  return buffer->value.arrayBuffer.address + offset;
}

void fxRemapIDs(txMachine *the, txByte *code, txSize size, txID *ids);

// Functions that were private to XS, and that we replace or call.
void fxRunStock(txMachine *the, txU1 opcode, txInteger count);
void fx_hardenFreezeAndTraverse(txMachine *the, txSlot *reference, txSlot *freeze, txSlot *queue,
                                txFlag flag);
void fxIndexArray(txMachine *the, txSlot *array);
txInteger fxCharCaseCanonicalize(txInteger character, txBoolean is_unicode);
txBoolean fxDeleteWeakEntry(txMachine *the, txSlot *map, txSlot *key);
txSlot *fxGetWeakEntry(txMachine *the, txSlot *map, txSlot *key);
void fxSetWeakEntry(txMachine *the, txSlot *map, txSlot *key, txSlot *value);

// Must follow any change that may move or remove a property or variable that has been looked up.
void forget_lookups(void);

#endif
