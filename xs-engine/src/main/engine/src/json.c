// JSON.parse and JSON.stringify for plain data, which is what every message is. They run no vat
// code, so at anything else they can give up and let XS's start again.
#include "json.h"

#include "properties.h"

#define NAME_BYTES_MAX 128
#define TEXT_BYTES_MAX (1 << 28)

// Pairs of an escape's letter and the character that it stands for.
static const char escapes[] = "\"\"\\\\b\bf\fn\nr\rt\t//";

static char look_up_escape(char key, int side) {
  for (const char *pair = escapes; *pair; pair += 2) {
    if (pair[side] == key) {
      return pair[!side];
    }
  }
  return 0;
}

// XS writes U+0000 as C0 80.
static inline bool ends_run(txU1 byte) {
  return byte < ' ' || byte == '"' || byte == '\\' || byte == 0xc0;
}

static inline char *skip_spaces(char *at) {
  while (unlikely((txU1)*at <= ' ') && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
    at++;
  }
  return at;
}

// Each of these takes the text from its start, and returns where it ends, or NULL.

static char *parse_string(char *at, txSlot *out) {
  char *end = ++at;
  bool has_escapes = false;
  for (;; end += 2, has_escapes = true) {
    while (!ends_run(*end)) {
      end++;
    }
    if (*end != '\\' || !end[1]) {
      break;
    }
  }
  if (*end != '"') {
    return NULL;
  }
  set_string(out, at, end - at);
  if (has_escapes) {
    char *to = out->value.string, *limit = to + (end - at);
    for (txInteger character; at < end;) {
      if (*at++ != '\\') {
        *to++ = at[-1];
      } else if (*at++ != 'u') {
        if (!(*to++ = look_up_escape(at[-1], 0))) {
          return NULL;
        }
      } else if (fxParseUnicodeEscape(&at, &character, false, '\\')) {
        to = fxCESU8Encode(to, character);
      } else {
        return NULL;
      }
    }
    memset(to, 0, limit - to);
  }
  return end + 1;
}

static char *skip_digits(char *at) {
  char *start = at;
  while (*at >= '0' && *at <= '9') {
    at++;
  }
  return at > start ? at : NULL;
}

static char *parse_number(char *at, txSlot *out) {
  char *digits = at + (*at == '-'), *end = *digits == '0' ? digits + 1 : skip_digits(digits);
  if (end && end - digits < 10 && digits == at && *end != '.' && (*end | ' ') != 'e') {
    txInteger integer = 0;
    for (; at < end; at++) {
      integer = 10 * integer + *at - '0';
    }
    out->kind = XS_INTEGER_KIND;
    words(out)[0] = integer;
    return end;
  }
  end = end && *end == '.' ? skip_digits(end + 1) : end;
  end = end && (*end | ' ') == 'e' ? skip_digits(end + 1 + (end[1] == '+' || end[1] == '-')) : end;
  char copy[64] = "";
  if (!end || end - at >= (long)sizeof copy) {
    return NULL;
  }
  fxNumber(&machine, out, fxStringToNumber(&machine, memcpy(copy, at, end - at), false));
  return end;
}

static char *parse_value(char *at, txSlot *out, int depth);

// Gathers the items as XS does, in the list of properties.
static char *parse_array(char *at, txSlot *out, int depth) {
  txSlot *array = new_array(0), *last = array->next;
  out->kind = XS_REFERENCE_KIND;
  out->value.reference = array;
  if (*skip_spaces(at + 1) == ']') {
    return skip_spaces(at + 1) + 1;
  }
  do {
    at = parse_value(at + 1, last = last->next = new_slot(), depth);
    array->next->value.array.length++;
  } while (at && *at == ',');
  fxCacheArray(&machine, array);
  return at && *at == ']' ? at + 1 : NULL;
}

// Gives up at a name that may be an index, since those are kept apart.
static char *parse_name(char *at, txID *id) {
  char name[NAME_BYTES_MAX];
  size_t size = 0;
  if (*at++ != '"' || (*at >= '0' && *at <= '9')) {
    return NULL;
  }
  while (!ends_run(*at) && size < sizeof name - 1) {
    name[size++] = *at++;
  }
  name[size] = 0;
  if (*at != '"') {
    txSlot escaped;
    at = parse_string(at - size - 1, &escaped);
    bool is_name = at && !fxStringToIndex(NULL, escaped.value.string, &(txIndex){0});
    *id = is_name ? fxNewName(&machine, &escaped) : XS_NO_ID;
    return is_name ? skip_spaces(at) : NULL;
  }
  *id = fxNewNameC(&machine, name);
  return skip_spaces(at + 1);
}

static char *parse_object(char *at, txSlot *out, int depth) {
  txMachine *the = &machine;
  txSlot *object = fxNewObject(the);
  mxPullSlot(out);
  if (*skip_spaces(at + 1) == '}') {
    return skip_spaces(at + 1) + 1;
  }
  do {
    txID id;
    at = parse_name(skip_spaces(at + 1), &id);
    if (!at || *at != ':') {
      return NULL;
    }
    at = parse_value(at + 1, fxOrdinarySetProperty(the, object, id, 0, XS_OWN), depth);
  } while (at && *at == ',');
  return at && *at == '}' ? at + 1 : NULL;
}

static char *parse_word(char *at, const char *word, txKind kind, txSlot *out) {
  out->kind = kind;
  words(out)[0] = *word == 't';
  return strncmp(at, word, strlen(word)) ? NULL : at + strlen(word);
}

