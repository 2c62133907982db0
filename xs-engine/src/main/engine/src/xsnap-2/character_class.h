// The sets that a regular expression's classes stand for. Like all that its compiler makes, they
// lie in the heap, which meters and bounds them. No collection runs while it compiles.
#ifndef CHARACTER_CLASS_H
#define CHARACTER_CLASS_H

#include "unicode.h"

#define VECTOR(type)       \
  struct {                 \
    type *items;           \
    txInteger count, room; \
  }

#define APPEND(vector, ...)                                                               \
  ((vector).items =                                                                       \
       with_room((vector).items, (vector).count, &(vector).room, sizeof *(vector).items), \
   (vector).items[(vector).count++] = (__VA_ARGS__))

void *enlarge(void *items, txInteger count, txInteger *room, txSize item_size);

static inline void *with_room(void *items, txInteger count, txInteger *room, txSize item_size) {
  charge(1);
  return likely(count < *room) ? items : enlarge(items, count, room, item_size);
}

typedef struct {
  txInteger first, end;
} Range;

typedef struct {
  VECTOR(Range) ranges;
  VECTOR(const txInteger *) strings; // Lists of any length but one.
  bool may_have_strings;             // As the grammar sees it, which does not evaluate the class.
} Class;

// These leave a class's members in any order, and perhaps repeated.
void class_add_range(Class *class, txInteger first, txInteger last);
void class_add_bounds(Class *class, const txInteger *bounds);
void class_add_string(Class *class, const txInteger *string);
void class_add_all(Class *class, const Class *other);
void class_invert(Class *class);
void class_intersect(Class *class, Class *other);
void class_subtract(Class *class, Class *other);

// Adds the canonical form of each member, which is all that the matcher looks for.
void class_fold(Class *class, bool is_unicode);

// Puts the ranges in order and apart, and the strings from the longest to the shortest.
void class_sort(Class *class);

#endif
