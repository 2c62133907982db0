// Opcodes that make objects, and read and write their properties.
#include "interpreter.h"

// The object at which the search for a value's properties begins.
static inline txSlot *holder_of(const txSlot *value) {
  static const txSlot *const prototypes[] = {
      [XS_INTEGER_KIND] = CONSTANT(mxNumberPrototype),
      [XS_NUMBER_KIND] = CONSTANT(mxNumberPrototype),
      [XS_STRING_KIND] = CONSTANT(mxStringPrototype),
      [XS_BIGINT_KIND] = CONSTANT(mxBigIntPrototype),
  };
  if (likely(value->kind == XS_REFERENCE_KIND)) {
    return value->value.reference;
  }
  const txSlot *prototype = (txU1)value->kind < COUNT(prototypes) ? prototypes[value->kind] : NULL;
  return prototype ? prototype->value.reference : NULL;
}

// Lockdown turns common methods into accessors, so that they can be overridden. Each has the getter
// `function () { return value; }`. Returns that variable, or NULL for any other getter.
static inline txSlot *variable_returned_by(txSlot *getter) {
  static const txU1 pattern[] = {
      XS_CODE_BEGIN_STRICT,  0, XS_CODE_RESERVE_1,  1,           XS_CODE_RETRIEVE_1, 1,
      XS_CODE_GET_CLOSURE_1, 1, XS_CODE_SET_RESULT, XS_CODE_END,
  };
  txSlot *body = getter->next;
  if (body->kind != XS_CODE_KIND || memcmp(body->value.code.address, pattern, sizeof pattern)) {
    return NULL;
  }
  txSlot *variable = body->value.code.closures->next->next->value.closure;
  return variable->kind == XS_UNINITIALIZED_KIND ? NULL : variable;
}

// xsnap-1 left the last few opcodes uncharged.
static _Noreturn void overflow(STATE) {
  ticks = XSNAP >= 2 ? ticks : 0;
  SAVE();
  fault_here(FAULT_STACK);
}

// Replaces the receiver on top of the stack with the value of its property, which may be NULL.
static inline __attribute__((always_inline)) Exit read(txSlot *property, STATE) {
  if (property && unlikely(property->kind == XS_ACCESSOR_KIND)) {
    txSlot *getter = property->value.accessor.getter;
    property = getter ? variable_returned_by(getter) : NULL;
    if (getter && !property) {
      if (unlikely(sp - 5 < js_stack)) {
        overflow(PASS);
      }
      set_reference(sp - 1, getter);
      open_frame(sp -= 5);
      CALL(0);
    }
  }
  if (property) {
    set_value(sp, property);
  } else {
    set_kind(sp, XS_UNDEFINED_KIND);
  }
  NEXT(0);
}

static __attribute__((noinline)) Exit get_property(STATE) {
  txSlot *holder = holder_of(sp);
  txID id = NAME(1);
  STOCK_UNLESS(holder);
  if (id == mxID(_length) && (is_string(sp) || is_array(holder))) {
    set_unsigned(sp, is_string(sp) ? measure(sp->value.string).units
                                   : holder->next->value.array.length);
    NEXT(1 + sizeof(txID));
  }
  txSlot *property = find_plainly(&holder, id);
  STOCK_UNLESS(property || !holder);
  pc += 1 + sizeof(txID);
  ticks += 2;
  return read(property, PASS);
}

// Tries an object's first few slots without saving any register. Internal slots have names too.
OPCODE(GET_PROPERTY) {
  if (likely(sp->kind == XS_REFERENCE_KIND && !is_exotic(sp->value.reference))) {
    txSlot *slot = sp->value.reference->next;
    for (int i = 0; i < 4 && slot; i++, slot = slot->next) {
      if (slot->ID == NAME(1) && !(slot->flag & XS_INTERNAL_FLAG) &&
          slot->kind != XS_ACCESSOR_KIND) {
        set_value(sp, slot);
        NEXT(1 + sizeof(txID));
      }
    }
  }
  return get_property(PASS);
}

static inline void set_key(txSlot *slot, txID id, txIndex index) {
  set_word(slot, XS_AT_KIND, (uint64_t)id << 32 | index);
}

static __attribute__((noinline)) Exit name_key(STATE) {
  SAVE();
  set_key(sp, fxNewName(the, sp), 0);
  NEXT(1);
}

