// Numbers of about 106 bits, each the unevaluated sum of two doubles. They use only +, -, *, / and
// square roots, which IEEE 754 defines to the bit. Magnitudes must stay well inside 2^±990.
#ifndef WIDE_H
#define WIDE_H

#include <math.h>

typedef struct {
  double high, low;
} Wide;

static inline Wide wide(double x) { return (Wide){x, 0}; }

static inline double narrow(Wide x) { return x.high + x.low; }

static inline Wide negate(Wide x) { return (Wide){-x.high, -x.low}; }

static inline Wide scale(Wide x, int exponent) {
  return (Wide){ldexp(x.high, exponent), ldexp(x.low, exponent)};
}

static inline Wide exact_sum(double a, double b) {
  double sum = a + b, b_part = sum - a;
  return (Wide){sum, (a - (sum - b_part)) + (b - b_part)};
}

// Rounds to 26 bits, so that the products of halves are exact.
static inline double upper_half(double x) {
  double spread = x * (0x1p27 + 1);
  return spread - (spread - x);
}

static inline Wide exact_product(double a, double b) {
  double product = a * b, a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
  return (Wide){product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2};
}

static inline Wide add(Wide a, Wide b) {
  Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + a.low + b.low);
}

static inline Wide subtract(Wide a, Wide b) { return add(a, negate(b)); }

static inline Wide multiply(Wide a, Wide b) {
  Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + a.high * b.low + a.low * b.high);
}

static inline Wide divide(Wide a, Wide b) {
  double quotient = a.high / b.high;
  return exact_sum(quotient, narrow(subtract(a, multiply(b, wide(quotient)))) / b.high);
}

static inline Wide root(Wide x) {
  double guess = sqrt(x.high);
  return guess ? exact_sum(guess, narrow(subtract(x, exact_product(guess, guess))) / (2 * guess))
               : x;
}

#endif
