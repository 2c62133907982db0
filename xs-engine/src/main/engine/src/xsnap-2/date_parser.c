// Date.parse reads the language's own format, what toString() and toUTCString() write, and their
// like, such as "12/25/2020 1:30 pm EST". XS's own lets a month be 13, and takes 12 for the year.
#include "built_ins.h"

#define ABSENT INT32_MIN
#define DIGITS_MAX 9
#define TIME_MAX 8.64e15

typedef struct {
  int year, month, day, hour, minute, second, millisecond;
  int offset; // Minutes ahead of UTC.
} Fields;

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static bool is_letter(char character) {
  return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static bool take(const char **at, char character) {
  bool is_there = **at == character;
  *at += is_there;
  return is_there;
}

// Takes a number if it has a count of digits in this range.
static bool take_number(const char **at, int least, int most, int *number) {
  int count = 0, value = 0;
  for (; count < most && is_digit((*at)[count]); count++) {
    value = 10 * value + (*at)[count] - '0';
  }
  if (count < least || is_digit((*at)[count])) {
    return false;
  }
  *at += count;
  *number = value;
  return true;
}

static int take_sign(const char **at) { return take(at, '-') ? -1 : take(at, '+'); }

static bool take_time(const char **at, int digits_min, Fields *fields) {
  if (!take_number(at, digits_min, 2, &fields->hour) || !take(at, ':') ||
      !take_number(at, digits_min, 2, &fields->minute)) {
    return false;
  }
  if (!take(at, ':')) {
    return true;
  }
  if (!take_number(at, digits_min, 2, &fields->second)) {
    return false;
  }
  if (!take(at, '.')) {
    return true;
  }
  const char *fraction = *at;
  for (int weight = 100; is_digit(**at); weight /= 10) {
    fields->millisecond += weight * (*(*at)++ - '0');
  }
  return *at > fraction;
}

// After its sign: hhmm, hh:mm or, outside the language's format, only the hours.
static bool take_offset(const char **at, int sign, bool is_strict, Fields *fields) {
  int hours, minutes = 0;
  if (take_number(at, 4, 4, &hours)) {
    minutes = hours % 100;
    hours /= 100;
  } else if (!take_number(at, 1 + is_strict, 2, &hours) ||
             (take(at, ':') ? !take_number(at, 2, 2, &minutes) : is_strict)) {
    return false;
  }
  fields->offset = sign * (60 * hours + minutes);
  return hours < 24 && minutes < 60;
}

static bool parse_standard(const char *at, Fields *fields) {
  *fields = (Fields){.month = 1, .day = 1};
  int sign = take_sign(&at), digits = sign ? 6 : 4;
  if (!take_number(&at, digits, digits, &fields->year) || (sign < 0 && !fields->year)) {
    return false;
  }
  fields->year *= sign < 0 ? -1 : 1;
  if ((take(&at, '-') && !take_number(&at, 2, 2, &fields->month)) ||
      (take(&at, '-') && !take_number(&at, 2, 2, &fields->day))) {
    return false;
  }
  if ((take(&at, 'T') || take(&at, 't')) &&
      (!take_time(&at, 2, fields) ||
       (!take(&at, 'Z') && !take(&at, 'z') && (sign = take_sign(&at)) &&
        !take_offset(&at, sign, true, fields)))) {
    return false;
  }
  return !*at;
}

// The other formats, whose parts may come in any order.
typedef struct {
  Fields fields;
  struct {
    int value, digits;
  } numbers[3];
  int count;
  bool has_time, has_zone;
} Parts;

// Returns the place of a word's first three letters among names of three letters, or -1.
static int place_among(const char *names, const char *word, size_t length) {
  char key[] = "   ";
  for (size_t i = 0; i < length && i < 3; i++) {
    key[i] = word[i] | 0x20;
  }
  for (int place = 0; names[3 * place]; place++) {
    if (!memcmp(names + 3 * place, key, 3)) {
      return place;
    }
  }
  return -1;
}

static bool take_word(const char **at, Parts *parts) {
  static const int zone_hours[] = {0, 0, 0, 0, -5, -4, -6, -5, -7, -6, -8, -7};
  const char *word = *at;
  while (is_letter(**at)) {
    ++*at;
  }
  size_t length = *at - word;
  Fields *fields = &parts->fields;
  int month = place_among("janfebmaraprmayjunjulaugsepoctnovdec", word, length);
  int zone = length > 3 ? -1 : place_among("z  ut utcgmtestedtcstcdtmstmdtpstpdt", word, length);
  int half = place_among("am pm ", word, length);
  if (month >= 0 && fields->month == ABSENT) {
    fields->month = month + 1;
  } else if (zone >= 0) {
    fields->offset = 60 * zone_hours[zone];
    parts->has_zone = true;
  } else if (half >= 0 && parts->has_time && fields->hour <= 12) {
    fields->hour = fields->hour % 12 + 12 * half;
  } else {
    return place_among("sunmontuewedthufrisat", word, length) >= 0;
  }
  return true;
}

static bool take_date_number(const char **at, int sign, Parts *parts) {
  const char *start = *at;
  if (parts->count == COUNT(parts->numbers) ||
      !take_number(at, 1, DIGITS_MAX, &parts->numbers[parts->count].value)) {
    return false;
  }
  parts->numbers[parts->count].value *= sign;
  parts->numbers[parts->count++].digits = *at - start;
  return sign > 0 || parts->numbers[parts->count - 1].value;
}

static bool take_part(const char **at, bool follows_space, Parts *parts) {
  if (is_letter(**at)) {
    return take_word(at, parts);
  }
  if (is_digit(**at) && ((*at)[1] == ':' || (is_digit((*at)[1]) && (*at)[2] == ':'))) {
    bool is_first = !parts->has_time;
    parts->has_time = true;
    return is_first && take_time(at, 1, &parts->fields);
  }
  if (is_digit(**at)) {
    return take_date_number(at, 1, parts);
  }
  int sign = take_sign(at);
  if (sign && (parts->has_time || parts->has_zone)) {
    return take_offset(at, sign, false, &parts->fields);
  }
  if (sign) {
    return sign < 0 && (!follows_space || take_date_number(at, -1, parts));
  }
  if (take(at, '(')) {
    *at = strchrnul(*at, ')');
    return take(at, ')');
  }
  return (txU1) * *at <= ' ' || strchr(",/.", **at) ? ++*at : false;
}

// A year comes first if it cannot be a month or a day, and else last.
static bool arrange(Parts *parts) {
  Fields *fields = &parts->fields;
  int wanted = fields->month == ABSENT ? 3 : 2;
  bool is_year_first = parts->numbers[0].digits > 2 || parts->numbers[0].value > 31;
  if (!parts->count || (parts->count != wanted && !(is_year_first && parts->count == wanted - 1))) {
    return false;
  }
  int year = is_year_first ? 0 : wanted - 1, next = is_year_first;
  fields->year = parts->numbers[year].value;
  if (parts->numbers[year].digits <= 2 && fields->year >= 0) {
    fields->year += fields->year < 50 ? 2000 : 1900;
  }
  if (fields->month == ABSENT) {
    fields->month = parts->numbers[next++].value;
  }
  fields->day = next < parts->count ? parts->numbers[next].value : 1;
  return true;
}

static bool parse_other(const char *text, Fields *fields) {
  Parts parts = {.fields.month = ABSENT};
  for (const char *at = text; *at;) {
    charge(12);
    if (!take_part(&at, at == text || at[-1] == ' ', &parts)) {
      return false;
    }
  }
  bool is_date = arrange(&parts);
  *fields = parts.fields;
  return is_date;
}

// Years are counted from March here, so that a leap day comes last.
static int64_t days_since_1970(int64_t year, int month, int day) {
  year += 400 * 10000000ll - (month < 3);
  int64_t days =
      365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day;
  return days - 146097 * 10000000ll - 719469;
}

static double time_of(Fields f) {
  bool ends_day = f.hour == 24 && !f.minute && !f.second && !f.millisecond;
  if (f.month < 1 || f.month > 12 || f.day < 1 || f.day > 31 || (f.hour > 23 && !ends_day) ||
      f.minute > 59 || f.second > 59) {
    return NAN;
  }
  double minutes =
      (days_since_1970(f.year, f.month, f.day) * 24 + f.hour) * 60 + f.minute - f.offset;
  double time = (minutes * 60 + f.second) * 1000 + f.millisecond;
  return fabs(time) <= TIME_MAX ? time : NAN;
}

void fx_Date_parse(txMachine *the) {
  const char *text = fxToString(the, argument(the, 0));
  charge(20 + measure(text).bytes);
  Fields fields;
  fxNumber(the, mxResult,
           parse_standard(text, &fields) || parse_other(text, &fields) ? time_of(fields) : NAN);
}