// XS would wrap the string in an object first.
static __attribute__((noinline)) Exit get_character(STATE) {
  STOCK_UNLESS(is_string(sp + 1) && sp->kind == XS_INTEGER_KIND &&
               pc[1] == XS_CODE_GET_PROPERTY_AT);
  SAVE();
  Extent extent = measure(sp[1].value.string);
  uint32_t index = sp->value.integer;
  STOCK_UNLESS(index < extent.units && extent.units == extent.bytes);
  sp++;
  set_string(sp, sp->value.string + index, 1);
  NEXT(2);
}

// Turns the value in brackets into a key.
OPCODE(AT) {
  if (XSNAP >= 2 && unlikely(sp[1].kind != XS_REFERENCE_KIND)) {
    return get_character(PASS);
  }
  STOCK_UNLESS(sp[1].kind == XS_REFERENCE_KIND);
  if (sp->kind == XS_INTEGER_KIND && sp->value.integer >= 0) {
    set_key(sp, XS_NO_ID, sp->value.integer);
  } else if (sp->kind == XS_SYMBOL_KIND) {
    set_key(sp, sp->value.symbol, 0);
  } else {
    STOCK_UNLESS(is_string(sp) && (txU1)(*sp->value.string - '0') > 9);
    return name_key(PASS);
  }
  NEXT(1);
}

// An item of a dense array that is no accessor, or NULL.
static inline txSlot *plain_item(txSlot *instance, const txSlot *key) {
  txSlot *array = instance->next;
  if (key->value.at.id || !is_array(instance) || key->value.at.index >= array->value.array.length ||
      item_count(array) != array->value.array.length) {
    return NULL;
  }
  txSlot *item = &array->value.array.address[key->value.at.index];
  return item->kind == XS_ACCESSOR_KIND ? NULL : item;
}

static __attribute__((noinline)) Exit get_named_at(STATE) {
  txSlot *holder = sp[1].value.reference, *property = find_plainly(&holder, sp->value.at.id);
  STOCK_UNLESS((property && property->kind != XS_ACCESSOR_KIND) || !holder);
  sp++;
  pc++;
  return read(property, PASS);
}

OPCODE(GET_PROPERTY_AT) {
  if (sp->value.at.id) {
    return get_named_at(PASS);
  }
  txSlot *item = plain_item(sp[1].value.reference, sp);
  STOCK_UNLESS(item);
  set_value(++sp, item);
  NEXT(1);
}

OPCODE(SET_PROPERTY_AT) {
  txSlot *item = plain_item(sp[2].value.reference, sp + 1);
  STOCK_UNLESS(item && !(item->flag & XS_DONT_SET_FLAG));
  assign(item, sp);
  if (pc[1] == XS_CODE_POP) {
    sp += 3;
    NEXT(2);
  }
  set_value(sp + 2, sp);
  sp += 2;
  NEXT(1);
}

OPCODE(SET_PROPERTY) {
  STOCK_UNLESS(sp[1].kind == XS_REFERENCE_KIND && !is_exotic(sp[1].value.reference));
  txSlot *property = own_property(sp[1].value.reference, NAME(1));
  STOCK_UNLESS(property && property->kind != XS_ACCESSOR_KIND &&
               !(property->flag & XS_DONT_SET_FLAG));
  assign(property, sp);
  set_value(sp + 1, sp);
  sp++;
  NEXT(1 + sizeof(txID));
}

// Defines a property of a literal or class. The opcode after it only holds its flags.
OPCODE(NEW_PROPERTY) {
  txU1 flags = pc[2 + sizeof(txID)];
  STOCK_UNLESS(!flags && sp[1].kind == XS_REFERENCE_KIND);
  txSlot *last = sp[1].value.reference;
  STOCK_UNLESS(!(last->flag & (XS_EXOTIC_FLAG | XS_DONT_PATCH_FLAG)));
  for (int i = 0; last->next; last = last->next, i++) {
    STOCK_UNLESS(last->next->ID != NAME(1) && i < 16);
  }
  assign(last = last->next = new_slot(), sp);
  last->ID = NAME(1);
  sp += 2;
  NEXT(3 + sizeof(txID));
}

OPCODE(OBJECT) {
  NEED(1);
  set_reference(--sp, new_instance(CONSTANT(mxObjectPrototype)->value.reference, XS_NO_FLAG));
  NEXT(1);
}

