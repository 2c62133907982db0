#include "pattern.h"

static const txInteger all_but_line_ends[] = {8,        0,      '\n',   '\n' + 1,   '\r',
                                              '\r' + 1, 0x2028, 0x202a, CODE_POINTS};

void pattern_fail(Pattern *p, const char *error) {
  p->error = error;
  _longjmp(p->on_error, 1);
}

static Term *new_term(Term term) {
  Term *made = fxNewChunk(&machine, sizeof term);
  *made = term;
  return made;
}

static void adopt(Term *parent, Term *child) {
  child->before = parent->last;
  *(parent->last ? &parent->last->after : &parent->body) = child;
  parent->last = child;
}

static txInteger parse_decimal(Pattern *p) {
  int64_t number = 0;
  while (is_digit(*p->at)) {
    number = 10 * number + *p->at++ - '0';
    number = number > UNBOUNDED ? UNBOUNDED : number;
  }
  return number;
}

static txInteger parse_name_character(Pattern *p) {
  if (take(p, "\\u")) {
    return parse_unicode_escape(p, true);
  }
  if (is_lead_surrogate(*p->at) && is_trail_surrogate(p->at[1])) {
    p->at += 2;
    return join_surrogates(p->at[-2], p->at[-1]);
  }
  return *p->at == C_EOF ? C_EOF : *p->at++;
}

static txID parse_name(Pattern *p) {
  VECTOR(char) name = {0};
  do {
    txInteger character = parse_name_character(p);
    if (!(name.count ? fxIsIdentifierNext : fxIsIdentifierFirst)(character)) {
      pattern_fail(p, "invalid group name");
    }
    char bytes[6];
    for (char *at = bytes, *end = fxCESU8Encode(bytes, character); at < end; at++) {
      APPEND(name, *at);
    }
  } while (!take(p, ">"));
  APPEND(name, 0);
  return fxNewNameC(&machine, name.items);
}

txInteger pattern_group_named(const Pattern *p, txID name) {
  charge(p->names.count / 2);
  txInteger group = p->names.count - 1;
  while (group && p->names.items[group] != name) {
    group--;
  }
  return group;
}

static Term *parse_choice(Pattern *p);

static Term *parse_group(Pattern *p) {
  Term group = {ASSERTION};
  group.is_behind = take(p, "?<=") || (group.is_negative = take(p, "?<!"));
  if (group.is_behind || take(p, "?=") || (group.is_negative = take(p, "?!"))) {
    group.kind = ASSERTION;
  } else if (take(p, "?:")) {
    group.kind = SEQUENCE;
  } else {
    txID name = take(p, "?<") ? parse_name(p) : XS_NO_ID;
    if (name && pattern_group_named(p, name)) {
      pattern_fail(p, "duplicate group name");
    }
    group = (Term){CAPTURE, .group = p->names.count};
    APPEND(p->names, name);
  }
  group.body = group.last = parse_choice(p);
  if (!take(p, ")")) {
    pattern_fail(p, "missing )");
  }
  return new_term(group);
}

static Term *new_class_term(const Class *class) {
  Class *copy = fxNewChunk(&machine, sizeof *class);
  *copy = *class;
  return new_term((Term){CLASS, .class = copy});
}

static Term *parse_escape(Pattern *p) {
  if (is_digit(*p->at) && *p->at != '0') {
    const txInteger *digits = p->at;
    txInteger group = parse_decimal(p);
    if (group <= p->group_count) {
      return new_term((Term){REFERENCE, .group = group});
    }
    p->at = digits;
  }
  if (p->flags & (XS_REGEXP_U | XS_REGEXP_N) && take(p, "k<")) {
    return new_term((Term){REFERENCE, .name = parse_name(p)});
  }
  Class class = {0};
  if (parse_class_escape(p, &class)) {
    if (p->flags & XS_REGEXP_I && !(p->flags & REGEXP_V)) {
      class_fold(&class, is_unicode(p));
    }
    return new_class_term(&class);
  }
  return new_term((Term){CHARACTER, .character = parse_character_escape(p, false)});
}

