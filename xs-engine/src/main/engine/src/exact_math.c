// Each function sums a Taylor series to about 68 bits and rounds once. So a result is exact when it
// can be, and nearly always the nearest double otherwise.
#include "engine.h"
#include "wide.h"

#define SERIES_COMPUTRONS 150

static const Wide ONE = {1, 0};
static const Wide HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Wide LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Wide LN_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

// 2/pi: its integer part, then its binary fraction.
static const uint64_t TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// 1 + x/a (1 + x/b (1 + ...)), where each divisor is the product of the next `stride` integers
// after `start`. Only the first few terms need to be wide.
static Wide factorial_series(Wide x, int start, int stride) {
  charge(SERIES_COMPUTRONS);
  Wide sum = ONE;
  for (int n = start + 24; n > start; n -= stride) {
    double divisor = stride == 1 ? n : n * (n - 1);
    sum = n > 8 ? wide(1 + x.high * sum.high / divisor)
                : add(ONE, divide(multiply(x, sum), wide(divisor)));
  }
  return sum;
}

// s (1 + x/3 + x^2/5 + ...), for |x| below 1/25: atanh s if x is s^2, and atan s if x is -s^2.
static Wide odd_series(Wide s, Wide x) {
  charge(SERIES_COMPUTRONS);
  Wide sum = wide(0);
  for (int n = 33; n > 0; n -= 2) {
    sum = n > 9 ? wide(1.0 / n + x.high * sum.high) : add(divide(ONE, wide(n)), multiply(x, sum));
  }
  return multiply(s, sum);
}

// Returns m such that e^x = (1 + m) 2^exponent.
static Wide split_exp(Wide x, int *exponent) {
  *exponent = floor(x.high / LN_2.high + 0.5);
  Wide rest = subtract(x, multiply(LN_2, wide(*exponent)));
  return multiply(rest, factorial_series(rest, 1, 1));
}

// e^x 2^shift.
static double scaled_exp(Wide x, int shift) {
  if (!(fabs(x.high) < 800)) {
    return x.high < 0 ? 0 : x.high * INFINITY;
  }
  int exponent;
  double fraction = narrow(add(ONE, split_exp(x, &exponent)));
  return ldexp(fraction, exponent + shift);
}

static Wide wide_expm1(double x) {
  int exponent;
  Wide rest = split_exp(wide(x), &exponent);
  return exponent ? subtract(scale(add(ONE, rest), exponent), ONE) : rest;
}

static Wide log_near_one(Wide excess) {
  Wide s = divide(excess, add(excess, wide(2)));
  return scale(odd_series(s, multiply(s, s)), 1);
}

static Wide wide_log(Wide x) {
  int exponent;
  double fraction = frexp(x.high, &exponent);
  exponent -= fraction < M_SQRT1_2;
  return add(multiply(LN_2, wide(exponent)), log_near_one(subtract(scale(x, -exponent), ONE)));
}

static Wide wide_log1p(Wide x) {
  return fabs(x.high) < 0.25 ? log_near_one(x) : wide_log(add(ONE, x));
}

static double log_in_units(double x, Wide unit) {
  if (!(x > 0 && x < INFINITY)) {
    return x == 0 ? -INFINITY : x > 0 ? x : NAN;
  }
  return narrow(divide(wide_log(wide(x)), unit));
}

// Where an odd function that starts with slope 1 rounds to its argument. NaN counts too.
static bool is_tiny(double x) { return !(fabs(x) > 0x1p-30); }

double exact_exp(double x) { return scaled_exp(wide(x), 0); }

double exact_expm1(double x) {
  if (!(fabs(x) > 0x1p-60)) {
    return x;
  }
  return x > 100 ? exact_exp(x) : x < -100 ? -1 : narrow(wide_expm1(x));
}

double exact_log(double x) { return log_in_units(x, ONE); }

double exact_log2(double x) { return log_in_units(x, LN_2); }

double exact_log10(double x) { return log_in_units(x, LN_10); }

double exact_log1p(double x) {
  if (!(fabs(x) > 0x1p-60)) {
    return x;
  }
  return x > -1 && x < INFINITY ? narrow(wide_log1p(wide(x))) : exact_log(1 + x);
}

// By squaring, which is exact for as long as the result fits 106 bits.
static Wide integer_power(double x, unsigned count) {
  Wide result = ONE;
  for (Wide square = wide(x); count; square = count ? multiply(square, square) : square) {
    charge(12);
    result = count % 2 ? multiply(result, square) : result;
    count /= 2;
  }
  return result;
}

