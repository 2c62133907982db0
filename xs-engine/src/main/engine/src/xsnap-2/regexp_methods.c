// A regular expression's source and flags, as JavaScript reads them.
#include "built_ins.h"
#include "pattern.h"
#include "properties.h"

static void get_flags_equal(txMachine *the, txInteger mask, txInteger wanted) {
  if (!mxIsReference(mxThis) || mxThis->value.reference != mxRegExpPrototype.value.reference) {
    txInteger flags = internal_slot_of_this(the, XS_REGEXP_KIND, "RegExp")->value.regexp.code[0];
    fxBoolean(the, mxResult, (flags & mask) == wanted);
  }
}

void regexp_unicode_sets(txMachine *the) { get_flags_equal(the, REGEXP_V, REGEXP_V); }

void fx_RegExp_prototype_get_unicode(txMachine *the) {
  get_flags_equal(the, XS_REGEXP_U | REGEXP_V, XS_REGEXP_U);
}

void fx_RegExp_prototype_get_flags(txMachine *the) {
  if (!mxIsReference(mxThis)) {
    mxTypeError("this is no object");
  }
  const txID getters[] = {mxID(_hasIndices),        mxID(_global), mxID(_ignoreCase),
                          mxID(_multiline),         mxID(_dotAll), mxID(_unicode),
                          fxID(the, "unicodeSets"), mxID(_sticky)};
  char flags[COUNT(getters)];
  size_t count = 0;
  for (size_t i = 0; i < COUNT(getters); i++) {
    if (fxToBoolean(the, push_property(the, mxThis, getters[i]))) {
      flags[count++] = "dgimsuvy"[i];
    }
  }
  set_string(mxResult, flags, count);
}

// After lockdown, no getter of a plain regular expression can be other than the built-in one.
static bool has_frozen_getters(txMachine *the, txSlot *instance) {
  txSlot *prototype = mxRegExpPrototype.value.reference;
  return instance->value.instance.prototype == prototype && prototype->flag & XS_DONT_PATCH_FLAG &&
         !first_property(instance)->next;
}

txInteger regexp_flags_of_this(txMachine *the) {
  txSlot *regexp = internal_slot(mxThis, XS_REGEXP_KIND);
  if (regexp && has_frozen_getters(the, mxThis->value.reference)) {
    return regexp->value.regexp.code[0];
  }
  char *flags = fxToString(the, push_property(the, mxThis, mxID(_flags)));
  mxPop();
  return (c_strchr(flags, 'g') ? XS_REGEXP_G : 0) |
         (c_strchr(flags, 'u') || c_strchr(flags, 'v') ? XS_REGEXP_U : 0);
}

static const char *line_end_escape(txInteger unit) {
  return unit == '\n'     ? "n"
         : unit == '\r'   ? "r"
         : unit == 0x2028 ? "u2028"
         : unit == 0x2029 ? "u2029"
                          : NULL;
}

// XS's own escapes a slash that is escaped already, which changes what a copy matches.
void fx_RegExp_prototype_get_source(txMachine *the) {
  txSlot *regexp = internal_slot(mxThis, XS_REGEXP_KIND);
  if (!regexp || !*regexp->next->value.key.string) {
    return stock_fx_RegExp_prototype_get_source(the);
  }
  VECTOR(char) source = {0};
  bool is_escaped = false, is_in_class = false;
  for (char *at = regexp->next->value.key.string, *end; *at; at = end) {
    txInteger unit;
    end = fxUTF8Decode(at, &unit);
    const char *escape = line_end_escape(unit);
    if (!is_escaped && (escape || (unit == '/' && !is_in_class))) {
      APPEND(source, '\\');
    }
    for (const char *byte = escape ? escape : at; escape ? *byte : byte < end; byte++) {
      APPEND(source, *byte);
    }
    is_in_class = !is_escaped && (unit == '[' || unit == ']') ? unit == '[' : is_in_class;
    is_escaped = !is_escaped && unit == '\\';
  }
  set_string(mxResult, source.items, source.count);
}
