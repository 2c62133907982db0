// Runs the programs that XS compiles regular expressions to.
//
// XS's own matcher copies every capture at every choice, leaves native addresses in the heap, and
// takes unbounded memory. This one logs what it overwrites, on a stack that has a counted limit.
#include "regexp.h"

#define TRAIL_ENTRIES_MAX (1 << 24)
#define UNSET -1

typedef struct {
  enum { UNDO, CHOICE, LAZY_CHOICE, SHORTER } kind;
  txInteger step;   // For UNDO, the register.
  txInteger offset; // For UNDO, its old value.
  txInteger least;  // For SHORTER, which gives back one byte at a time, where it stops.
} Entry;

static Entry *trail;
static size_t trail_capacity;

typedef struct {
  const txInteger *program;
  const txU1 *text;
  txInteger size, flags;
  // Two for each group; then for each assertion its offset and the trail's depth; then for each
  // loop its minimum, its maximum and where its turn began.
  txInteger *registers;
  txInteger first_assertion, first_loop;
  size_t depth;
} Matcher;

static inline void record(Matcher *m, Entry entry) {
  if (unlikely(m->depth == trail_capacity)) {
    if (trail_capacity == TRAIL_ENTRIES_MAX) {
      fault(FAULT_HEAP);
    }
    trail_capacity = trail_capacity ? 2 * trail_capacity : 1024;
    trail = resize_lasting(trail, trail_capacity * sizeof entry);
  }
  trail[m->depth++] = entry;
}

static inline void set(Matcher *m, txInteger number, txInteger value) {
  record(m, (Entry){UNDO, number, m->registers[number]});
  m->registers[number] = value;
}

static txInteger read_wide(const Matcher *m, txInteger *offset) {
  txInteger character;
  char *at = (char *)m->text + *offset;
  *offset += (m->flags & XS_REGEXP_U ? fxCESU8Decode : fxUTF8Decode)(at, &character) - at;
  return m->flags & XS_REGEXP_I ? fxCharCaseCanonicalize(character, m->flags & XS_REGEXP_U)
                                : character;
}

static inline txInteger read_forward(const Matcher *m, txInteger *offset) {
  bool is_plain = m->text[*offset] < 0x80 && !(m->flags & XS_REGEXP_I);
  return likely(is_plain) ? m->text[(*offset)++] : read_wide(m, offset);
}

static inline txInteger read_backward(const Matcher *m, txInteger *offset) {
  const txU1 *at = m->text + *offset - 1;
  while (at > m->text && (*at & 0xc0) == 0x80) {
    at--;
  }
  bool ends_pair = at - m->text >= 3 && at[0] == 0xed && at[1] >= 0xb0 && at[-3] == 0xed &&
                   (at[-2] & 0xf0) == 0xa0;
  *offset = at - m->text - (ends_pair && m->flags & XS_REGEXP_U ? 3 : 0);
  return read_forward(m, &(txInteger){*offset});
}

static inline bool contains(const txInteger *set, txInteger character) {
  size_t low = 0, high = set[0] / 2;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (character < set[1 + 2 * middle]) {
      high = middle;
    } else if (character >= set[2 + 2 * middle]) {
      low = middle + 1;
    } else {
      return true;
    }
  }
  return false;
}

static const txInteger line_ends[] = {6, '\n', '\n' + 1, '\r', '\r' + 1, 0x2028, 0x202a};
static const txInteger word_parts[] = {8, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1};

static inline bool precedes(const Matcher *m, const txInteger *set, txInteger offset) {
  return offset && contains(set, read_backward(m, &offset));
}

static inline bool follows(const Matcher *m, const txInteger *set, txInteger offset) {
  return offset < m->size && contains(set, read_forward(m, &offset));
}

static inline const txInteger *step_at(const Matcher *m, txInteger step) {
  return m->program + step / sizeof(txInteger);
}

