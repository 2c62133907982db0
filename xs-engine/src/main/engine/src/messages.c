// issueCommand, by which the supervisor sends the node its syscalls and console lines. Like the
// node's SyscallReader, this relies on the exact JSON that the pinned supervisor writes.
#include "engine.h"

// What a message costs the node, beyond a computron for each byte.
#define MESSAGE_COMPUTRONS 500
#define ROUND_TRIP_COMPUTRONS 2000

#define JSON(literal) ((Json){literal, sizeof(literal) - 1})
#define SYSCALL(start) JSON("[\"syscall\",[\"" start)
#define OK JSON("[\"ok\",")

static bool equal(Json a, Json b) { return a.size == b.size && !memcmp(a.text, b.text, a.size); }

static bool starts_with(Json json, Json prefix) {
  return json.size >= prefix.size && !memcmp(json.text, prefix.text, prefix.size);
}

// What lies between a prefix and the last brackets, which is empty if the prefix is not there.
static Json inside(Json json, Json prefix, size_t brackets) {
  if (json.size < prefix.size + brackets || !starts_with(json, prefix)) {
    return (Json){0};
  }
  return (Json){json.text + prefix.size, json.size - prefix.size - brackets};
}

static Json first_string(Json json) {
  size_t end = 1;
  while (end < json.size && json.text[end] != '"') {
    end += json.text[end] == '\\' ? 2 : 1;
  }
  return (Json){json.text, end < json.size ? end + 1 : 0};
}

static void answer_ok(txMachine *the, Json value) {
  char *answer = fxArrayBuffer(the, mxResult, NULL, OK.size + value.size + 1, -1);
  memcpy(mempcpy(mempcpy(answer, OK.text, OK.size), value.text, value.size), "]", 1);
}

static void tell(txMachine *the, Json message) {
  charge(MESSAGE_COMPUTRONS);
  wire_send_metered(TAG_TELL, message.text, message.size);
  answer_ok(the, JSON("null"));
}

// Makes the node's answer the result, and returns it.
static Json ask(txMachine *the, Json message) {
  charge(MESSAGE_COMPUTRONS + ROUND_TRIP_COMPUTRONS);
  wire_send_metered(TAG_ASK, message.text, message.size);
  Frame frame = wire_receive();
  if (frame.tag == TAG_UNDO) {
    abandon_command();
  } else if (frame.tag != TAG_ANSWER || frame.size > MESSAGE_BYTES_MAX) {
    die("expected an answer, but got a frame tagged %d", frame.tag);
  }
  char *answer = fxArrayBuffer(the, mxResult, NULL, frame.size, -1);
  wire_read(answer, frame.size);
  return (Json){answer, frame.size};
}

static void read_vatstore(txMachine *the, Json message, Json key) {
  Json value = vatstore_cache_get(key);
  if (value.size) {
    answer_ok(the, value);
  } else if ((value = inside(ask(the, message), OK, 1)).size) {
    vatstore_cache_put(key, value);
  }
}

static void write_vatstore(txMachine *the, Json message, Json key, Json value) {
  if (equal(vatstore_cache_get(key), value)) {
    answer_ok(the, JSON("null"));
  } else {
    tell(the, message);
    vatstore_cache_put(key, value);
  }
}

void issue_command(txMachine *the) {
  if (mxArgc < 1) {
    mxTypeError("no message");
  }
  txInteger size = fxGetArrayBufferLength(the, mxArgv(0));
  Json message = {fxToArrayBuffer(the, mxArgv(0)), size};
  if (size > MESSAGE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  charge(size);

  Json read = inside(message, SYSCALL("vatstoreGet\","), 2);
  Json deleted = inside(message, SYSCALL("vatstoreDelete\","), 2);
  Json pair = inside(message, SYSCALL("vatstoreSet\","), 2), written = first_string(pair);
  if (read.size) {
    read_vatstore(the, message, read);
  } else if (deleted.size) {
    write_vatstore(the, message, deleted, JSON("null"));
  } else if (written.size && written.size + 1 < pair.size) {
    Json value = {pair.text + written.size + 1, pair.size - written.size - 1};
    write_vatstore(the, message, written, value);
  } else if (starts_with(message, SYSCALL("vatstoreGetNextKey\"")) ||
             starts_with(message, SYSCALL("callNow\""))) {
    ask(the, message);
  } else {
    tell(the, message);
  }
}
