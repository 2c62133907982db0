// The methods of strings that XS lacks.
#include "built_ins.h"
#include "unicode.h"

#define REPLACEMENT_CHARACTER 0xfffd

static char *text_of_this(txMachine *the) {
  if (is_missing(mxThis)) {
    mxTypeError("this is %s", mxIsNull(mxThis) ? "null" : "undefined");
  }
  return fxToString(the, mxThis);
}

// In CESU-8, every surrogate begins with this byte.
static char *next_lone_surrogate(char *text) {
  while ((text = c_strchr(text, 0xed))) {
    txInteger character;
    char *end = fxCESU8Decode(text, &character);
    charge(4);
    if (is_surrogate(character)) {
      return text;
    }
    text = end;
  }
  return NULL;
}

void string_is_well_formed(txMachine *the) {
  fxBoolean(the, mxResult, !next_lone_surrogate(text_of_this(the)));
}

// The replacement takes three bytes, as a surrogate does.
void string_to_well_formed(txMachine *the) {
  for (char *at = fxCopyStringC(the, mxResult, text_of_this(the));
       (at = next_lone_surrogate(at));) {
    at = fxCESU8Encode(at, REPLACEMENT_CHARACTER);
  }
}

const HtmlMethod html_methods[] = {
    {"anchor", "a", "name"},
    {"big", "big"},
    {"blink", "blink"},
    {"bold", "b"},
    {"fixed", "tt"},
    {"fontcolor", "font", "color"},
    {"fontsize", "font", "size"},
    {"italics", "i"},
    {"link", "a", "href"},
    {"small", "small"},
    {"strike", "strike"},
    {"sub", "sub"},
    {"sup", "sup"},
};
const int html_method_count = COUNT(html_methods);

// A function's code slot keeps the name that it was made with.
static const HtmlMethod *html_method_called(txMachine *the) {
  const char *name = fxGetKeyName(the, mxFunctionInstanceCode(mxFunction->value.reference)->ID);
  const HtmlMethod *method = html_methods;
  while (method < html_methods + html_method_count - 1 && strcmp(method->name, name)) {
    method++;
  }
  return method;
}

static char *write_attribute(char *end, const char *name, const char *value) {
  end = stpcpy(stpcpy(stpcpy(end, " "), name), "=\"");
  for (; *value; value++) {
    end = *value == '"' ? stpcpy(end, "&quot;") : mempcpy(end, value, 1);
  }
  return stpcpy(end, "\"");
}

void string_to_html(txMachine *the) {
  const HtmlMethod *method = html_method_called(the);
  char *text = text_of_this(the),
       *value = method->attribute ? fxToString(the, argument(the, 0)) : "";
  txSize value_size = c_strlen(value),
         room = fxMultiplyChunkSizes(the, value_size, strlen("&quot;"));
  charge(20 + 2 * (int64_t)value_size);
  room = fxAddChunkSizes(the, fxAddChunkSizes(the, room, c_strlen(text)),
                         sizeof "<strike color=\"\"></strike>");
  char *html = fxNewChunk(the, room), *end = stpcpy(stpcpy(html, "<"), method->tag);
  if (method->attribute) {
    end = write_attribute(end, method->attribute, value);
  }
  end = stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(end, ">"), text), "</"), method->tag), ">");
  set_string(mxResult, html, end - html);
}
