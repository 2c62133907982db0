// issueCommand, by which the supervisor sends the node its syscalls and console lines. Like the
// node's SyscallReader, this relies on the exact JSON that the supervisor writes.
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

static Json bytes_of(txSlot *buffer) {
  txSlot *bytes = buffer->value.reference->next;
  return (Json){(char *)bytes->value.arrayBuffer.address, bytes->next->value.bufferInfo.length};
}

// Each of the following returns the value with which the message succeeds. If the node had to be
// asked, it returns nothing, and the node's whole answer is the function's result.

static Json tell(Json message) {
  charge(MESSAGE_COMPUTRONS);
  wire_send_metered(TAG_TELL, message.text, message.size);
  return JSON("null");
}

static Json ask(txMachine *the, Json message) {
  charge(MESSAGE_COMPUTRONS + ROUND_TRIP_COMPUTRONS);
  wire_send_metered(TAG_ASK, message.text, message.size);
  Frame frame = wire_receive();
  if (frame.tag == TAG_UNDO) {
    abandon_command();
  } else if (frame.tag != TAG_ANSWER || frame.size > MESSAGE_BYTES_MAX) {
    die("expected an answer, but got a frame tagged %d", frame.tag);
  }
  wire_read(fxArrayBuffer(the, mxResult, NULL, frame.size, -1), frame.size);
  return (Json){0};
}

static Json read_vatstore(txMachine *the, Json message, Json key) {
  Json cached = vatstore_cache_get(key);
  if (!cached.size) {
    ask(the, message);
    Json value = inside(bytes_of(mxResult), OK, 1);
    if (value.size) {
      vatstore_cache_put(key, value);
    }
  }
  return cached;
}

static Json write_vatstore(Json message, Json key, Json value) {
  if (!equal(vatstore_cache_get(key), value)) {
    tell(message);
    vatstore_cache_put(key, value);
  }
  return JSON("null");
}

static Json issue(txMachine *the, Json message) {
  if (message.size > MESSAGE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  charge(message.size);

  Json read = inside(message, SYSCALL("vatstoreGet\","), 2);
  Json deleted = inside(message, SYSCALL("vatstoreDelete\","), 2);
  Json pair = inside(message, SYSCALL("vatstoreSet\","), 2), written = first_string(pair);
  if (read.size) {
    return read_vatstore(the, message, read);
  } else if (deleted.size) {
    return write_vatstore(message, deleted, JSON("null"));
  } else if (written.size && written.size + 1 < pair.size) {
    Json value = {pair.text + written.size + 1, pair.size - written.size - 1};
    return write_vatstore(message, written, value);
  } else if (starts_with(message, SYSCALL("vatstoreGetNextKey\"")) ||
             starts_with(message, SYSCALL("callNow\""))) {
    return ask(the, message);
  }
  return tell(message);
}

static void answer_ok(txMachine *the, Json value) {
  char *answer = fxArrayBuffer(the, mxResult, NULL, OK.size + value.size + 1, -1);
  memcpy(mempcpy(mempcpy(answer, OK.text, OK.size), value.text, value.size), "]", 1);
}

void issue_command(txMachine *the) {
  if (mxArgc < 1) {
    mxTypeError("no message");
  }
  txInteger size = fxGetArrayBufferLength(the, mxArgv(0));
  Json value = issue(the, (Json){fxToArrayBuffer(the, mxArgv(0)), size});
  if (value.size) {
    answer_ok(the, value);
  }
}

// Spares a message and its answer the way through buffers. It takes a string, and gives undefined
// if that is not ASCII, the JSON of a value that is ASCII too, or else the answer as a buffer.
void issue_ascii_command(txMachine *the) {
  char *text = fxToString(the, argument(the, 0));
  Json message = {text, strlen(text)};
  charge(message.size / 16);
  if (!is_plain_ascii(message.text, message.size)) {
    return;
  }
  Json known = issue(the, message), value = known.size ? known : inside(bytes_of(mxResult), OK, 1);
  if (value.size && is_plain_ascii(value.text, value.size)) {
    set_string(mxResult, value.text, value.size);
  } else if (known.size) {
    answer_ok(the, known);
  }
}
