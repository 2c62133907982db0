// All that depends on the version of Unicode, except normalize().
#include "unicode.h"

#include <sys/param.h>

#define SEARCH_COMPUTRONS 4
#define MAPPED_MAX 3

#define SIGMA 0x3a3
#define FINAL_SIGMA 0x3c2
#define ZERO_WIDTH_NON_JOINER 0x200c
#define ZERO_WIDTH_JOINER 0x200d

typedef struct {
  txInteger from, to[MAPPED_MAX];
} Mapping;

#include "unicode.tables" // From unicode-tables.js.

typedef struct {
  const Mapping *first, *end;
} Table;

#define TABLE(mappings) ((Table){mappings, mappings + COUNT(mappings)})

static int compare_name(const void *name, const void *property) {
  return strcmp(name, ((const UnicodeProperty *)property)->name);
}

const UnicodeProperty *unicode_property(const char *name) {
  charge(40);
  return bsearch(name, properties, COUNT(properties), sizeof *properties, compare_name);
}

static bool has(const txInteger *bounds, txInteger character) {
  charge(SEARCH_COMPUTRONS);
  size_t passed = 0;
  for (size_t end = bounds[0]; passed < end;) {
    size_t middle = (passed + end) / 2;
    if (bounds[1 + middle] <= character) {
      passed = middle + 1;
    } else {
      end = middle;
    }
  }
  return passed % 2;
}

static bool is_ascii_letter(txU4 character) { return (character | 0x20) - 'a' < 26; }

txBoolean fxIsIdentifierFirst(txU4 character) {
  return character < 0x80 ? is_ascii_letter(character) || character == '$' || character == '_'
                          : has(ID_START, character);
}

txBoolean fxIsIdentifierNext(txU4 character) {
  return character < 0x80 ? fxIsIdentifierFirst(character) || character - '0' < 10
                          : has(ID_CONTINUE, character) || character == ZERO_WIDTH_NON_JOINER ||
                                character == ZERO_WIDTH_JOINER;
}

static const Mapping *first_from(Table table, txInteger character) {
  charge(SEARCH_COMPUTRONS);
  while (table.first < table.end) {
    const Mapping *middle = table.first + (table.end - table.first) / 2;
    if (middle->from < character) {
      table.first = middle + 1;
    } else {
      table.end = middle;
    }
  }
  return table.first;
}

static Mapping map(Table table, txInteger character) {
  const Mapping *found = first_from(table, character);
  return found < table.end && found->from == character ? *found : (Mapping){character, {character}};
}

static txInteger map_ascii(txInteger character, bool is_upper) {
  return !is_ascii_letter(character) ? character : is_upper ? character & ~0x20 : character | 0x20;
}

txInteger fxCharCaseCanonicalize(txInteger character, txBoolean is_unicode) {
  if (character < 0x80) {
    return map_ascii(character, !is_unicode);
  }
  if (is_unicode) {
    return map(TABLE(to_folded), character).to[0];
  }
  Mapping upper = map(TABLE(to_upper), character);
  return upper.to[1] || upper.to[0] < 0x80 ? character : upper.to[0];
}

txInteger unicode_next_with_case(txInteger character, bool is_unicode) {
  Table table = is_unicode ? TABLE(to_folded) : TABLE(to_upper);
  const Mapping *found = first_from(table, character);
  return found < table.end ? found->from : CODE_POINTS;
}

static bool is_cased_ahead(char *text) {
  txInteger character;
  do {
    text = fxCESU8Decode(text, &character);
  } while (has(CASE_IGNORABLE, character));
  return has(CASED, character);
}

// Returns the size of the text in the other case, and writes that unless `out` is NULL.
static size_t change_case(char *text, bool is_upper, char *out) {
  size_t size = 0;
  bool follows_cased = false;
  for (char *start = text; *start; start = text) {
    charge(1);
    txInteger character = *text++;
    Mapping mapping = {character, {map_ascii(character, is_upper)}};
    if (character & 0x80) {
      text = fxCESU8Decode(start, &character);
      mapping = map(is_upper ? TABLE(to_upper) : TABLE(to_lower), character);
    }
    if (character == SIGMA && !is_upper && follows_cased && !is_cased_ahead(text)) {
      mapping.to[0] = FINAL_SIGMA;
    }
    if (!is_upper && !has(CASE_IGNORABLE, character)) {
      follows_cased = has(CASED, character);
    }
    for (int i = 0; i < MAPPED_MAX && (!i || mapping.to[i]); i++) {
      if (out) {
        fxCESU8Encode(out + size, mapping.to[i]);
      }
      size += fxCESU8Length(mapping.to[i]);
    }
  }
  return size;
}

void fx_String_prototype_toCase(txMachine *the, txBoolean is_upper) {
  char *text = mxThis->value.string;
  Extent extent = measure(text);
  bool is_ascii = extent.bytes == extent.units;
  size_t size = is_ascii ? extent.bytes : change_case(text, is_upper, NULL);
  char *changed = fxNewChunk(the, fxAddChunkSizes(the, MIN(size, INT32_MAX), 1));
  if (is_ascii) {
    charge(size / 2);
    for (size_t i = 0; i < size; i++) {
      changed[i] = map_ascii(text[i], is_upper);
    }
  } else {
    change_case(text, is_upper, changed);
  }
  mxResult->value.string = changed;
  mxResult->kind = XS_STRING_KIND;
}