// Takes nothing unless a whole quantifier follows.
static bool parse_quantifier(Pattern *p, Term *repeat) {
  const txInteger *start = p->at;
  if (is_among(*p->at, "*+?")) {
    repeat->least = *p->at == '+';
    repeat->most = *p->at++ == '?' ? 1 : UNBOUNDED;
    return true;
  }
  if (take(p, "{") && is_digit(*p->at)) {
    repeat->least = parse_decimal(p);
    repeat->most = !take(p, ",") ? repeat->least : is_digit(*p->at) ? parse_decimal(p) : UNBOUNDED;
    if (take(p, "}")) {
      return true;
    }
  }
  p->at = start;
  return false;
}

static Term *parse_atom(Pattern *p) {
  if (parse_quantifier(p, &(Term){0})) {
    pattern_fail(p, "nothing to repeat");
  }
  txInteger character = *p->at++;
  switch (character) {
  case '^':
    return new_term((Term){(int)LINE_START});
  case '$':
    return new_term((Term){(int)LINE_END});
  case '(':
    return parse_group(p);
  case '[': {
    Class class = parse_class(p);
    return new_class_term(&class);
  }
  case '.': {
    Class class = {0};
    class_add_bounds(&class,
                     p->flags & XS_REGEXP_S ? (txInteger[]){2, 0, CODE_POINTS} : all_but_line_ends);
    return new_class_term(&class);
  }
  case '\\':
    return take(p, "b")   ? new_term((Term){(int)WORD_EDGE})
           : take(p, "B") ? new_term((Term){(int)NOT_WORD_EDGE})
                          : parse_escape(p);
  }
  if (is_unicode(p) && is_among(character, "]{}")) {
    pattern_fail(p, "lone bracket");
  }
  return new_term((Term){CHARACTER, .character = character});
}

static Term *parse_term(Pattern *p) {
  Term repeat = {REPEAT, .first_group = p->names.count};
  Term *atom = parse_atom(p);
  bool may_repeat =
      atom->kind == ASSERTION ? !atom->is_behind && !is_unicode(p) : atom->kind >= CHARACTER;
  if (!may_repeat || !parse_quantifier(p, &repeat)) {
    return atom;
  }
  if (repeat.least > repeat.most) {
    pattern_fail(p, "numbers out of order in {}");
  }
  repeat.body = atom;
  repeat.last_group = p->names.count - 1;
  repeat.is_lazy = take(p, "?");
  return new_term(repeat);
}

static Term *parse_choice(Pattern *p) {
  descend(p);
  Term *choice = new_term((Term){CHOICE});
  do {
    adopt(choice, new_term((Term){SEQUENCE}));
    while (*p->at != C_EOF && *p->at != '|' && *p->at != ')') {
      adopt(choice->last, parse_term(p));
    }
  } while (take(p, "|"));
  p->depth--;
  return choice;
}

// The source as code points or, without the u and v flags, as code units.
static void decode(Pattern *p, char *source) {
  txInteger count = measure(source).units + 1;
  charge(6 * (int64_t)count); // This pays for reading each of them again too.
  txInteger *at = fxNewChunk(&machine, fxMultiplyChunkSizes(&machine, count, sizeof *at));
  p->start = p->at = at;
  do {
    source = (is_unicode(p) ? fxCESU8Decode : fxUTF8Decode)(source, at);
  } while (*at++ != C_EOF);
}

// What \1 and \k mean depends on groups that may come later.
static void count_groups(Pattern *p) {
  bool is_in_class = false;
  for (const txInteger *at = p->start; *at != C_EOF; at++) {
    if (*at == '\\' && at[1] != C_EOF) {
      at++;
    } else if (*at == '[' || *at == ']') {
      is_in_class = *at == '[';
    } else if (*at == '(' && !is_in_class) {
      bool is_named = at[1] == '?' && at[2] == '<' && at[3] != '=' && at[3] != '!';
      p->group_count += is_named || at[1] != '?';
      p->flags |= is_named ? XS_REGEXP_N : 0;
    }
  }
}

Term *pattern_parse(Pattern *p, char *source) {
  decode(p, source);
  count_groups(p);
  APPEND(p->names, XS_NO_ID);
  Term *root = parse_choice(p);
  if (*p->at != C_EOF) {
    pattern_fail(p, "unmatched )");
  }
  return root;
}
