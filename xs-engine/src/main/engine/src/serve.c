// Serves the node's frames. That is cut short in one of two ways. fault() is for counted limits,
// and becomes part of consensus. die() and every signal are this machine's trouble, and never do.
#include "engine.h"

#include <unistd.h>

// The node holds each piece whole.
#define HEAP_PIECE_BYTES_MAX (1 << 20)

// Why a command stopped half-way.
enum { FAULTED = 1, ABANDONED };
static jmp_buf interruption;
static bool is_serving, is_in_command;

static _Noreturn void report(Fault kind, const char *places) {
  static const char *const names[] = {"METER", "STACK", "HEAP", "KEYS"};
  const char *name = names[meter.used > meter.allowed ? FAULT_METER : kind];
  if (!is_serving || undo_is_replaying()) {
    die("had a %s fault while %s", name, is_serving ? "undoing a step" : "making its heap");
  }
  wire_begin_metered(TAG_FAULT, strlen(name) + strlen(places));
  wire_write(name, strlen(name));
  wire_write(places, strlen(places));
  wire_flush();
  longjmp(interruption, FAULTED);
}

void fault(Fault kind) { report(kind, ""); }

void fault_here(Fault kind) { report(kind, XSNAP >= 2 ? places_of_stack() : ""); }

void serve_progress(void) {
  if (is_in_command) {
    wire_begin_metered(TAG_PROGRESS, 0);
    wire_flush();
  }
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  _exit(EXIT_FAILURE);
}

void abandon_command(void) { longjmp(interruption, ABANDONED); }

static void send_heap(const void *bytes, size_t size) {
  for (size_t sent = 0, piece; sent < size; sent += piece) {
    piece = size - sent < HEAP_PIECE_BYTES_MAX ? size - sent : HEAP_PIECE_BYTES_MAX;
    wire_begin(TAG_HEAP, piece);
    wire_write((const char *)bytes + sent, piece);
  }
}

static void serve_frame(void);

// The node goes on as soon as it has the answer, while the step is being taken back.
static void undo(void) {
  is_in_command = false;
  uint64_t price = undo_price();
  uint8_t has_copy = undo_has_copy();
  wire_begin(TAG_UNDO, sizeof price + sizeof has_copy);
  wire_write(&price, sizeof price);
  wire_write(&has_copy, sizeof has_copy);
  wire_flush();
  if (!has_copy) {
    _exit(EXIT_SUCCESS);
  }
  meter_start(UINT64_MAX);
  undo_step(serve_frame);
}

static void serve_frame(void) {
  Frame frame = wire_receive();
  if (frame.tag == TAG_CALL || frame.tag == TAG_EVALUATE) {
    is_in_command = true;
    run_command(&machine, frame);
    is_in_command = false;
    undo_count(meter.used);
  } else if (frame.tag == TAG_BEGIN) {
    uint8_t expects_undo;
    wire_read(&expects_undo, sizeof expects_undo);
    undo_begin_step(expects_undo);
  } else if (frame.tag == TAG_UNDO) {
    undo();
  } else if (frame.tag != TAG_SNAPSHOT) {
    die("expected a command, but got a frame tagged %d", frame.tag);
  } else if (!undo_is_replaying()) {
    snapshot_write(send_heap);
    wire_begin(TAG_HEAP, 0);
  }
}

void serve(void) {
  is_serving = true;
  switch (setjmp(interruption)) {
  case FAULTED:
    // The heap is good for nothing else.
    if (wire_receive().tag != TAG_UNDO) {
      _exit(EXIT_SUCCESS);
    }
    // Falls through.
  case ABANDONED:
    undo();
  }
  for (;;) {
    serve_frame();
  }
}
