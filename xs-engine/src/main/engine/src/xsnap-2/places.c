// Where an error was made and thrown, and where a vat stood when it faulted. An error keeps these
// as addresses in bytecode, in slots that no script can reach. Only the start compartment can have
// them turned into text: a line break before each FILE:LINE, the innermost first.
#include "lines.h"

// How far up the stack to look, how many places to take from it, and how many with later throws.
#define FRAMES_MAX 64
#define STACK_PLACES_MAX 12
#define LIBRARY_PLACES_MAX \
  4 // So that they leave room for the author's, whose files begin with a dot.
#define PLACES_MAX 20

#define PLACE_KIND XS_CODE_X_KIND

typedef struct {
  txByte *pcs[PLACES_MAX];
  size_t count;
} Places;

static Places on_stack(void) {
  Places places = {0};
  txSlot *frame = machine.frame;
  // A call that fails has its frame already, and still stands where that would return to.
  txByte *pc = frame && machine.code != frame->value.frame.code ? machine.code : NULL;
  int in_libraries = 0;
  for (int i = 0; frame && i < FRAMES_MAX && places.count < STACK_PLACES_MAX; i++) {
    meter.used += 2;
    if (has_place(pc) && (*file_of(pc) == '.' || in_libraries++ < LIBRARY_PLACES_MAX)) {
      places.pcs[places.count++] = pc;
    }
    pc = frame->value.frame.code ? frame->value.frame.code - 1 : NULL;
    frame = frame->next;
  }
  return places;
}

static const char *describe(const Places *places) {
  static char text[PLACES_MAX * (FILE_BYTES_MAX + sizeof "\n:4294967295")];
  char *end = text;
  *end = 0;
  for (size_t i = 0; i < places->count; i++) {
    Place place = place_of(places->pcs[i]);
    end += sprintf(end, "\n%s:%u", place.file, place.line);
  }
  return text;
}

const char *places_of_stack(void) {
  Places places = on_stack();
  return describe(&places);
}

static txSlot *new_place(txByte *pc) {
  txSlot *slot = new_slot();
  slot->kind = PLACE_KIND;
  slot->value.code.address = pc;
  return slot;
}

void fxCaptureErrorStack(txMachine *the, txSlot *error, txSlot *unused) {
  Places places = on_stack();
  txSlot **link = &error->value.error.info;
  for (size_t i = 0; i < places.count; i++, link = &(*link)->next) {
    *link = new_place(places.pcs[i]);
  }
}

static txSlot *error_in(const txSlot *value) {
  txSlot *internal = mxIsReference(value) ? value->value.reference->next : NULL;
  return internal && internal->kind == XS_ERROR_KIND ? internal : NULL;
}

// An error that crosses an `await` was made on another stack, perhaps with none of the vat's code.
void places_note_throw(const txSlot *thrown, txByte *pc) {
  txSlot *error = error_in(thrown);
  if (error && has_place(pc)) {
    txSlot **link = &error->value.error.info;
    int count = 0;
    for (; *link && count < PLACES_MAX; link = &(*link)->next) {
      count++;
    }
    meter.used += count;
    if (count < PLACES_MAX) {
      *link = new_place(pc);
    }
  }
}

// The error forgets them, so that it is reported once for each time that it is thrown.
void places_take(txMachine *the) {
  txSlot *error = error_in(argument(the, 0));
  Places places = {0};
  if (error) {
    // An error that xsnap-1 made has slots of another kind here.
    for (txSlot *slot = error->value.error.info; slot && slot->kind == PLACE_KIND;) {
      places.pcs[places.count++] = slot->value.code.address;
      slot = slot->next;
    }
    error->value.error.info = NULL;
  }
  const char *text = describe(&places);
  set_string(mxResult, text, strlen(text));
}

// XS's own would list the frames.
void fx_Error_prototype_get_stack(txMachine *the) {
  if (!mxIsReference(mxThis)) {
    mxTypeError("this is no Error instance");
  }
  if (error_in(mxThis)) {
    fx_Error_toString(the);
  }
}
