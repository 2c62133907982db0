// toFixed, toExponential and toPrecision. Each rounds a double's exact decimal digits, half up.
#include "built_ins.h"

#define PLACES_MAX 100
#define FIXED_LIMIT 1e21

#define LIMB 1000000000
#define LIMB_DIGITS 9
#define LIMBS_MAX 90 // No double has more than 767 digits, padding aside.

// 0.DIGITS times ten to the `point`. Any digit that is not there is zero.
typedef struct {
  char digits[LIMBS_MAX * LIMB_DIGITS];
  int count, point;
} Decimal;

static int multiply(uint32_t *limbs, int count, uint32_t factor) {
  charge(count);
  uint64_t carry = 0;
  for (int i = 0; i < count || carry; i++) {
    carry += i < count ? (uint64_t)limbs[i] * factor : 0;
    limbs[i] = carry % LIMB;
    carry /= LIMB;
    count = MAX(count, i + 1);
  }
  return count;
}

// Dividing by a power of two is multiplying by that of five, and moving the point.
static void expand(Decimal *decimal, double magnitude) {
  int exponent;
  uint64_t bits = ldexp(frexp(magnitude, &exponent), DBL_MANT_DIG);
  uint32_t limbs[LIMBS_MAX] = {bits % LIMB, bits / LIMB};
  int count = 2, twos = exponent - DBL_MANT_DIG;
  for (int left = abs(twos); left;) {
    uint32_t factor = 1;
    for (; left && factor < LIMB / 5; left--) {
      factor *= twos < 0 ? 5 : 2;
    }
    count = multiply(limbs, count, factor);
  }
  char *end = memset(decimal->digits, '0', count * LIMB_DIGITS);
  for (int i = count; i--;) {
    write_digits(end += LIMB_DIGITS, limbs[i], 10);
  }
  char *start = decimal->digits;
  while (start < end && *start == '0') {
    start++;
  }
  decimal->count = end - start;
  decimal->point = bits ? decimal->count + MIN(twos, 0) : 1;
  memmove(decimal->digits, start, decimal->count);
  charge(40);
}

static char digit_at(const Decimal *decimal, int index) {
  return index >= 0 && index < decimal->count ? decimal->digits[index] : '0';
}

static void round_to(Decimal *decimal, int count) {
  bool goes_up = digit_at(decimal, count) >= '5';
  while (goes_up && digit_at(decimal, count - 1) == '9') {
    count--;
  }
  decimal->count = MIN(count, decimal->count);
  if (goes_up && count) {
    decimal->digits[count - 1]++;
  } else if (goes_up) {
    decimal->digits[0] = '1';
    decimal->count = 1;
    decimal->point++;
  }
}

// Writes the digits up to `count`, with a point before that at index `point`.
static char *write_decimal(char *end, const Decimal *decimal, int point, int count) {
  for (int i = MIN(point - 1, 0); i < count; i++) {
    if (i == point) {
      *end++ = '.';
    }
    *end++ = digit_at(decimal, i);
  }
  return end;
}

static void set_result(txMachine *the, double number, const Decimal *decimal, int count,
                       bool has_exponent) {
  char text[PLACES_MAX + 32] = "-", *end = text + (number < 0);
  end = write_decimal(end, decimal, has_exponent ? 1 : decimal->point, count);
  if (has_exponent) {
    end += sprintf(end, "e%+d", decimal->point - 1);
  }
  charge(end - text);
  set_string(mxResult, text, end - text);
}

static double number_of_this(txMachine *the) {
  if (mxThis->kind == XS_INTEGER_KIND || mxThis->kind == XS_NUMBER_KIND) {
    return fxToNumber(the, mxThis);
  }
  return internal_slot_of_this(the, XS_NUMBER_KIND, "Number")->value.number;
}

static int checked_places(txMachine *the, double places, int least) {
  if (places < least || places > PLACES_MAX) {
    mxRangeError("the count of digits must be from %d to %d", least, PLACES_MAX);
  }
  return places;
}

static void set_plain_result(txMachine *the, double number) {
  fxNumber(the, mxResult, number);
  fxToString(the, mxResult);
}

void fx_Number_prototype_toFixed(txMachine *the) {
  double number = number_of_this(the);
  int places = checked_places(the, whole_argument(the, 0), 0);
  if (!(fabs(number) < FIXED_LIMIT)) {
    return set_plain_result(the, number);
  }
  Decimal decimal;
  expand(&decimal, fabs(number));
  round_to(&decimal, decimal.point + places);
  set_result(the, number, &decimal, decimal.point + places, false);
}

static void format_significant(txMachine *the, bool is_exponential) {
  double number = number_of_this(the), asked = whole_argument(the, 0);
  if (!isfinite(number)) {
    return set_plain_result(the, number);
  }
  int count = is_exponential + checked_places(the, asked, !is_exponential);
  Decimal decimal;
  expand(&decimal, fabs(number));
  round_to(&decimal, count);
  set_result(the, number, &decimal, count,
             is_exponential || decimal.point < -5 || decimal.point > count);
}

void fx_Number_prototype_toExponential(txMachine *the) {
  has_argument(the, 0) ? format_significant(the, true)
                       : stock_fx_Number_prototype_toExponential(the);
}

void fx_Number_prototype_toPrecision(txMachine *the) {
  has_argument(the, 0) ? format_significant(the, false)
                       : set_plain_result(the, number_of_this(the));
}

// Its argument is a locale, which toString() would take for a radix.
void bigint_to_locale_string(txMachine *the) {
  argument(the, 0)->kind = XS_UNDEFINED_KIND;
  fx_BigInt_prototype_toString(the);
}
