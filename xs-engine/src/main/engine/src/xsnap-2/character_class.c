#include "character_class.h"

#define FIRST_ROOM_BYTES 48

void *enlarge(void *items, txInteger count, txInteger *room, txSize item_size) {
  *room = count ? 2 * count : FIRST_ROOM_BYTES / item_size;
  void *larger = fxNewChunk(&machine, fxMultiplyChunkSizes(&machine, *room, item_size));
  return count ? c_memcpy(larger, items, (size_t)count * item_size) : larger;
}

void class_add_range(Class *class, txInteger first, txInteger last) {
  APPEND(class->ranges, (Range){first, last + 1});
}

void class_add_bounds(Class *class, const txInteger *bounds) {
  for (txInteger i = 1; i < bounds[0]; i += 2) {
    APPEND(class->ranges, (Range){bounds[i], bounds[i + 1]});
  }
}

void class_add_string(Class *class, const txInteger *string) {
  if (string[0] == 1) {
    return class_add_range(class, string[1], string[1]);
  }
  APPEND(class->strings, string);
  class->may_have_strings = true;
}

void class_add_all(Class *class, const Class *other) {
  for (txInteger i = 0; i < other->ranges.count; i++) {
    APPEND(class->ranges, other->ranges.items[i]);
  }
  for (txInteger i = 0; i < other->strings.count; i++) {
    APPEND(class->strings, other->strings.items[i]);
  }
  class->may_have_strings |= other->may_have_strings;
}

static int compare_ranges(const void *a, const void *b) {
  return ((const Range *)a)->first - ((const Range *)b)->first;
}

static void sort_ranges(Class *class) {
  Range *ranges = class->ranges.items;
  txInteger count = class->ranges.count, kept = 0, in_order = 1;
  charge(count);
  while (in_order < count && ranges[in_order - 1].first <= ranges[in_order].first) {
    in_order++;
  }
  if (in_order < count) {
    metered_sort(ranges, count, sizeof *ranges, compare_ranges);
  }
  for (txInteger i = 0; i < count; i++) {
    if (!kept || ranges[i].first > ranges[kept - 1].end) {
      ranges[kept++] = ranges[i];
    } else if (ranges[i].end > ranges[kept - 1].end) {
      ranges[kept - 1].end = ranges[i].end;
    }
  }
  class->ranges.count = kept;
}

static int compare_strings(const void *a, const void *b) {
  const txInteger *x = *(const txInteger **)a, *y = *(const txInteger **)b;
  txInteger i = 0;
  while (i < x[0] && x[i] == y[i]) {
    i++;
  }
  charge(1 + i / 2);
  return y[i] - x[i];
}

static void sort_strings(Class *class) {
  if (class->strings.count > 1) {
    metered_sort(class->strings.items, class->strings.count, sizeof(txInteger *), compare_strings);
  }
}

void class_sort(Class *class) {
  sort_ranges(class);
  sort_strings(class);
}

void class_invert(Class *class) {
  sort_ranges(class);
  APPEND(class->ranges, (Range){CODE_POINTS, CODE_POINTS});
  txInteger kept = 0, first = 0;
  for (txInteger i = 0; i < class->ranges.count; i++) {
    Range range = class->ranges.items[i];
    if (first < range.first) {
      class->ranges.items[kept++] = (Range){first, range.first};
    }
    first = range.end;
  }
  class->ranges.count = kept;
}

static void keep_strings(Class *class, Class *other, bool if_in_other) {
  sort_strings(class);
  sort_strings(other);
  const txInteger **own = class->strings.items, **others = other->strings.items;
  txInteger kept = 0;
  for (txInteger i = 0, at = 0; i < class->strings.count; i++) {
    int order = 1;
    while (at < other->strings.count && (order = compare_strings(&own[i], &others[at])) > 0) {
      at++;
    }
    if (!order == if_in_other) {
      own[kept++] = own[i];
    }
  }
  charge(class->strings.count);
  class->strings.count = kept;
}

static void subtract_ranges(Class *class, const Class *other) {
  class_invert(class);
  class_add_all(class, &(Class){.ranges = other->ranges});
  class_invert(class);
}

void class_intersect(Class *class, Class *other) {
  class_invert(other);
  subtract_ranges(class, other);
  keep_strings(class, other, true);
  class->may_have_strings &= other->may_have_strings;
}

void class_subtract(Class *class, Class *other) {
  subtract_ranges(class, other);
  keep_strings(class, other, false);
}

void class_fold(Class *class, bool is_unicode) {
  sort_ranges(class);
  for (txInteger i = class->ranges.count; i--;) {
    Range range = class->ranges.items[i];
    for (txInteger at = range.first; (at = unicode_next_with_case(at, is_unicode)) < range.end;
         at++) {
      txInteger canonical = fxCharCaseCanonicalize(at, is_unicode);
      if (canonical < range.first || canonical >= range.end) {
        class_add_range(class, canonical, canonical);
      }
    }
  }
  for (txInteger i = 0; i < class->strings.count; i++) {
    const txInteger *string = class->strings.items[i];
    txInteger *folded = fxNewChunk(&machine, (1 + string[0]) * sizeof *string);
    charge(folded[0] = string[0]);
    for (txInteger at = 1; at <= string[0]; at++) {
      folded[at] = fxCharCaseCanonicalize(string[at], is_unicode);
    }
    class->strings.items[i] = folded;
  }
}
