// passStyleOf for plain data and promises. An object that has passed is frozen, so it
// keeps a flag, and its shape then tells its style. Every error comes from Endo's own function.
#include "pass_style.h"

#include "json.h"

#define FROZEN (XS_DONT_DELETE_FLAG | XS_DONT_SET_FLAG)

static const char *const style_names[] = {
    [UNUSUAL] = "",      [COPY_ARRAY] = "copyArray", [COPY_RECORD] = "copyRecord",
    [TAGGED] = "tagged", [PROMISE] = "promise",      [REMOTABLE] = "remotable",
};

// makeTagged() puts the payload first, and no record has a name that is not enumerable.
static bool looks_tagged(txSlot *instance) {
  txSlot *payload = first_property(instance);
  return payload && payload->next && payload->next->flag & XS_DONT_ENUM_FLAG;
}

Style style_of_passed(txSlot *instance) {
  if (is_exotic(instance)) {
    return is_array(instance) ? COPY_ARRAY : UNUSUAL;
  } else if (instance->value.instance.prototype == ROOT(mxObjectPrototype)) {
    return looks_tagged(instance) ? TAGGED : COPY_RECORD;
  }
  return instance->next && instance->next->kind == XS_PROMISE_KIND ? PROMISE : REMOTABLE;
}

// A function that has yet to pass might be a method, which would make its holder something else.
static bool is_plain_member(const txSlot *member) {
  if ((member->flag & (FROZEN | XS_DONT_ENUM_FLAG)) != FROZEN) {
    return false;
  } else if (mxIsReference(member)) {
    return !(member->value.reference->flag & XS_CAN_CALL_FLAG) ||
           has_passed(member->value.reference);
  }
  return member->kind != XS_ACCESSOR_KIND && member->kind != XS_SYMBOL_KIND;
}

static bool is_frozen_array(txSlot *instance) {
  txSlot *array = instance->next;
  bool holds = is_plain_array(instance) && array->flag & XS_DONT_SET_FLAG;
  for (size_t i = 0; holds && i < item_count(array); i++) {
    holds = is_plain_member(&array->value.array.address[i]);
  }
  return holds;
}

static bool is_frozen_record(txSlot *instance) {
  bool holds =
      !is_exotic(instance) && instance->value.instance.prototype == ROOT(mxObjectPrototype);
  for (txSlot *slot = instance->next; holds && slot; slot = slot->next) {
    holds = slot->flag & XS_INTERNAL_FLAG ? slot->kind == XS_WEAK_ENTRY_KIND
                                          : is_plain_member(slot) && slot->ID != mxID(_then) &&
                                                fxIsKeyName(&machine, slot->ID);
  }
  return holds;
}

static bool is_hidden_text(const txSlot *property, txID id) {
  return property && property->ID == id && is_string(property) &&
         (property->flag & (FROZEN | XS_DONT_ENUM_FLAG)) == (FROZEN | XS_DONT_ENUM_FLAG);
}

static bool is_frozen_tagged(txSlot *instance) {
  if (style_of_passed(instance) != TAGGED || instance->next->flag & XS_INTERNAL_FLAG) {
    return false;
  }
  txSlot *payload = instance->next, *style = payload->next, *tag = style->next;
  return is_plain_member(payload) && payload->ID == fxID(&machine, "payload") &&
         is_hidden_text(style, registered_symbol("passStyle")) &&
         !strcmp(style->value.string, style_names[TAGGED]) &&
         is_hidden_text(tag, mxID(_Symbol_toStringTag)) && !tag->next;
}

// Its properties with indexes would lie in an internal slot.
static bool is_bare_promise(txSlot *instance) {
  bool holds = is_plain_promise(instance);
  for (txSlot *slot = instance->next; holds && slot; slot = slot->next) {
    holds = slot->kind != XS_ARRAY_KIND;
  }
  return holds;
}

static Style ask_stock(txSlot *value, txSlot *stock) {
  txMachine *the = &machine;
  txSlot *instance = value->value.reference;
  char *name = call_with(the, stock, &mxUndefined, value)->value.string;
  mxPop();
  Style style = style_of_passed(instance);
  if (strcmp(name, style_names[style])) {
    return UNUSUAL;
  }
  instance->flag |= CHECKED_PASSABLE;
  return style;
}

// Returns false if it got too deep, as it does in a cycle.
static bool check(txSlot *value, txSlot *stock, int depth) {
  if (!mxIsReference(value) || has_passed(value->value.reference)) {
    return true;
  } else if (depth == JSON_DEPTH_MAX) {
    return false;
  }
  charge(8);
  txSlot *instance = value->value.reference;
  bool holds = true, is_closed = instance->flag & XS_DONT_PATCH_FLAG;
  if (is_closed && is_frozen_array(instance)) {
    for (size_t i = 0; holds && i < item_count(instance->next); i++) {
      holds = check(&instance->next->value.array.address[i], stock, depth + 1);
    }
  } else if (is_closed && (is_frozen_record(instance) || is_frozen_tagged(instance))) {
    for (txSlot *slot = first_property(instance); holds && slot; slot = slot->next) {
      holds = check(slot, stock, depth + 1);
    }
  } else if (!is_closed || !is_bare_promise(instance)) {
    ask_stock(value, stock);
    return true;
  }
  instance->flag |= holds ? CHECKED_PASSABLE : 0;
  return holds;
}

Style check_passable(txSlot *value, txSlot *stock) {
  txSlot *instance = value->value.reference;
  if (!check(value, stock, 0)) {
    return ask_stock(value, stock);
  }
  return has_passed(instance) ? style_of_passed(instance) : UNUSUAL;
}

// Takes any value, and Endo's function. Without that, it only says what is known already.
void pass_style_of(txMachine *the) {
  txSlot *instance = mxIsReference(argument(the, 0)) ? mxArgv(0)->value.reference : NULL;
  Style style = instance && has_passed(instance) ? style_of_passed(instance)
                : instance && mxArgc > 1         ? check_passable(mxArgv(0), mxArgv(1))
                                                 : UNUSUAL;
  fxInteger(the, mxResult, style);
}