static bool repeats_group(const Matcher *m, txInteger group, bool backward, txInteger *offset) {
  txInteger from = m->registers[2 * group], to = m->registers[2 * group + 1];
  while (from != UNSET && from < to) {
    charge(2);
    if (*offset == (backward ? 0 : m->size) ||
        (backward ? read_backward(m, offset) != read_backward(m, &to)
                  : read_forward(m, offset) != read_forward(m, &from))) {
      return false;
    }
  }
  return true;
}

static inline txInteger begin_turn(Matcher *m, const txInteger *loop, txInteger offset) {
  set(m, m->first_loop + 3 * loop[2] + 2, offset);
  for (txInteger number = 2 * loop[4]; number <= 2 * loop[5] + 1; number++) {
    charge(1);
    set(m, number, UNSET);
  }
  return loop[1];
}

// A greedy loop over one set, while that takes ASCII, needs one entry and no registers. Returns the
// step after the loop, or 0 if the loop is of another kind or would go on.
static inline txInteger take_run(Matcher *m, const txInteger *start, txInteger *offset) {
  const txInteger *loop = step_at(m, start[1]), *body = step_at(m, loop[1]);
  if (*loop != LOOP_GREEDY || *body != SET || *step_at(m, body[1]) != LOOP_END ||
      step_at(m, body[1])[2] != start[2] || m->flags & XS_REGEXP_I) {
    return 0;
  }
  txInteger end = *offset, limit = m->size - end > start[4] ? end + start[4] : m->size;
  while (end < limit && m->text[end] < 0x80 && contains(body + 2, m->text[end])) {
    end++;
  }
  charge(end - *offset);
  if (end - *offset < start[3] || (end < limit && m->text[end] >= 0x80)) {
    return 0;
  }
  if (end - *offset > start[3]) {
    record(m, (Entry){SHORTER, loop[3], end, *offset + start[3]});
  }
  *offset = end;
  return loop[3];
}

// Nothing may backtrack into an assertion that has held, but its captures must still be undone.
static void drop_choices(Matcher *m, size_t depth) {
  charge(m->depth - depth);
  for (size_t i = depth; i < m->depth; i++) {
    if (trail[i].kind == UNDO) {
      trail[depth++] = trail[i];
    }
  }
  m->depth = depth;
}

// Returns the step of the latest choice, or 0 if none is left.
static inline txInteger backtrack(Matcher *m, txInteger *offset) {
  while (m->depth) {
    Entry entry = trail[--m->depth];
    if (entry.kind == UNDO) {
      m->registers[entry.step] = entry.offset;
      continue;
    }
    *offset = entry.offset - (entry.kind == SHORTER);
    if (entry.kind == SHORTER && *offset > entry.least) {
      trail[m->depth++].offset = *offset;
    }
    return entry.kind == LAZY_CHOICE ? begin_turn(m, step_at(m, entry.step), *offset) : entry.step;
  }
  return 0;
}