static double positive_power(double x, double y) {
  if (x == 0 || x == INFINITY || fabs(y) > 0x1p64) {
    return x == 1 ? 1 : (x > 1) == (y > 0) ? INFINITY : 0;
  }
  if (y == trunc(y) && fabs(y) * (abs(ilogb(x)) + 1) < 900) {
    Wide power = integer_power(x, fabs(y));
    return narrow(y < 0 ? divide(ONE, power) : power);
  }
  return y == 0.5 ? sqrt(x) : scaled_exp(multiply(wide_log(wide(x)), wide(y)), 0);
}

double exact_pow(double x, double y) {
  if (y == 0 || isnan(x) || isnan(y) || (x < 0 && isfinite(x) && y != trunc(y))) {
    return y == 0 ? 1 : NAN;
  }
  bool is_odd = y == trunc(y) && y / 2 != trunc(y / 2);
  return copysign(positive_power(fabs(x), y), is_odd ? x : 1);
}

double exact_cbrt(double x) {
  if (!x || !isfinite(x)) {
    return x;
  }
  return copysign(scaled_exp(divide(wide_log(wide(fabs(x))), wide(3)), 0), x);
}

double exact_hypot(double x, double y) {
  if (!isfinite(x) || !isfinite(y) || !x || !y) {
    return isinf(x) || isinf(y) ? INFINITY : fabs(x) + fabs(y);
  }
  charge(40);
  int exponent = ilogb(fmax(fabs(x), fabs(y)));
  x = ldexp(x, -exponent);
  y = ldexp(y, -exponent);
  return ldexp(narrow(root(add(exact_product(x, x), exact_product(y, y)))), exponent);
}

double exact_sinh(double x) {
  if (is_tiny(x) || fabs(x) > 40) {
    return is_tiny(x) ? x : copysign(scaled_exp(wide(fabs(x)), -1), x);
  }
  Wide m = wide_expm1(fabs(x));
  return copysign(narrow(add(m, divide(m, add(m, ONE)))) / 2, x);
}

double exact_cosh(double x) {
  if (!(fabs(x) < 40)) {
    return scaled_exp(wide(fabs(x)), -1);
  }
  Wide power = add(wide_expm1(fabs(x)), ONE);
  return narrow(add(power, divide(ONE, power))) / 2;
}

double exact_tanh(double x) {
  if (is_tiny(x) || fabs(x) > 40) {
    return is_tiny(x) ? x : copysign(1, x);
  }
  Wide m = wide_expm1(2 * fabs(x));
  return copysign(narrow(divide(m, add(m, wide(2)))), x);
}

static double log_of_twice(double x) { return isinf(x) ? x : narrow(add(wide_log(wide(x)), LN_2)); }

double exact_asinh(double x) {
  if (is_tiny(x) || fabs(x) > 0x1p60) {
    return is_tiny(x) ? x : copysign(log_of_twice(fabs(x)), x);
  }
  Wide square = exact_product(x, x);
  Wide excess = add(wide(fabs(x)), divide(square, add(ONE, root(add(ONE, square)))));
  return copysign(narrow(wide_log1p(excess)), x);
}

double exact_acosh(double x) {
  if (!(x >= 1 && x < 0x1p60)) {
    return x >= 1 ? log_of_twice(x) : NAN;
  }
  Wide less = exact_sum(x, -1);
  return narrow(wide_log1p(add(less, root(multiply(less, exact_sum(x, 1))))));
}

double exact_atanh(double x) {
  if (is_tiny(x) || fabs(x) >= 1) {
    return is_tiny(x) ? x : fabs(x) == 1 ? x * INFINITY : NAN;
  }
  return copysign(narrow(wide_log1p(divide(wide(2 * fabs(x)), exact_sum(1, -fabs(x))))) / 2, x);
}

// The 64 bits of 2/pi that follow this many bits of the table.
static uint64_t bits_after(unsigned count) {
  unsigned __int128 pair = (unsigned __int128)TWO_OVER_PI[count / 64] << 64;
  return (pair | TWO_OVER_PI[count / 64 + 1]) >> (64 - count % 64);
}

