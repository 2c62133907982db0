// A regular expression's source as a tree, by the grammar of ES2024 with Annex B.
#ifndef PATTERN_H
#define PATTERN_H

#include "character_class.h"
#include "regexp.h"

// The v flag, which sets XS_REGEXP_U as well. XS leaves a bit of its own at 1 << 8.
#define REGEXP_V (1 << 9)

typedef struct Term {
  // A step's own number stands for an assertion that has no operands.
  enum {
    CHARACTER = NOT_WORD_EDGE + 1,
    CLASS,
    SEQUENCE,
    CHOICE,
    CAPTURE,
    REFERENCE,
    ASSERTION,
    REPEAT
  } kind;
  struct Term *body, *last;    // Its first and last child.
  struct Term *before, *after; // Its siblings.
  union {
    txInteger character;
    Class *class;
    struct {
      txInteger group; // 0 in a reference by name.
      txID name;
    };
    struct {
      bool is_behind, is_negative;
    };
    struct {
      txInteger least, most, first_group, last_group;
      bool is_lazy;
    };
  };
} Term;

typedef struct {
  txInteger flags;
  const txInteger *start, *at; // The source, which ends with C_EOF.
  txInteger depth;
  txInteger group_count; // In the whole source, and not counting the match itself.
  VECTOR(txID) names;    // Of the groups so far, from the match itself on.
  const char *error;
  jmp_buf on_error;
} Pattern;

_Noreturn void pattern_fail(Pattern *p, const char *error);

// pattern.c
Term *pattern_parse(Pattern *p, char *source);
txInteger pattern_group_named(const Pattern *p, txID name); // 0 if there is none.

// pattern_classes.c: each is called after the bracket or the backslash.
Class parse_class(Pattern *p);
bool parse_class_escape(Pattern *p,
                        Class *class); // Returns false if the escape is of another kind.
txInteger parse_character_escape(Pattern *p, bool is_in_class);
txInteger parse_unicode_escape(Pattern *p, bool is_unicode); // After the u. Negative if malformed.

#define PATTERN_DEPTH_MAX 5000

static inline void descend(Pattern *p) {
  if (++p->depth > PATTERN_DEPTH_MAX) {
    pattern_fail(p, "nested too deeply");
  }
}

static inline bool is_unicode(const Pattern *p) { return p->flags & XS_REGEXP_U; }

static inline bool is_digit(txInteger character) { return character >= '0' && character <= '9'; }

static inline bool is_among(txInteger character, const char *characters) {
  return character > 0 && character < 0x80 && strchr(characters, character);
}

static inline bool take(Pattern *p, const char *text) {
  size_t i = 0;
  while (text[i] && p->at[i] == text[i]) {
    i++;
  }
  p->at += text[i] ? 0 : i;
  return !text[i];
}

static inline txInteger join_surrogates(txInteger lead, txInteger trail) {
  return 0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff);
}

#endif