static char *parse_value(char *at, txSlot *out, int depth) {
  charge(4);
  switch (*(at = skip_spaces(at))) {
  case '"':
    at = parse_string(at, out);
    break;
  case '[':
  case '{':
    at = depth == JSON_DEPTH_MAX ? NULL
                                 : (*at == '[' ? parse_array : parse_object)(at, out, depth + 1);
    break;
  case 'n':
    at = parse_word(at, "null", XS_NULL_KIND, out);
    break;
  case 't':
  case 'f':
    at = parse_word(at, *at == 't' ? "true" : "false", XS_BOOLEAN_KIND, out);
    break;
  default:
    at = parse_number(at, out);
  }
  return at ? skip_spaces(at) : NULL;
}

bool json_parse(char *text, txSlot *out) {
  charge(measure(text).bytes / 2);
  char *end = parse_value(text, out, 0);
  return end && !*end;
}

void fx_JSON_parse(txMachine *the) {
  if (mxArgc != 1 || !is_string(mxArgv(0)) || !json_parse(mxArgv(0)->value.string, mxResult)) {
    stock_fx_JSON_parse(the);
  }
}

static struct {
  char *bytes;
  size_t size, capacity;
} text;

static inline char *make_room(size_t count) {
  if (unlikely(text.size + count > text.capacity)) {
    text.bytes = resize_lasting(text.bytes, text.capacity = 2 * (text.size + count));
  }
  return text.bytes + text.size;
}

static inline bool put(const char *bytes, size_t count) {
  memcpy(make_room(count), bytes, count);
  text.size += count;
  return text.size < TEXT_BYTES_MAX;
}

// Gives up at a surrogate and at a control character that has no letter, which are rare.
static bool put_rest_of_string(const char *string) {
  size_t size = strlen(string);
  charge(2 + size / 2);
  char *out = make_room(2 * size);
  for (txU1 byte; (byte = *string++); *out++ = byte) {
    if (unlikely(ends_run(byte))) {
      *out++ = '\\';
      byte = look_up_escape(byte, 1);
    }
    if (unlikely(!byte || (byte == 0xed && (txU1)*string >= 0xa0))) {
      return false;
    }
  }
  text.size = out - text.bytes;
  return put("\"", 1);
}

static inline bool put_string(const char *string) {
  put("\"", 1);
  return put_rest_of_string(string);
}

static bool put_value(txSlot *value, int depth);

static bool put_array(txSlot *array, int depth) {
  size_t count = item_count(array);
  bool ok = count == array->value.array.length && put("[", 1);
  for (size_t i = 0; ok && i < count; i++) {
    txSlot *item = &array->value.array.address[i];
    ok = (!i || put(",", 1)) && (mxIsUndefined(item) ? put("null", 4) : put_value(item, depth));
  }
  return ok && put("]", 1);
}

static bool put_object(txSlot *object, int depth) {
  bool ok = put("{", 1), is_first = true;
  for (txSlot *slot = object->next; ok && slot; slot = slot->next) {
    charge(2);
    if (slot->flag & XS_INTERNAL_FLAG) {
      ok = slot->kind == XS_WEAK_ENTRY_KIND;
    } else if (!(slot->flag & XS_DONT_ENUM_FLAG) && !mxIsUndefined(slot) &&
               fxIsKeyName(&machine, slot->ID)) {
      ok = (is_first || put(",", 1)) && put_string(fxGetKeyName(&machine, slot->ID)) &&
           put(":", 1) && put_value(slot, depth);
      is_first = false;
    }
  }
  return ok && put("}", 1);
}

static bool put_value(txSlot *value, int depth) {
  charge(4);
  char digits[256];
  switch (value->kind) {
  case XS_STRING_KIND:
    return put_string(value->value.string);
  case XS_NULL_KIND:
    return put("null", 4);
  case XS_BOOLEAN_KIND:
    return value->value.boolean ? put("true", 4) : put("false", 5);
  case XS_INTEGER_KIND:
  case XS_NUMBER_KIND: {
    double number = value->kind == XS_NUMBER_KIND ? value->value.number : value->value.integer;
    fxNumberToString(&machine, number, digits, sizeof digits, 0, 0);
    return isfinite(number) && put(digits, strlen(digits));
  }
  case XS_REFERENCE_KIND: {
    txSlot *instance = value->value.reference, *rest = instance;
    if (depth == JSON_DEPTH_MAX || find_plainly(&rest, mxID(_toJSON)) || rest) {
      return false;
    }
    return is_array(instance) ? put_array(instance->next, depth + 1)
                              : put_object(instance, depth + 1);
  }
  default:
    return false;
  }
}

void json_begin(void) { text.size = 0; }

bool json_put(const char *bytes, size_t count) { return put(bytes, count); }

bool json_put_value(txSlot *value) { return put_value(value, 0); }

bool json_put_string(const char *prefix, const char *string) {
  return put("\"", 1) && put(prefix, strlen(prefix)) && put_rest_of_string(string);
}

void json_end(txSlot *out) { set_string(out, text.bytes, text.size); }

void fx_JSON_stringify(txMachine *the) {
  json_begin();
  if (mxArgc == 1 && json_put_value(mxArgv(0))) {
    return json_end(mxResult);
  }
  stock_fx_JSON_stringify(the);
}
