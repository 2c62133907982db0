// The steps of the programs that regular expressions are compiled to.
#ifndef REGEXP_H
#define REGEXP_H

#include "engine.h"

#define UNBOUNDED INT32_MAX

// Each is followed by the byte offset of the step that comes next, then by the operands named here.
enum {
  MATCH,
  LOOK,         // The assertion's number.
  LOOK_END,     // The same.
  LOOK_NOT,     // The same, and the step after the assertion.
  LOOK_NOT_END, // Only the number.
  GROUP,        // The group's number, for this and the next five.
  GROUP_END,
  GROUP_BACKWARD,
  GROUP_BACKWARD_END,
  REPEAT_GROUP,
  REPEAT_GROUP_BACKWARD,
  SET, // How many bounds there are, then each range's first and one past its last.
  SET_BACKWARD,
  EITHER, // The other step.
  EMPTY,
  LINE_START,
  LINE_END,
  LOOP,        // The loop's number, minimum and maximum.
  LOOP_GREEDY, // The loop's number, the step after it, and its first and last group.
  LOOP_LAZY,   // The same.
  LOOP_END,    // The loop's number.
  WORD_EDGE,
  NOT_WORD_EDGE,
};

#endif
