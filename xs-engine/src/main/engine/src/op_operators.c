// Opcodes for operators and branches.
#include "interpreter.h"

#define LEFT (sp + 1)
#define RIGHT sp

static inline bool is_integer(const txSlot *slot) { return slot->kind == XS_INTEGER_KIND; }

static inline bool is_number(const txSlot *slot) {
  return is_integer(slot) || slot->kind == XS_NUMBER_KIND;
}

static inline double number_of(const txSlot *slot) {
  return is_integer(slot) ? slot->value.integer : slot->value.number;
}

static inline bool fits_int64(const txSlot *slot) {
  return is_integer(slot) || (slot->kind == XS_NUMBER_KIND && fabs(slot->value.number) < 0x1p63);
}

static inline uint32_t bits_of(const txSlot *slot) {
  return is_integer(slot) ? slot->value.integer : (int64_t)slot->value.number;
}

static inline bool is_truthy(const txSlot *slot) {
  switch (slot->kind) {
  case XS_BOOLEAN_KIND:
  case XS_INTEGER_KIND:
    return slot->value.integer;
  case XS_NUMBER_KIND:
    return fabs(slot->value.number) > 0;
  case XS_STRING_KIND:
    return *slot->value.string;
  case XS_BIGINT_KIND:
    return slot->value.bigint.size > 1 || slot->value.bigint.data[0];
  default:
    return slot->kind > XS_NULL_KIND;
  }
}

static inline bool is_true(const txSlot *slot) {
  return likely(slot->kind == XS_BOOLEAN_KIND) ? slot->value.boolean : is_truthy(slot);
}

#define BRANCH_IF(condition, size, offset) \
  do {                                     \
    if (!(condition)) {                    \
      NEXT(size);                          \
    }                                      \
    if ((offset) >= 0) {                   \
      NEXT((size) + (offset));             \
    }                                      \
    NEXT_CHECKED((size) + (offset));       \
  } while (0)

OPCODE(BRANCH_1) { BRANCH_IF(true, 2, S1(1)); }
OPCODE(BRANCH_2) { BRANCH_IF(true, 3, S2(1)); }
OPCODE(BRANCH_IF_1) { BRANCH_IF(is_true(sp++), 2, S1(1)); }
OPCODE(BRANCH_IF_2) { BRANCH_IF(is_true(sp++), 3, S2(1)); }
OPCODE(BRANCH_ELSE_1) { BRANCH_IF(!is_true(sp++), 2, S1(1)); }
OPCODE(BRANCH_ELSE_2) { BRANCH_IF(!is_true(sp++), 3, S2(1)); }

// An optional chain that stops at null gives undefined.
static inline bool ends_chain(txSlot *slot) {
  if (slot->kind == XS_NULL_KIND) {
    set_kind(slot, XS_UNDEFINED_KIND);
  }
  return slot->kind == XS_UNDEFINED_KIND;
}

OPCODE(BRANCH_CHAIN_1) { BRANCH_IF(ends_chain(sp), 2, S1(1)); }
OPCODE(BRANCH_CHAIN_2) { BRANCH_IF(ends_chain(sp), 3, S2(1)); }

#define COALESCE(size, offset)                \
  bool is_nullish = sp->kind <= XS_NULL_KIND; \
  sp += is_nullish;                           \
  BRANCH_IF(!is_nullish, size, offset)

OPCODE(BRANCH_COALESCE_1) { COALESCE(2, S1(1)); }

OPCODE(BRANCH_COALESCE_2) {
  STOCK_UNLESS(XSNAP >= 2);
  COALESCE(3, S2(1));
}