// Returns |x| less the nearest multiple of pi/2, and that multiple modulo 4. Of |x| 2/pi, only two
// bits before the point matter, and 190 after it.
static Wide reduce(double x, unsigned *quadrant) {
  *quadrant = 0;
  if (fabs(x) < M_PI_4) {
    return wide(fabs(x));
  }
  charge(SERIES_COMPUTRONS / 2);
  int exponent;
  unsigned __int128 mantissa = ldexp(frexp(fabs(x), &exponent), 53);
  unsigned skipped = exponent - 53 + 62;
  unsigned __int128 low = mantissa * bits_after(skipped + 128);
  unsigned __int128 high =
      (mantissa * bits_after(skipped) << 64) + mantissa * bits_after(skipped + 64) + (low >> 64);
  *quadrant = ((high >> 125) + 1) / 2 % 4;
  __int128 fraction = high << 2 | (uint64_t)low >> 62;
  unsigned __int128 size = fraction < 0 ? -fraction : fraction;
  Wide sum = wide(0);
  for (int shift = 96; shift >= 0; shift -= 32) {
    sum = add(sum, wide(ldexp((uint32_t)(size >> shift), shift - 128)));
  }
  return multiply(fraction < 0 ? negate(sum) : sum, HALF_PI);
}

// The sine of an angle plus so many right angles.
static Wide turned_sine(Wide angle, unsigned quadrant) {
  Wide x = negate(multiply(angle, angle));
  Wide sine = quadrant % 2 ? factorial_series(x, 0, 2) : multiply(angle, factorial_series(x, 1, 2));
  return quadrant & 2 ? negate(sine) : sine;
}

double exact_sin(double x) {
  if (is_tiny(x) || isinf(x)) {
    return isinf(x) ? NAN : x;
  }
  unsigned quadrant;
  Wide angle = reduce(x, &quadrant);
  return narrow(turned_sine(angle, quadrant + (x < 0 ? 2 : 0)));
}

double exact_cos(double x) {
  if (is_tiny(x) || isinf(x)) {
    return isfinite(x) ? 1 : NAN;
  }
  unsigned quadrant;
  Wide angle = reduce(x, &quadrant);
  return narrow(turned_sine(angle, quadrant + 1));
}

double exact_tan(double x) {
  if (is_tiny(x) || isinf(x)) {
    return isinf(x) ? NAN : x;
  }
  unsigned quadrant;
  Wide angle = reduce(x, &quadrant);
  return copysign(1, x) *
         narrow(divide(turned_sine(angle, quadrant), turned_sine(angle, quadrant + 1)));
}

// The angle, from 0 to pi, of a point with y >= 0. Halving it twice brings it into the series'
// reach.
static double angle_of(Wide y, Wide x) {
  charge(SERIES_COMPUTRONS);
  bool is_left = signbit(x.high), is_steep = y.high > fabs(x.high);
  x = is_left ? negate(x) : x;
  Wide s = is_steep ? divide(x, y) : divide(y, x);
  for (int i = 0; i < 2; i++) {
    s = divide(s, add(ONE, root(add(ONE, multiply(s, s)))));
  }
  Wide angle = scale(odd_series(s, negate(multiply(s, s))), 2);
  angle = is_steep ? subtract(HALF_PI, angle) : angle;
  return narrow(is_left ? subtract(scale(HALF_PI, 1), angle) : angle);
}

double exact_atan2(double y, double x) {
  if (isnan(x) || isnan(y)) {
    return NAN;
  }
  if (isinf(x) || isinf(y)) {
    y = copysign(isinf(y) ? 1 : 0, y);
    x = copysign(isinf(x) ? 1 : 0, x);
  }
  if (!y || (x > 0 && fabs(y / x) < 0x1p-60)) {
    return signbit(x) ? copysign(M_PI, y) : y ? y / x : y;
  }
  int exponent = ilogb(fmax(fabs(x), fabs(y)));
  return copysign(angle_of(wide(ldexp(fabs(y), -exponent)), wide(ldexp(x, -exponent))), y);
}

double exact_atan(double x) { return exact_atan2(x, 1); }

static Wide other_side(double x) { return root(multiply(exact_sum(1, -x), exact_sum(1, x))); }

double exact_asin(double x) {
  if (is_tiny(x) || fabs(x) > 1) {
    return is_tiny(x) ? x : NAN;
  }
  return copysign(angle_of(wide(fabs(x)), other_side(x)), x);
}

double exact_acos(double x) { return fabs(x) <= 1 ? angle_of(other_side(x), wide(x)) : NAN; }
