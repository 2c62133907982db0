// Reads the smallcaps of common passables, by parsing the JSON and then changing it in place. It
// gives up at errors, symbols and whatever is malformed. Endo's marshal then starts again, and asks
// for the same slots in the same order.
#include "json.h"
#include "pass_style.h"

#define INDEX_DIGITS_MAX 9

// The arguments of smallcaps_decode().
#define BODY mxArgv(0)
#define SLOTS mxArgv(1)
#define SLOT_TO_VALUE mxArgv(2)
#define STOCK_PASS_STYLE_OF mxArgv(3)

static bool revive(txMachine *the, txSlot *value);

static bool is_special(const char *text) { return *text >= '!' && *text <= '-'; }

static size_t count_digits(const char *text) { return charge_bytes(strspn(text, "0123456789")); }

static bool revive_constant(txMachine *the, txSlot *value, const char *name) {
  if (!strcmp(name, "undefined")) {
    value->kind = XS_UNDEFINED_KIND;
  } else if (!strcmp(name, "NaN")) {
    fxNumber(the, value, C_NAN);
  } else if (!strcmp(name + (*name == '-'), "Infinity")) {
    fxNumber(the, value, *name == '-' ? -C_INFINITY : C_INFINITY);
  } else {
    return false;
  }
  return true;
}

static bool revive_bigint(txMachine *the, txSlot *value, const char *digits) {
  if (!*digits || digits[count_digits(digits)]) {
    return false;
  }
  mxPushSlot(value);
  fxToBigInt(the, the->stack, true);
  mxPullSlot(value);
  return true;
}

static bool revive_slot(txMachine *the, txSlot *value, const char *text, Style style) {
  size_t digits = count_digits(text), index = strtoul(text, NULL, 10);
  const char *rest = text + digits;
  txSlot *array = SLOTS->value.reference->next;
  if (!digits || digits > INDEX_DIGITS_MAX || (*rest && *rest != '.') ||
      index >= item_count(array)) {
    return false;
  }
  mxPushUndefined();
  mxPushSlot(SLOT_TO_VALUE);
  mxCall();
  mxPushSlot(&array->value.array.address[index]);
  mxPushUndefined();
  if (*rest) {
    set_string(the->stack, rest + 1, strlen(rest + 1));
  }
  mxRunCount(2);
  mxPullSlot(value);
  return mxIsReference(value) && check_passable(value, STOCK_PASS_STYLE_OF) == style;
}

static bool revive_string(txMachine *the, txSlot *value) {
  const char *text = value->value.string, *rest = text + 1;
  switch (*text) {
  case '!':
    set_string(value, rest, strlen(rest));
    return true;
  case '#':
    return revive_constant(the, value, rest);
  case '+':
  case '-':
    return revive_bigint(the, value, rest);
  case '$':
  case '&':
    return revive_slot(the, value, rest, *text == '$' ? REMOTABLE : PROMISE);
  default:
    return !is_special(text);
  }
}

static bool is_named(txMachine *the, txSlot *property, const char *name) {
  return property && !strcmp(fxGetKeyName(the, property->ID), name);
}

// Turns {"#tag": TAG, "payload": PAYLOAD} into what makeTagged() makes, but for its freezing.
static bool revive_tagged(txMachine *the, txSlot *instance) {
  txSlot *tag = instance->next, *payload = tag->next;
  if (!is_string(tag) || is_special(tag->value.string) || !is_named(the, payload, "payload") ||
      payload->next || !revive(the, payload)) {
    return false;
  }
  txID style = registered_symbol("passStyle");
  instance->next = payload;
  fxNextStringProperty(the, payload, "tagged", style, XS_DONT_ENUM_FLAG)->next = tag;
  tag->ID = mxID(_Symbol_toStringTag);
  tag->flag = XS_DONT_ENUM_FLAG;
  tag->next = NULL;
  return true;
}

static bool revive_object(txMachine *the, txSlot *instance) {
  bool ok = true;
  if (is_array(instance)) {
    for (size_t i = 0; ok && i < item_count(instance->next); i++) {
      ok = revive(the, &instance->next->value.array.address[i]);
    }
  } else if (is_named(the, instance->next, "#tag")) {
    return revive_tagged(the, instance);
  } else {
    for (txSlot *slot = instance->next; ok && slot; slot = slot->next) {
      ok = !is_special(fxGetKeyName(the, slot->ID)) && revive(the, slot);
    }
  }
  return ok;
}

static bool revive(txMachine *the, txSlot *value) {
  charge(4);
  if (is_string(value)) {
    return revive_string(the, value);
  }
  return !mxIsReference(value) || revive_object(the, value->value.reference);
}

// Takes a body, its slots, liveslots' function from a slot to its value, and Endo's passStyleOf.
// Gives a value that is yet to be hardened, or else the slots.
void smallcaps_decode(txMachine *the) {
  bool ok = mxArgc == 4 && is_string(BODY) && *BODY->value.string == '#' && mxIsReference(SLOTS) &&
            is_plain_array(SLOTS->value.reference) &&
            json_parse(BODY->value.string + 1, mxResult) && revive(the, mxResult);
  if (!ok) {
    assign(mxResult, argument(the, 1));
  }
}