// XS compiles a literal of n items to `a = []; a.length = n; a.fill();` and then sets each.
// Returns n if that follows the opcode that makes the array, and otherwise 0.
#define LITERAL_PROLOGUE_BYTES 25
static int literal_length(const txU1 *pc) {
  bool matches = pc[1] == XS_CODE_SET_LOCAL_1 && pc[3] == XS_CODE_GET_LOCAL_1 &&
                 pc[5] == XS_CODE_INTEGER_1 && pc[7] == XS_CODE_SET_PROPERTY &&
                 NAME(8) == mxID(_length) && pc[12] == XS_CODE_POP &&
                 pc[13] == XS_CODE_GET_LOCAL_1 && pc[15] == XS_CODE_DUB &&
                 pc[16] == XS_CODE_GET_PROPERTY && NAME(17) == mxID(_fill) &&
                 pc[21] == XS_CODE_CALL && pc[22] == XS_CODE_RUN_1 && pc[24] == XS_CODE_POP;
  return matches && pc[2] == pc[4] && pc[2] == pc[14] && S1(6) > 0 ? S1(6) : 0;
}

OPCODE(ARRAY) {
  NEED(1);
  SAVE();
  int length = literal_length(pc);
  set_reference(--sp, new_array(length));
  if (length) {
    assign(env - pc[2], sp);
    NEXT(LITERAL_PROLOGUE_BYTES);
  }
  NEXT(1);
}

// Gathers rest parameters.
OPCODE(ARGUMENTS) {
  NEED(1);
  SAVE();
  txSlot *first = frame - 2 - pc[1];
  size_t count = first > env ? first - env : 0;
  txSlot *array = new_array(count);
  for (size_t i = 0; i < count; i++) {
    assign(&array->next->value.array.address[i], first - i);
  }
  set_reference(--sp, array);
  NEXT(2);
}

static bool has_usual_iterator(txSlot *array) {
  txSlot *method = find_plainly(&array, mxID(_Symbol_iterator));
  if (method && method->kind == XS_ACCESSOR_KIND && method->value.accessor.getter) {
    method = variable_returned_by(method->value.accessor.getter);
  }
  txSlot *body = method && mxIsReference(method) ? method->value.reference->next : NULL;
  return body && body->kind == XS_CALLBACK_KIND &&
         body->value.callback.address == fx_Array_prototype_values;
}

// Makes an array's iterator without calling for it. See arrays.c for its slots.
OPCODE(FOR_OF) {
  STOCK_UNLESS(sp->kind == XS_REFERENCE_KIND && is_array(sp->value.reference));
  txSlot *array = sp->value.reference;
  bool is_plain = XSNAP >= 2 && iterates_plainly(array);
  STOCK_UNLESS(is_plain || has_usual_iterator(array));

  txFlag fixed = XS_DONT_DELETE_FLAG | XS_DONT_SET_FLAG;
  txSlot *result = new_instance(CONSTANT(mxObjectPrototype)->value.reference, XS_NO_FLAG);
  txSlot *slot = result->next = new_slot_with(XS_UNDEFINED_KIND, fixed, mxID(_value), NULL, NULL);
  slot->next = new_slot_with(XS_BOOLEAN_KIND, fixed, mxID(_done), NULL, NULL);
  slot = new_instance(CONSTANT(mxArrayIteratorPrototype)->value.reference, XS_NO_FLAG);
  set_reference(sp, slot);
  slot = slot->next =
      new_slot_with(XS_REFERENCE_KIND, XS_INTERNAL_FLAG, mxID(_Array), result, NULL);
  slot = slot->next = new_slot_with(XS_REFERENCE_KIND, XS_INTERNAL_FLAG, XS_NO_ID, array, NULL);
  slot = slot->next = new_slot_with(XS_INTEGER_KIND, XS_INTERNAL_FLAG,
                                    is_plain ? UNSEEN_ITERATOR : XS_NO_ID, NULL, NULL);
  slot->next = new_slot_with(XS_INTEGER_KIND, XS_INTERNAL_FLAG, XS_NO_ID, NULL, NULL);
  NEXT(1);
}

ALIAS(TO_INSTANCE, CHECK_INSTANCE);
OPCODE(CHECK_INSTANCE) {
  STOCK_UNLESS(sp->kind == XS_REFERENCE_KIND);
  NEXT(1);
}
