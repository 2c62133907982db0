// Buffered frames on stdin and stdout. Nothing is written until the engine must wait for the node,
// so a delivery that reads nothing costs one system call each way.
#include "engine.h"

#include <unistd.h>

static struct {
  char bytes[1 << 16];
  size_t start, end;
} input, output;

// With the node gone there is nobody to report to.
static size_t transferred(ssize_t count) {
  if (count <= 0) {
    _exit(EXIT_FAILURE);
  }
  return count;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static void read_from_node(void *bytes, size_t size) {
  for (char *next = bytes; size;) {
    if (input.start == input.end) {
      wire_flush();
      input.end = transferred(read(STDIN_FILENO, input.bytes, sizeof input.bytes));
      input.start = 0;
    }
    size_t count = smaller(size, input.end - input.start);
    memcpy(next, input.bytes + input.start, count);
    input.start += count;
    next += count;
    size -= count;
  }
}

void wire_read(void *bytes, size_t size) {
  if (undo_is_replaying()) {
    undo_replay(bytes, size);
  } else {
    read_from_node(bytes, size);
    undo_record(bytes, size);
  }
}

Frame wire_receive(void) {
  uint8_t tag;
  uint32_t size;
  wire_read(&tag, sizeof tag);
  wire_read(&size, sizeof size);
  return (Frame){tag, size};
}

size_t wire_receive_heap(void *bytes, size_t size_max) {
  static size_t unread;
  if (!unread) {
    unread = wire_receive().size;
  }
  size_t size = smaller(unread, size_max);
  wire_read(bytes, size);
  unread -= size;
  return size;
}

void wire_flush(void) {
  while (output.start < output.end) {
    output.start +=
        transferred(write(STDOUT_FILENO, output.bytes + output.start, output.end - output.start));
  }
  output.start = output.end = 0;
}

void wire_write(const void *bytes, size_t size) {
  for (const char *next = bytes; size && !undo_is_replaying();) {
    if (output.end == sizeof output.bytes) {
      wire_flush();
    }
    size_t count = smaller(size, sizeof output.bytes - output.end);
    memcpy(output.bytes + output.end, next, count);
    output.end += count;
    next += count;
    size -= count;
  }
}

void wire_begin(Tag tag, size_t size) {
  wire_write(&(uint8_t){tag}, sizeof(uint8_t));
  wire_write(&(uint32_t){size}, sizeof(uint32_t));
}

void wire_begin_metered(Tag tag, size_t size) {
  wire_begin(tag, sizeof meter.used + size);
  wire_write(&meter.used, sizeof meter.used);
}

void wire_send_metered(Tag tag, const void *bytes, size_t size) {
  wire_begin_metered(tag, size);
  wire_write(bytes, size);
}
