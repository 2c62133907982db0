// The escapes and classes of a regular expression.
#include "pattern.h"

#define PROPERTY_BYTES_MAX 64
#define LONG_S 0x17f
#define KELVIN_SIGN 0x212a

// An atom of a class that is itself a class.
#define NO_CHARACTER -1

static const txInteger digits[] = {2, '0', '9' + 1};
static const txInteger word_parts[] = {8, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1};
static const txInteger spaces[] = {20,     '\t',   '\r' + 1, ' ',    ' ' + 1, 0xa0,   0xa1,
                                   0x1680, 0x1681, 0x2000,   0x200b, 0x2028,  0x202a, 0x202f,
                                   0x2030, 0x205f, 0x2060,   0x3000, 0x3001,  0xfeff, 0xff00};

static bool has_sets(const Pattern *p) { return p->flags & REGEXP_V; }

static bool is_letter(txInteger character) {
  return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

// Takes exactly that many digits, or takes none and returns -1.
static txInteger parse_hex(Pattern *p, int count) {
  txInteger number = 0;
  for (int i = 0; i < count; i++) {
    if (!is_among(p->at[i], "0123456789abcdefABCDEF")) {
      return -1;
    }
    number = 16 * number + (p->at[i] & 15) + (is_digit(p->at[i]) ? 0 : 9);
  }
  p->at += count;
  return number;
}

txInteger parse_unicode_escape(Pattern *p, bool is_unicode) {
  if (is_unicode && take(p, "{")) {
    txInteger number = parse_hex(p, 1), digit;
    while (number >= 0 && number < CODE_POINTS && (digit = parse_hex(p, 1)) >= 0) {
      number = 16 * number + digit;
    }
    return number < CODE_POINTS && take(p, "}") ? number : -1;
  }
  txInteger unit = parse_hex(p, 4);
  const txInteger *end = p->at;
  if (is_unicode && is_lead_surrogate(unit) && take(p, "\\u")) {
    txInteger trail = parse_hex(p, 4);
    if (is_trail_surrogate(trail)) {
      return join_surrogates(unit, trail);
    }
  }
  p->at = end;
  return unit;
}

static txInteger parse_octal(Pattern *p) {
  txInteger number = 0;
  for (int i = 0; i < 3 && number < 040 && is_among(*p->at, "01234567"); i++) {
    number = 8 * number + *p->at++ - '0';
  }
  return number;
}

txInteger parse_character_escape(Pattern *p, bool is_in_class) {
  static const char names[] = "bfnrtv", controls[] = "\b\f\n\r\t\v";
  txInteger character = *p->at;
  if (character == C_EOF) {
    pattern_fail(p, "\\ at the end");
  }
  if (is_unicode(p) ? character == '0' && !is_digit(p->at[1]) : is_among(character, "01234567")) {
    return parse_octal(p);
  }
  if (character == 'c' && !is_unicode(p) && !is_letter(p->at[1]) &&
      !(is_in_class && is_among(p->at[1], "0123456789_"))) {
    return '\\';
  }
  p->at++;
  if (is_among(character, names)) {
    return controls[strchr(names, character) - names];
  }
  if (character == 'c' && (!is_unicode(p) || is_letter(*p->at))) {
    return *p->at++ % 32;
  }
  txInteger coded = character == 'x'   ? parse_hex(p, 2)
                    : character == 'u' ? parse_unicode_escape(p, is_unicode(p))
                                       : -1;
  if (coded >= 0) {
    return coded;
  }
  bool is_itself = !is_unicode(p) ? character != 'k' || !(p->flags & XS_REGEXP_N)
                                  : is_among(character, "^$\\.*+?()[]{}|/") ||
                                        (is_in_class &&
                                         is_among(character, has_sets(p) ? "&-!#%,:;<=>@`~" : "-"));
  if (!is_itself) {
    pattern_fail(p, "invalid escape");
  }
  return character;
}

static const UnicodeProperty *parse_property_name(Pattern *p) {
  const char *prefix = take(p, "General_Category=") || take(p, "gc=")     ? "gc="
                       : take(p, "Script=") || take(p, "sc=")             ? "sc="
                       : take(p, "Script_Extensions=") || take(p, "scx=") ? "scx="
                                                                          : NULL;
  char name[PROPERTY_BYTES_MAX] = "", *value = stpcpy(name, prefix ? prefix : "gc="), *end = value;
  while (end < name + sizeof name - 1 && (is_letter(*p->at) || is_digit(*p->at) || *p->at == '_')) {
    *end++ = *p->at++;
  }
  const UnicodeProperty *property = unicode_property(name);
  return property || prefix ? property : unicode_property(value);
}

static void parse_property(Pattern *p, Class *class) {
  const UnicodeProperty *property = take(p, "{") ? parse_property_name(p) : NULL;
  if (!property || !take(p, "}") || (property->strings && !has_sets(p))) {
    pattern_fail(p, "invalid property name");
  }
  class_add_bounds(class, property->bounds);
  for (txInteger i = 1; property->strings && i <= property->strings[0];
       i += 1 + property->strings[i]) {
    class_add_string(class, &property->strings[i]);
  }
}

// With the v flag each operand is folded before it is used. Without it, only a whole class is.
static void fold_operand(Pattern *p, Class *class) {
  if (has_sets(p) && p->flags & XS_REGEXP_I) {
    class_fold(class, true);
  }
}

static void negate(Pattern *p, Class *class) {
  if (class->may_have_strings) {
    pattern_fail(p, "a negated class may not have strings");
  }
  class_invert(class);
}

bool parse_class_escape(Pattern *p, Class *class) {
  if (!is_among(*p->at, is_unicode(p) ? "dDsSwWpP" : "dDsSwW")) {
    return false;
  }
  txInteger letter = *p->at++, lower = letter | 0x20;
  if (lower == 'p') {
    parse_property(p, class);
  } else {
    class_add_bounds(class, lower == 'd' ? digits : lower == 's' ? spaces : word_parts);
  }
  if (lower == 'w' && is_unicode(p) && p->flags & XS_REGEXP_I) {
    class_add_range(class, LONG_S, LONG_S);
    class_add_range(class, KELVIN_SIGN, KELVIN_SIGN);
  }
  fold_operand(p, class);
  if (letter != lower) {
    negate(p, class);
  }
  return true;
}

static txInteger parse_class_character(Pattern *p) {
  if (take(p, "\\")) {
    return parse_character_escape(p, true);
  }
  if (*p->at == C_EOF) {
    pattern_fail(p, "missing ]");
  }
  if (has_sets(p) && (is_among(*p->at, "()[]{}/-|") ||
                      (*p->at == p->at[1] && is_among(*p->at, "&!#$%*+,.:;<=>?@^`~")))) {
    pattern_fail(p, "invalid character in a class");
  }
  return *p->at++;
}

static void parse_strings(Pattern *p, Class *class) {
  do {
    VECTOR(txInteger) string = {0};
    APPEND(string, 0);
    while (*p->at != '|' && *p->at != '}') {
      txInteger character = parse_class_character(p);
      APPEND(string, character);
      string.items[0]++;
    }
    class_add_string(class, string.items);
  } while (*p->at++ == '|');
  fold_operand(p, class);
}

// Returns a character, or else puts a class in `operand`.
static txInteger parse_class_atom(Pattern *p, Class *operand) {
  if (has_sets(p) && take(p, "[")) {
    *operand = parse_class(p);
    return NO_CHARACTER;
  }
  if (has_sets(p) && take(p, "\\q{")) {
    parse_strings(p, operand);
    return NO_CHARACTER;
  }
  if (take(p, "\\")) {
    if (parse_class_escape(p, operand)) {
      return NO_CHARACTER;
    }
    p->at--;
  }
  return parse_class_character(p);
}

// Adds an atom or a range to the class, and returns whether it was a range.
static bool parse_class_item(Pattern *p, Class *class) {
  Class left = {0}, right = {0};
  txInteger first = parse_class_atom(p, &left), last = first;
  bool is_range = *p->at == '-' && p->at[1] != (has_sets(p) ? '-' : ']');
  if (is_range) {
    p->at++;
    last = parse_class_atom(p, &right);
  }
  if (first != NO_CHARACTER && last != NO_CHARACTER) {
    if (first > last) {
      pattern_fail(p, "range out of order");
    }
    class_add_range(&left, first, last);
    fold_operand(p, &left);
  } else if (is_range) {
    if (is_unicode(p)) {
      pattern_fail(p, "a class cannot bound a range");
    }
    txInteger character = first != NO_CHARACTER ? first : last != NO_CHARACTER ? last : '-';
    class_add_range(&right, character, character);
    class_add_range(&right, '-', '-');
  }
  class_add_all(class, &left);
  class_add_all(class, &right);
  return is_range;
}

static void parse_operations(Pattern *p, Class *class) {
  bool is_intersection = *p->at == '&';
  while (take(p, is_intersection ? "&&" : "--")) {
    Class operand = {0};
    if ((is_intersection && *p->at == '&') || parse_class_item(p, &operand)) {
      pattern_fail(p, "invalid operand in a class");
    }
    (is_intersection ? class_intersect : class_subtract)(class, &operand);
  }
  if (*p->at != ']') {
    pattern_fail(p, "invalid operation in a class");
  }
}

Class parse_class(Pattern *p) {
  descend(p);
  Class class = {0};
  bool is_negated = take(p, "^");
  for (bool is_first = true; !take(p, "]"); is_first = false) {
    bool is_range = parse_class_item(p, &class);
    if (has_sets(p) && is_first && !is_range && is_among(*p->at, "&-") && *p->at == p->at[1]) {
      parse_operations(p, &class);
    }
  }
  if (p->flags & XS_REGEXP_I && !has_sets(p)) {
    class_fold(&class, is_unicode(p));
  }
  if (is_negated) {
    negate(p, &class);
  }
  p->depth--;
  return class;
}
