// Compiles a regular expression to the program that regexp.c runs. XS's own compiler lacks the v
// flag and most of Annex B, and gets some classes wrong.
#include "pattern.h"

#define SOURCE_SHOWN_MAX 60

typedef struct {
  Pattern *pattern;
  VECTOR(txInteger) words;
  txInteger assertions, loops;
} Program;

// A step's offset in bytes, were it to come next.
static txInteger here(const Program *program) { return program->words.count * sizeof(txInteger); }

static txInteger *word_at(Program *program, txInteger step) {
  return &program->words.items[step / sizeof(txInteger)];
}

static void put(Program *program, txInteger word) { APPEND(program->words, word); }

// Writes a step that leads to whatever is written next, and returns its offset.
static txInteger put_step(Program *program, const txInteger *words, size_t count) {
  txInteger step = here(program);
  put(program, words[0]);
  put(program, step + (count + 1) * sizeof *words);
  for (size_t i = 1; i < count; i++) {
    put(program, words[i]);
  }
  return step;
}

#define STEP(...) put_step(program, (txInteger[]){__VA_ARGS__}, COUNT(((txInteger[]){__VA_ARGS__})))

static void put_character(Program *program, txInteger character, bool is_backward) {
  if (program->pattern->flags & XS_REGEXP_I) {
    character = fxCharCaseCanonicalize(character, is_unicode(program->pattern));
  }
  STEP(is_backward ? SET_BACKWARD : SET, 2, character, character + 1);
}

static void put_ranges(Program *program, const Class *class, bool is_backward) {
  txInteger step = STEP(is_backward ? SET_BACKWARD : SET, 2 * class->ranges.count);
  for (txInteger i = 0; i < class->ranges.count; i++) {
    put(program, class->ranges.items[i].first);
    put(program, class->ranges.items[i].end);
  }
  word_at(program, step)[1] = here(program);
}

// Ends a branch that began with that EITHER. The steps that leave a choice's branches are chained,
// from `exits` on, until end_choice() knows where they lead.
static txInteger end_branch(Program *program, txInteger either, txInteger exits) {
  txInteger exit = STEP(EMPTY);
  word_at(program, exit)[1] = exits;
  word_at(program, either)[2] = here(program);
  return exit;
}

static void end_choice(Program *program, txInteger exits) {
  while (exits) {
    txInteger *next = &word_at(program, exits)[1];
    exits = *next;
    *next = here(program);
  }
}

// The longest member that matches comes first, so the empty string follows the characters.
static void put_class(Program *program, Class *class, bool is_backward) {
  class_sort(class);
  txInteger exits = 0, i = 0;
  for (; i < class->strings.count && class->strings.items[i][0]; i++) {
    const txInteger *string = class->strings.items[i];
    txInteger either = STEP(EITHER, 0);
    for (txInteger at = 0; at < string[0]; at++) {
      put_character(program, string[is_backward ? string[0] - at : 1 + at], is_backward);
    }
    exits = end_branch(program, either, exits);
  }
  txInteger or_empty = i < class->strings.count ? STEP(EITHER, 0) : 0;
  put_ranges(program, class, is_backward);
  end_choice(program, or_empty ? end_branch(program, or_empty, exits) : exits);
}

static void put_term(Program *program, const Term *term, bool is_backward);

static void put_choice(Program *program, const Term *choice, bool is_backward) {
  txInteger exits = 0;
  for (const Term *branch = choice->body; branch != choice->last; branch = branch->after) {
    txInteger either = STEP(EITHER, 0);
    put_term(program, branch, is_backward);
    exits = end_branch(program, either, exits);
  }
  put_term(program, choice->last, is_backward);
  end_choice(program, exits);
}

static void put_assertion(Program *program, const Term *term) {
  txInteger number = program->assertions++;
  txInteger look = term->is_negative ? STEP(LOOK_NOT, number, 0) : STEP(LOOK, number);
  put_term(program, term->body, term->is_behind);
  if (term->is_negative) {
    put(program, LOOK_NOT_END);
    put(program, number);
    word_at(program, look)[3] = here(program);
  } else {
    STEP(LOOK_END, number);
  }
}

static void put_repeat(Program *program, const Term *term, bool is_backward) {
  txInteger number = program->loops++;
  STEP(LOOP, number, term->least, term->most);
  txInteger turn =
      STEP(term->is_lazy ? LOOP_LAZY : LOOP_GREEDY, number, 0, term->first_group, term->last_group);
  put_term(program, term->body, is_backward);
  txInteger end = STEP(LOOP_END, number);
  word_at(program, end)[1] = turn;
  word_at(program, turn)[3] = here(program);
}

