// Connects XS's snapshots to a stream.
#include "engine.h"

#include "xsSnapshot.h"

static struct {
  char bytes[1 << 16];
  size_t start, end;
} buffer;

static int put(void *sink, void *bytes, size_t size) {
  if (buffer.end && buffer.end + size > sizeof buffer.bytes) {
    ((Sink)sink)(buffer.bytes, buffer.end);
    buffer.end = 0;
  }
  if (size > sizeof buffer.bytes) {
    ((Sink)sink)(bytes, size);
  } else {
    memcpy(buffer.bytes + buffer.end, bytes, size);
    buffer.end += size;
  }
  return 0;
}

static int get(void *source, void *bytes, size_t size) {
  for (char *next = bytes; size;) {
    size_t count = ((Source)source)(next, size);
    if (!count) {
      die("the heap snapshot is cut short");
    }
    next += count;
    size -= count;
  }
  return 0;
}

static txSnapshot describe(void *stream) {
  static char signature[] = "vatchain 1";
  return (txSnapshot){
      signature, strlen(signature), (txCallback *)host_functions, host_function_count, get, put,
      stream};
}

void snapshot_write(txMachine *the, Sink sink) {
  txSnapshot snapshot = describe(sink);
  if (!fxWriteSnapshot(the, &snapshot)) {
    die("could not write a heap snapshot");
  }
  sink(buffer.bytes, buffer.end);
  buffer.end = 0;
}

txMachine *snapshot_read(Source source) {
  txSnapshot snapshot = describe(source);
  txMachine *the = fxReadSnapshot(&snapshot, "vat", NULL);
  if (!the || source(&(char){0}, 1)) {
    die("the heap snapshot is damaged, or is from another engine");
  }
  return the;
}
