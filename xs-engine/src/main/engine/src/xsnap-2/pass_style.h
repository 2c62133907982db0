// How a value passes between vats, as Endo's passStyleOf has it.
#ifndef PASS_STYLE_H
#define PASS_STYLE_H

#include "built_ins.h"
#include "properties.h"

// quick-marshal.js lists the same.
typedef enum { UNUSUAL, COPY_ARRAY, COPY_RECORD, TAGGED, PROMISE, REMOTABLE } Style;

// Checks an object and all that it holds. What is not plain data it leaves to `stock`, Endo's own
// function, which may throw.
Style check_passable(txSlot *value, txSlot *stock);

// Of an object that has passed, alone or within another.
static inline bool has_passed(const txSlot *instance) { return instance->flag & CHECKED_PASSABLE; }
Style style_of_passed(txSlot *instance);

#endif
