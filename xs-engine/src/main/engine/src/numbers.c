// Conversions of numbers: quick for integers, and with one NaN wherever its bits could show.
#include "engine.h"

#define EXACT_DIGITS 15

static double canonical(double number) {
  return isnan(number) ? ((union {
                           uint64_t bits;
                           double number;
                         }){CANONICAL_NAN})
                             .number
                       : number;
}

static bool is_whole(double number) { return fabs(number) < 0x1p53 && number == (int64_t)number; }

char *write_digits(char *end, uint64_t number, unsigned radix) {
  do {
    uint64_t rest = radix == 10 ? number / 10 : number / radix;
    *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[number - rest * radix];
    meter.used++;
    number = rest;
  } while (number);
  return end;
}

static char *write_integer(char *end, int64_t number, unsigned radix) {
  char *start = write_digits(end, number < 0 ? -number : number, radix);
  if (number < 0) {
    *--start = '-';
  }
  return start;
}

static char *print_integer(int64_t number, char *buffer, size_t room) {
  char text[24] = "", *start = write_integer(text + sizeof text - 1, number, 10);
  size_t size = text + sizeof text - start;
  return size <= room ? memcpy(buffer, start, size) : memset(buffer, 0, room);
}

txString fxIntegerToString(void *dtoa, txInteger integer, txString buffer, txSize room) {
  return print_integer(integer, buffer, room);
}

txString fxNumberToString(void *dtoa, txNumber number, txString buffer, txSize room, txByte mode,
                          txInteger precision) {
  if (!mode && is_whole(number)) {
    return print_integer(number, buffer, room);
  }
  charge(100);
  return stock_fxNumberToString(dtoa, canonical(number), buffer, room, mode, precision);
}

void fx_Number_prototype_toString(txMachine *the) {
  bool is_simple = mxThis->kind == XS_INTEGER_KIND && mxArgc && mxArgv(0)->kind == XS_INTEGER_KIND;
  txInteger radix = is_simple ? mxArgv(0)->value.integer : 0;
  if (radix < 2 || radix > 36) {
    return stock_fx_Number_prototype_toString(the);
  }
  char text[33], *start = write_integer(text + sizeof text, mxThis->value.integer, radix);
  set_string(mxResult, start, text + sizeof text - start);
}

// Returns the value of a string of a few decimal digits, or else -1.
static int64_t parse_digits(const char *text) {
  int64_t number = 0;
  size_t count = 0;
  for (; count < EXACT_DIGITS && text[count] >= '0' && text[count] <= '9'; count++) {
    number = 10 * number + text[count] - '0';
  }
  meter.used += count;
  return count && !text[count] ? number : -1;
}

txNumber fxStringToNumber(void *dtoa, txString text, txFlag whole) {
  int64_t number = parse_digits(text);
  if (number >= 0) {
    return number;
  }
  charge(50);
  return stock_fxStringToNumber(dtoa, text, whole);
}

txFlag fxStringToIndex(void *dtoa, txString text, txIndex *index) {
  int64_t number = parse_digits(text);
  if (number < 0 || number >= UINT32_MAX || (text[0] == '0' && text[1])) {
    return false;
  }
  *index = number;
  return true;
}

// The C library's remainder is exact, but takes a step for each power of two between its operands.
double metered_fmod(double x, double y) {
  if (is_whole(x) && is_whole(y) && y) {
    return copysign((int64_t)x % (int64_t)y, x);
  }
  if (isfinite(x) && y && fabs(x) > fabs(y)) {
    charge(2 * (ilogb(x) - ilogb(y)) + (isnormal(y) ? 0 : 100));
  }
  return fmod(x, y);
}

txInteger fxNumberToInteger(txNumber number) {
  if (fabs(number) < 0x1p63) {
    return (int64_t)number;
  }
  return fabs(number) < 0x1p84 ? (int64_t)metered_fmod(number, 0x1p32) : 0;
}

txInteger fxToInteger(txMachine *the, txSlot *slot) {
  if (slot->kind == XS_NUMBER_KIND) {
    fxInteger(the, slot, fxNumberToInteger(slot->value.number));
  }
  return slot->kind == XS_INTEGER_KIND ? slot->value.integer : stock_fxToInteger(the, slot);
}

void fxFloat32Setter(txMachine *the, txSlot *data, txInteger offset, txSlot *value, int endian) {
  value->value.number = canonical(value->value.number);
  stock_fxFloat32Setter(the, data, offset, value, endian);
}

void fxFloat64Setter(txMachine *the, txSlot *data, txInteger offset, txSlot *value, int endian) {
  value->value.number = canonical(value->value.number);
  stock_fxFloat64Setter(the, data, offset, value, endian);
}
