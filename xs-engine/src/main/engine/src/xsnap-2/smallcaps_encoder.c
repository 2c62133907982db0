// Writes the smallcaps of common passables, byte for byte as Endo's marshal does. It gives up at
// errors, symbols and whatever is large, before anything has come of it.
#include "json.h"
#include "pass_style.h"

#define NAMES_MAX 64
#define SLOTS_MAX 256

// The remotables and promises, in the order in which they were met.
static struct {
  txSlot *instances[SLOTS_MAX];
  size_t count;
} slots;

static bool put_passable(txSlot *value, int depth);

static bool put_text(const char *text) {
  return json_put_string(*text >= '!' && *text <= '-' ? "!" : "", text);
}

static bool put_number(txSlot *value) {
  double number = value->value.number;
  if (isfinite(number)) {
    return json_put_value(value);
  }
  return json_put_string("#", isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

static bool put_bigint(const txSlot *value) {
  txSlot digits = *value;
  charge(16);
  fxBigintToString(&machine, &digits, 10);
  return json_put_string(value->value.bigint.sign ? "" : "+", digits.value.string);
}

static bool put_array(txSlot *array, int depth) {
  bool ok = JSON_PUT("[");
  for (size_t i = 0; ok && i < item_count(array); i++) {
    ok = (!i || JSON_PUT(",")) && put_passable(&array->value.array.address[i], depth);
  }
  return ok && JSON_PUT("]");
}

static char *name_of(const txSlot *property) { return fxGetKeyName(&machine, property->ID); }

// Names that are indexes lie apart, and JSON would put them first.
static bool put_record(txSlot *record, int depth) {
  txSlot *sorted[NAMES_MAX];
  size_t count = 0;
  for (txSlot *slot = record->next; slot; slot = slot->next) {
    if (slot->flag & XS_INTERNAL_FLAG ? slot->kind != XS_WEAK_ENTRY_KIND : count == NAMES_MAX) {
      return false;
    } else if (!(slot->flag & XS_INTERNAL_FLAG)) {
      size_t place = count++;
      for (; place && fxUTF8Compare(name_of(sorted[place - 1]), name_of(slot)) > 0; place--) {
        sorted[place] = sorted[place - 1];
      }
      sorted[place] = slot;
    }
  }
  bool ok = JSON_PUT("{");
  for (size_t i = 0; ok && i < count; i++) {
    ok = (!i || JSON_PUT(",")) && put_text(name_of(sorted[i])) && JSON_PUT(":") &&
         put_passable(sorted[i], depth);
  }
  return ok && JSON_PUT("}");
}

static const char *tag_of(txSlot *instance) {
  txSlot *tag = find_plainly(&instance, mxID(_Symbol_toStringTag));
  return tag && is_string(tag) ? tag->value.string : NULL;
}

static bool put_tagged(txSlot *tagged, int depth) {
  txSlot *payload = first_property(tagged);
  return !(payload->flag & XS_DONT_ENUM_FLAG) && JSON_PUT("{\"#tag\":") &&
         put_text(tag_of(tagged)) && JSON_PUT(",\"payload\":") && put_passable(payload, depth) &&
         JSON_PUT("}");
}

// A remotable's first mention also gives its interface.
static bool put_slot(txSlot *instance, Style style) {
  size_t index = 0;
  while (index < slots.count && slots.instances[index] != instance) {
    index++;
  }
  bool is_new = index == slots.count, has_interface = is_new && style == REMOTABLE;
  const char *interface = has_interface ? tag_of(instance) : "";
  if (index == SLOTS_MAX || !interface) {
    return false;
  }
  slots.instances[index] = instance;
  slots.count += is_new;
  char text[] = "$000.", *end = strchr(text, '.'), *start = write_digits(end, index, 10);
  *--start = style == REMOTABLE ? '$' : '&';
  *end = has_interface ? '.' : 0;
  return json_put_string(start, interface);
}

static bool put_object(txSlot *instance, int depth) {
  Style style =
      has_passed(instance) && depth < JSON_DEPTH_MAX ? style_of_passed(instance) : UNUSUAL;
  switch (style) {
  case COPY_ARRAY:
    return put_array(instance->next, depth + 1);
  case COPY_RECORD:
    return put_record(instance, depth + 1);
  case TAGGED:
    return put_tagged(instance, depth + 1);
  case PROMISE:
  case REMOTABLE:
    return put_slot(instance, style);
  default:
    return false;
  }
}

static bool put_passable(txSlot *value, int depth) {
  charge(4);
  switch (value->kind) {
  case XS_UNDEFINED_KIND:
    return JSON_PUT("\"#undefined\"");
  case XS_STRING_KIND:
    return put_text(value->value.string);
  case XS_NUMBER_KIND:
    return put_number(value);
  case XS_BIGINT_KIND:
    return put_bigint(value);
  case XS_REFERENCE_KIND:
    return put_object(value->value.reference, depth);
  default:
    return json_put_value(value);
  }
}

// Takes a value and Endo's passStyleOf. Gives capdata whose slots are still objects, or undefined.
void smallcaps_encode(txMachine *the) {
  txSlot *root = argument(the, 0);
  if (mxIsReference(root)) {
    check_passable(root, argument(the, 1));
  }
  slots.count = 0;
  json_begin();
  if (!JSON_PUT("#") || !put_passable(root, 0)) {
    return;
  }
  txSlot *array = new_array(slots.count), *data = fxNewObject(the);
  for (size_t i = 0; i < slots.count; i++) {
    fxReference(the, &array->next->value.array.address[i], slots.instances[i]);
  }
  mxPullSlot(mxResult);
  txSlot *body = fxNextUndefinedProperty(the, data, fxID(the, "body"), XS_NO_FLAG);
  json_end(body);
  fxNextReferenceProperty(the, body, array, fxID(the, "slots"), XS_NO_FLAG);
}