static void put_reference(Program *program, const Term *term, bool is_backward) {
  txInteger group = term->group ? term->group : pattern_group_named(program->pattern, term->name);
  if (!group || group >= program->pattern->names.count) {
    pattern_fail(program->pattern, "reference to no group");
  }
  STEP(is_backward ? REPEAT_GROUP_BACKWARD : REPEAT_GROUP, group);
}

static void put_term(Program *program, const Term *term, bool is_backward) {
  switch (term->kind) {
  case CHARACTER:
    return put_character(program, term->character, is_backward);
  case CLASS:
    return put_class(program, term->class, is_backward);
  case SEQUENCE:
    for (term = is_backward ? term->last : term->body; term;
         term = is_backward ? term->before : term->after) {
      put_term(program, term, is_backward);
    }
    return;
  case CHOICE:
    return put_choice(program, term, is_backward);
  case CAPTURE:
    STEP(is_backward ? GROUP_BACKWARD : GROUP, term->group);
    put_term(program, term->body, is_backward);
    STEP(is_backward ? GROUP_BACKWARD_END : GROUP_END, term->group);
    return;
  case REFERENCE:
    return put_reference(program, term, is_backward);
  case ASSERTION:
    return put_assertion(program, term);
  case REPEAT:
    return put_repeat(program, term, is_backward);
  default:
    STEP(term->kind);
  }
}

static txInteger *compile(Pattern *p, char *source) {
  Term *root = pattern_parse(p, source);
  txInteger groups = p->names.count;
  txInteger first_words[128]; // Most programs fit.
  Program program = {p, {first_words, 0, COUNT(first_words)}};
  put(&program, p->flags);
  put(&program, groups);
  for (txInteger group = 0; group < groups + 2; group++) {
    put(&program, group < groups ? p->names.items[group] : 0);
  }
  put_term(&program, root, false);
  put(&program, MATCH);
  program.words.items[2 + groups] = program.assertions;
  program.words.items[3 + groups] = program.loops;
  return c_memcpy(fxNewChunk(&machine, here(&program)), program.words.items, here(&program));
}

// A heap that xsnap-1 made has no way to report the v flag, and would lose it in each copy.
static bool knows_v_flag(txMachine *the) {
  return mxBehaviorGetProperty(the, mxRegExpPrototype.value.reference, fxID(the, "unicodeSets"), 0,
                               XS_OWN);
}

static void parse_flags(Pattern *p, const char *text) {
  static const char letters[] = "dgimsuvy";
  static const txInteger flags[] = {XS_REGEXP_D,
                                    XS_REGEXP_G,
                                    XS_REGEXP_I,
                                    XS_REGEXP_M,
                                    XS_REGEXP_S,
                                    XS_REGEXP_U,
                                    XS_REGEXP_U | REGEXP_V,
                                    XS_REGEXP_Y};
  for (; *text; text++) {
    const char *letter = strchr(letters, *text);
    if (!letter || p->flags & flags[letter - letters] ||
        (*letter == 'v' && !knows_v_flag(&machine))) {
      pattern_fail(p, "invalid flags");
    }
    p->flags |= flags[letter - letters];
  }
}

// XS cuts a message short at its last byte of ASCII, so the reason comes last.
static void describe_error(const Pattern *p, char *source, char *message, txInteger room) {
  int shown = strnlen(source, SOURCE_SHOWN_MAX);
  while (shown && (source[shown] & 0xc0) == 0x80) {
    shown--;
  }
  snprintf(message, room, "/%.*s%s/: %s", shown, source, source[shown] ? "..." : "", p->error);
}

// The lexer calls this with no `code`, to check a literal.
txBoolean fxCompileRegExp(void *the, txString source, txString flags, txInteger **code,
                          txInteger **captures, txString message, txInteger room) {
  static Pattern pattern; // A local could lose its value in the jump. Compiling never nests.
  pattern = (Pattern){0};
  charge(20);
  if (_setjmp(pattern.on_error)) {
    describe_error(&pattern, source, message, room);
    return false;
  }
  parse_flags(&pattern, flags);
  txInteger *program = compile(&pattern, source);
  if (code) {
    *code = program;
    *captures = fxNewChunk(&machine, 2 * pattern.names.count * sizeof **captures);
  }
  return true;
}