// Returns the next step, or 0 if this one fails.
static inline txInteger take_step(Matcher *m, txInteger step, txInteger *offset) {
  const txInteger *at = step_at(m, step);
  switch (*at) {
  case SET:
    return *offset < m->size && contains(at + 2, read_forward(m, offset)) ? at[1] : 0;
  case SET_BACKWARD:
    return *offset && contains(at + 2, read_backward(m, offset)) ? at[1] : 0;
  case EITHER:
    record(m, (Entry){CHOICE, at[2], *offset});
    return at[1];
  case GROUP:
  case GROUP_END:
  case GROUP_BACKWARD:
  case GROUP_BACKWARD_END:
    set(m, 2 * at[2] + (*at == GROUP_END || *at == GROUP_BACKWARD), *offset);
    return at[1];
  case REPEAT_GROUP:
  case REPEAT_GROUP_BACKWARD:
    return repeats_group(m, at[2], *at == REPEAT_GROUP_BACKWARD, offset) ? at[1] : 0;
  case LINE_START:
    return !*offset || (m->flags & XS_REGEXP_M && precedes(m, line_ends, *offset)) ? at[1] : 0;
  case LINE_END:
    return *offset == m->size || (m->flags & XS_REGEXP_M && follows(m, line_ends, *offset)) ? at[1]
                                                                                            : 0;
  case WORD_EDGE:
  case NOT_WORD_EDGE: {
    bool is_edge = precedes(m, word_parts, *offset) != follows(m, word_parts, *offset);
    return is_edge == (*at == WORD_EDGE) ? at[1] : 0;
  }
  case LOOK:
  case LOOK_NOT:
    set(m, m->first_assertion + 2 * at[2], *offset);
    set(m, m->first_assertion + 2 * at[2] + 1, m->depth + 1);
    if (*at == LOOK_NOT) {
      record(m, (Entry){CHOICE, at[3], *offset});
    }
    return at[1];
  case LOOK_END:
    *offset = m->registers[m->first_assertion + 2 * at[2]];
    drop_choices(m, m->registers[m->first_assertion + 2 * at[2] + 1]);
    return at[1];
  case LOOK_NOT_END:
    drop_choices(m, m->registers[m->first_assertion + 2 * at[1] + 1]);
    return 0;
  case LOOP: {
    txInteger after = take_run(m, at, offset);
    if (!after) {
      set(m, m->first_loop + 3 * at[2], at[3]);
      set(m, m->first_loop + 3 * at[2] + 1, at[4]);
    }
    return after ? after : at[1];
  }
  case LOOP_GREEDY:
  case LOOP_LAZY: {
    txInteger *bounds = &m->registers[m->first_loop + 3 * at[2]];
    if (!bounds[0] && bounds[1]) {
      record(m, *at == LOOP_LAZY ? (Entry){LAZY_CHOICE, step, *offset}
                                 : (Entry){CHOICE, at[3], *offset});
    }
    return !bounds[1] || (!bounds[0] && *at == LOOP_LAZY) ? at[3] : begin_turn(m, at, *offset);
  }
  case LOOP_END: {
    txInteger number = m->first_loop + 3 * at[2], *bounds = &m->registers[number];
    if (bounds[0]) {
      set(m, number, bounds[0] - 1);
    } else if (bounds[2] == *offset) {
      return 0;
    }
    if (bounds[1] != UNBOUNDED) {
      set(m, number + 1, bounds[1] - 1);
    }
    return at[1];
  }
  default:
    return at[1];
  }
}

// A program starts with its flags, its count of groups, their names, and its counts of assertions
// and loops. On a match, `captures` gets two byte offsets for each group.
txBoolean fxMatchRegExp(void *the, txInteger *program, txInteger *captures, txString text,
                        txInteger start) {
  txInteger groups = program[1], first_step = (4 + groups) * sizeof(txInteger);
  Matcher m = {program, (txU1 *)text, measure(text).bytes, program[0]};
  m.first_assertion = 2 * groups;
  m.first_loop = m.first_assertion + 2 * program[2 + groups];
  size_t size = (m.first_loop + 3 * program[3 + groups]) * sizeof(txInteger);
  m.registers = c_memset(allocate(size), UNSET, size);
  bool tries_once =
      m.flags & XS_REGEXP_Y || (*step_at(&m, first_step) == LINE_START && !(m.flags & XS_REGEXP_M));

  txInteger step = 0, offset = 0;
  while (start >= 0 && start <= m.size) {
    for (step = first_step, offset = start; step && *step_at(&m, step) != MATCH;) {
      charge(1);
      step = take_step(&m, step, &offset);
      step = step ? step : backtrack(&m, &offset);
    }
    if (step || tries_once || start == m.size) {
      break;
    }
    read_forward(&m, &start);
  }
  for (txInteger i = 0; step && i < 2 * groups; i++) {
    bool is_whole = m.registers[i & ~1] != UNSET && m.registers[i | 1] != UNSET;
    captures[i] = i == 0 ? start : i == 1 ? offset : is_whole ? m.registers[i] : UNSET;
  }
  release(m.registers);
  return step != 0;
}
