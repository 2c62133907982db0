// Integers that do not fit. One beyond 53 bits becomes the nearest double, where XS would drift.
#include "built_ins.h"

// The leading bits of an integer. The lowest is also set if any that did not fit was.
typedef struct {
  uint64_t bits;
  int dropped;
} Leading;

static void push_bits(Leading *leading, uint32_t bits, int count) {
  charge(2);
  int fitting = MIN(count, leading->bits ? __builtin_clzll(leading->bits) : count),
      rest = count - fitting;
  uint64_t wide = bits;
  leading->bits = leading->bits << fitting | wide >> rest | !!(wide & ((1ull << rest) - 1));
  leading->dropped = MIN(leading->dropped + rest, DBL_MAX_EXP);
}

static double nearest(Leading leading) { return ldexp(leading.bits, leading.dropped); }

double round_digits_once(const char *digits, const char *end, int radix, double estimate) {
  if (estimate < 0x1p53) {
    return estimate;
  }
  if (radix == 10) {
    txSlot text;
    set_string(&text, digits, end - digits);
    return fxStringToNumber(machine.dtoa, text.value.string, true);
  }
  if (radix & (radix - 1)) {
    return estimate; // The language allows this.
  }
  Leading leading = {0};
  for (; digits < end; digits++) {
    push_bits(&leading, *digits <= '9' ? *digits - '0' : (*digits | 0x20) - 'a' + 10,
              __builtin_ctz(radix));
  }
  return nearest(leading);
}

txNumber fxBigIntToNumber(txMachine *the, txSlot *slot) {
  txBigInt integer = slot->value.bigint;
  Leading leading = {0};
  for (int i = integer.size; i--;) {
    push_bits(&leading, integer.data[i], 32);
  }
  fxNumber(the, slot, integer.sign ? -nearest(leading) : nearest(leading));
  return slot->value.number;
}

txInteger clamped_integer(txMachine *the, txSlot *value) {
  if (value->kind == XS_INTEGER_KIND) {
    return value->value.integer;
  }
  double number = fxToNumber(the, value);
  return isnan(number) ? 0 : MIN(MAX(number, INT32_MIN), INT32_MAX);
}