// Replaces the operands with a boolean, or takes the branch that would test it.
#define DECIDE(operands, expression)                                         \
  do {                                                                       \
    bool holds = (expression);                                               \
    sp += (operands);                                                        \
    if (*++pc == XS_CODE_BRANCH_ELSE_1) {                                    \
      ticks++;                                                               \
      BRANCH_IF(!holds, 2, S1(1));                                           \
    } else if (*pc == XS_CODE_BRANCH_ELSE_2 || *pc == XS_CODE_BRANCH_IF_2) { \
      ticks++;                                                               \
      BRANCH_IF(holds == (*pc == XS_CODE_BRANCH_IF_2), 3, S2(1));            \
    }                                                                        \
    set_word(--sp, XS_BOOLEAN_KIND, holds);                                  \
    NEXT(0);                                                                 \
  } while (0)

OPCODE(NOT) { DECIDE(1, !is_true(sp)); }

#define COMPARE(operator)                                         \
  if (likely(is_integer(LEFT) && is_integer(RIGHT))) {            \
    DECIDE(2, LEFT->value.integer operator RIGHT->value.integer); \
  }                                                               \
  STOCK_UNLESS(is_number(LEFT) && is_number(RIGHT));              \
  DECIDE(2, number_of(LEFT) operator number_of(RIGHT))

OPCODE(LESS) { COMPARE(<); }
OPCODE(LESS_EQUAL) { COMPARE(<=); }
OPCODE(MORE) { COMPARE(>); }
OPCODE(MORE_EQUAL) { COMPARE(>=); }

static __attribute__((noinline)) Exit compare_strings(STATE) {
  const char *left = LEFT->value.string, *right = RIGHT->value.string;
  size_t same = common_prefix(left, right, SIZE_MAX);
  DECIDE(2, (left[same] == right[same]) == (*pc == XS_CODE_STRICT_EQUAL));
}

#define STRICTLY_COMPARE(operator)                                                      \
  txKind kind = LEFT->kind;                                                             \
  bool equal;                                                                           \
  if (kind != RIGHT->kind) {                                                            \
    equal = is_number(LEFT) && is_number(RIGHT) && number_of(LEFT) == number_of(RIGHT); \
  } else if (kind == XS_STRING_KIND) {                                                  \
    equal = LEFT->value.string == RIGHT->value.string;                                  \
    if (!equal && *LEFT->value.string == *RIGHT->value.string) {                        \
      return compare_strings(PASS);                                                     \
    }                                                                                   \
  } else if (kind == XS_REFERENCE_KIND) {                                               \
    equal = LEFT->value.reference == RIGHT->value.reference;                            \
  } else {                                                                              \
    STOCK_UNLESS(kind != XS_NUMBER_KIND && kind != XS_BIGINT_KIND);                     \
    equal = kind <= XS_NULL_KIND || LEFT->value.integer == RIGHT->value.integer;        \
  }                                                                                     \
  DECIDE(2, equal operator true)

OPCODE(STRICT_EQUAL) { STRICTLY_COMPARE(==); }
OPCODE(STRICT_NOT_EQUAL) { STRICTLY_COMPARE(!=); }

OPCODE(TYPEOF) {
  static const txSlot *const names[] = {
      [XS_UNDEFINED_KIND] = CONSTANT(mxUndefinedString),
      [XS_NULL_KIND] = CONSTANT(mxObjectString),
      [XS_BOOLEAN_KIND] = CONSTANT(mxBooleanString),
      [XS_INTEGER_KIND] = CONSTANT(mxNumberString),
      [XS_NUMBER_KIND] = CONSTANT(mxNumberString),
      [XS_STRING_KIND] = CONSTANT(mxStringString),
      [XS_SYMBOL_KIND] = CONSTANT(mxSymbolString),
      [XS_BIGINT_KIND] = CONSTANT(mxBigIntString),
      [XS_REFERENCE_KIND] = CONSTANT(mxObjectString),
  };
  STOCK_UNLESS((txU1)sp->kind < COUNT(names) && names[sp->kind]);
  bool is_function = sp->kind == XS_REFERENCE_KIND && sp->value.reference->flag & XS_CAN_CALL_FLAG;
  set_value(sp, is_function ? CONSTANT(mxFunctionString) : names[sp->kind]);
  NEXT(1);
}

