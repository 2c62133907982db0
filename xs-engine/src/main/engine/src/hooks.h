// Included at the end of xsAll.h: what XS's code should do in line, in place of its own calls.
#ifndef HOOKS_H
#define HOOKS_H

// A step of a built-in that reads, writes or calls costs this much. Its pushes and pops are free.
#undef mxMeterOne
#undef mxMeterSome
#define mxMeterOne() charge(4)
#define mxMeterSome(count) charge(count)

#define words(slot) ((uint64_t *)&(slot)->value)

#undef mxOverflow
#undef mxPop
#undef mxPull
#undef mxPullSlot
#define mxOverflow(count) \
  (unlikely(the->stack + (count) < the->stackBottom) ? fault_here(FAULT_STACK) : (void)0)
#define mxPop() (the->stack++)
#define mxPull(slot) mxPullSlot(&(slot))
#define mxPullSlot(slot) (assign(slot, the->stack), (void)the->stack++)

// Copies a value word by word. A wider load would stall behind the narrow store that made it.
static inline void copy_words(txSlot *to, const txSlot *from) {
  uint64_t first = words(from)[0], second = words(from)[1];
  __asm__("" : "+r"(first), "+r"(second));
  words(to)[0] = first;
  words(to)[1] = second;
}

// Assigns to a variable or property, which keeps its name and flags.
static inline void assign(txSlot *to, const txSlot *from) {
  to->kind = from->kind;
  copy_words(to, from);
}

// XS's own pushes read the top of the stack anew for each field. They too find their value last.
static inline txSlot *push_slot(txMachine *the, txKind kind) {
  mxOverflow(-1);
  txSlot *top = --the->stack;
  top->next = NULL;
  mxInitSlotKind(top, kind);
  return top;
}

#undef mxPush
#undef mxPushSlot
#undef mxPushUndefined
#define mxPush(slot) mxPushSlot(&(slot))
#define mxPushSlot(slot)                                \
  ({                                                    \
    txSlot *pushed = push_slot(the, XS_UNDEFINED_KIND); \
    const txSlot *original = (slot);                    \
    mxInitSlotKind(pushed, original->kind);             \
    copy_words(pushed, original);                       \
  })
#define mxPushUndefined() ((void)push_slot(the, XS_UNDEFINED_KIND))

// XS's collector would mark slots with this flag. Ours keeps its marks apart, which frees the bit.
enum { CHECKED_PASSABLE = XS_MARK_FLAG };
#define XS_MARK_FLAG 0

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
