// BigInt division, shifts and printing. XS's allocate several numbers for every digit.
#include "engine.h"

#define LIMBS_MAX 0x10000

static void trim(txBigInt *number) {
  while (number->size > 1 && !number->data[number->size - 1]) {
    number->size--;
  }
}

// Returns the remainder.
static txU4 divide_by_limb(txU4 *quotient, const txU4 *limbs, size_t count, txU4 divisor) {
  charge(2 * count);
  txU8 rest = 0;
  while (count--) {
    rest = rest << 32 | limbs[count];
    quotient[count] = rest / divisor;
    rest %= divisor;
  }
  return rest;
}

static void shift_left(txU4 *to, const txBigInt *number, int bits) {
  txU8 carry = 0;
  for (size_t i = 0; i < number->size; i++, carry >>= 32) {
    to[i] = carry |= (txU8)number->data[i] << bits;
  }
  to[number->size] = carry;
}

// Takes the divisor from the top `size` + 1 limbs as often as it fits, and returns how often.
static txU4 reduce(txU4 *top, const txU4 *divisor, size_t size) {
  txU8 guess = ((txU8)top[size] << 32 | top[size - 1]) / divisor[size - 1], borrow = 0;
  guess = guess > UINT32_MAX ? UINT32_MAX : guess;
  for (size_t i = 0; i <= size; i++) {
    txU8 taken = guess * divisor[i] + borrow;
    borrow = (taken >> 32) + (top[i] < (txU4)taken);
    top[i] -= taken;
  }
  // The divisor's top bit is set, so the guess is too large by two at most.
  for (; borrow; guess--) {
    txU8 carry = 0;
    for (size_t i = 0; i <= size; i++, carry >>= 32) {
      top[i] = carry += (txU8)top[i] + divisor[i];
    }
    borrow -= carry;
  }
  return guess;
}

// Divides magnitudes. Makes the quotient if it is NULL, and the remainder if that points to NULL.
txBigInt *fxBigInt_udiv(txMachine *the, txBigInt *quotient, txBigInt *a, txBigInt *b,
                        txBigInt **remainder) {
  if (a->size < b->size) {
    return stock_fxBigInt_udiv(the, quotient, a, b, remainder);
  }
  size_t size = b->size, steps = a->size - size + 1;
  charge(steps * (size + 8));
  quotient = quotient ? quotient : fxBigInt_alloc(the, steps);
  static txU4 rest[LIMBS_MAX + 1], divisor[LIMBS_MAX + 1];
  int bits = __builtin_clz(b->data[size - 1]);
  shift_left(rest, a, bits);
  shift_left(divisor, b, bits);
  for (size_t i = steps; i--;) {
    quotient->data[i] = reduce(rest + i, divisor, size);
  }
  *quotient = (txBigInt){quotient->data, steps};
  trim(quotient);
  if (remainder) {
    txBigInt *out = *remainder = *remainder ? *remainder : fxBigInt_alloc(the, size);
    for (size_t i = 0; i < size; i++) {
      out->data[i] = ((txU8)rest[i + 1] << 32 | rest[i]) >> bits;
    }
    *out = (txBigInt){out->data, size};
    trim(out);
  }
  return quotient;
}

// XS rounds -4n >> 1n down to -3n, and reads only the low 32 bits of a count.
static txBigInt *shift(txMachine *the, txBigInt *number, const txBigInt *count, bool left) {
  txBigInt one = {&(txU4){1}, 1}, *result;
  txU4 bits = fxBigInt_iszero(number) ? 0 : count->size > 1 ? UINT32_MAX : count->data[0];
  if (left) {
    result = fxBigInt_ulsl1(the, NULL, number, bits);
  } else if (number->sign) {
    result = fxBigInt_ulsr1(the, NULL, fxBigInt_usub(the, NULL, number, &one), bits);
    result = fxBigInt_uadd(the, NULL, result, &one);
  } else {
    result = fxBigInt_ulsr1(the, NULL, number, bits);
  }
  result->sign = number->sign;
  return result;
}

txBigInt *fxBigInt_lsl(txMachine *the, txBigInt *unused, txBigInt *number, txBigInt *count) {
  return shift(the, number, count, !count->sign);
}

txBigInt *fxBigInt_lsr(txMachine *the, txBigInt *unused, txBigInt *number, txBigInt *count) {
  return shift(the, number, count, count->sign);
}

void fxBigintToString(txMachine *the, txSlot *slot, txU4 radix) {
  static txU4 limbs[LIMBS_MAX];
  static char text[32 * LIMBS_MAX + 1];
  txBigInt number = {limbs, slot->value.bigint.size};
  memcpy(limbs, slot->value.bigint.data, number.size * sizeof *limbs);
  radix = radix ? radix : 10;
  txU4 group = radix, group_digits = 1;
  for (; group <= UINT32_MAX / radix; group *= radix) {
    group_digits++;
  }
  char *end = text + sizeof text, *start = end;
  for (bool more = true; more;) {
    txU4 part = divide_by_limb(limbs, limbs, number.size, group);
    trim(&number);
    more = limbs[number.size - 1];
    char *part_end = start;
    start = write_digits(start, part, radix);
    while (more && part_end - start < group_digits) {
      *--start = '0';
    }
  }
  if (slot->value.bigint.sign) {
    *--start = '-';
  }
  set_string(slot, start, end - start);
}

// Bytes enough for so many decimal digits. XS takes two logarithms.
txSize fxBigIntMaximum(txSize digits) { return sizeof(txU4) * (1 + digits / 9); }

// The loops are charged as they turn.
void fxBigInt_meter(txMachine *the, int count) {}