OPCODE(TO_NUMERIC) {
  STOCK_UNLESS(is_number(sp));
  NEXT(1);
}

OPCODE(TO_STRING) {
  STOCK_UNLESS(is_string(sp) || is_integer(sp));
  if (is_integer(sp)) {
    SAVE();
    fxToString(the, sp);
  }
  NEXT(1);
}

OPCODE(INCREMENT) {
  STOCK_UNLESS(is_integer(sp) && sp->value.integer < INT32_MAX);
  set_integer(sp, sp->value.integer + 1);
  NEXT(1);
}

OPCODE(DECREMENT) {
  if (likely(is_integer(sp) && sp->value.integer > INT32_MIN)) {
    set_integer(sp, sp->value.integer - 1);
  } else {
    STOCK_UNLESS(is_number(sp));
    set_number(sp, number_of(sp) - 1);
  }
  NEXT(1);
}

#define ARITHMETIC(operator, is_exact)                                           \
  if (likely(is_integer(LEFT) && is_integer(RIGHT))) {                           \
    int64_t result = (int64_t)LEFT->value.integer operator RIGHT->value.integer; \
    if (likely(result == (txInteger)result && (is_exact))) {                     \
      set_integer(++sp, result);                                                 \
      NEXT(1);                                                                   \
    }                                                                            \
  }                                                                              \
  STOCK_UNLESS(is_number(LEFT) && is_number(RIGHT));                             \
  set_number(LEFT, number_of(LEFT) operator number_of(RIGHT));                   \
  sp++;                                                                          \
  NEXT(1)

static __attribute__((noinline)) Exit concatenate(STATE) {
  SAVE();
  fxConcatString(the, LEFT, RIGHT);
  sp++;
  NEXT(1);
}

OPCODE(ADD) {
  if (is_string(LEFT) && is_string(RIGHT)) {
    return concatenate(PASS);
  }
  ARITHMETIC(+, true);
}

OPCODE(SUBTRACT) { ARITHMETIC(-, true); }

// Zero times a negative number is -0.
OPCODE(MULTIPLY) { ARITHMETIC(*, result || (LEFT->value.integer | RIGHT->value.integer) >= 0); }

OPCODE(DIVIDE) {
  STOCK_UNLESS(is_number(LEFT) && is_number(RIGHT));
  set_number(LEFT, number_of(LEFT) / number_of(RIGHT));
  sp++;
  NEXT(1);
}

OPCODE(MODULO) {
  STOCK_UNLESS(fits_int64(LEFT) && is_integer(RIGHT) && RIGHT->value.integer > 0);
  int64_t dividend = number_of(LEFT);
  STOCK_UNLESS(dividend > 0 && dividend == number_of(LEFT));
  set_integer(LEFT, dividend % RIGHT->value.integer);
  sp++;
  NEXT(1);
}

#define BITWISE(set, expression)                         \
  STOCK_UNLESS(fits_int64(LEFT) && fits_int64(RIGHT));   \
  uint32_t left = bits_of(LEFT), right = bits_of(RIGHT); \
  set(++sp, expression);                                 \
  NEXT(1)

OPCODE(BIT_AND) { BITWISE(set_integer, (left & right)); }
OPCODE(BIT_OR) { BITWISE(set_integer, left | right); }
OPCODE(BIT_XOR) { BITWISE(set_integer, left ^ right); }
OPCODE(LEFT_SHIFT) { BITWISE(set_integer, left << right % 32); }
OPCODE(SIGNED_RIGHT_SHIFT) { BITWISE(set_integer, (int32_t)left >> right % 32); }
OPCODE(UNSIGNED_RIGHT_SHIFT) { BITWISE(set_unsigned, left >> right % 32); }
