// Math.* and **, the same to the bit on every machine. C libraries differ in the last place.
#ifndef EXACT_MATH_H
#define EXACT_MATH_H

double exact_acos(double x);
double exact_acosh(double x);
double exact_asin(double x);
double exact_asinh(double x);
double exact_atan(double x);
double exact_atanh(double x);
double exact_cbrt(double x);
double exact_cos(double x);
double exact_cosh(double x);
double exact_exp(double x);
double exact_expm1(double x);
double exact_log(double x);
double exact_log10(double x);
double exact_log1p(double x);
double exact_log2(double x);
double exact_sin(double x);
double exact_sinh(double x);
double exact_tan(double x);
double exact_tanh(double x);
double exact_atan2(double y, double x);
double exact_hypot(double x, double y);
double exact_pow(double x, double y);

#define acos exact_acos
#define acosh exact_acosh
#define asin exact_asin
#define asinh exact_asinh
#define atan exact_atan
#define atan2 exact_atan2
#define atanh exact_atanh
#define cbrt exact_cbrt
#define cos exact_cos
#define cosh exact_cosh
#define exp exact_exp
#define expm1 exact_expm1
#define hypot exact_hypot
#define log exact_log
#define log10 exact_log10
#define log1p exact_log1p
#define log2 exact_log2
#define pow exact_pow
#define sin exact_sin
#define sinh exact_sinh
#define tan exact_tan
#define tanh exact_tanh

#endif
