// One vat's JavaScript engine, driven by the node over stdin and stdout.
//
//   xs-worker boot SCRIPT...   runs the scripts on a new heap, and writes that heap to stdout
//   xs-worker start FILE       serves, from the heap in FILE
//   xs-worker restore          serves, from a heap that comes first on stdin
//
// It ends in one of two ways. fault() is for counted limits, and becomes part of consensus. die()
// and every signal are this machine's trouble, and never do.
#include "layout.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

// Far more than the counted limits on depth can use, whatever the compiler and `ulimit -s`.
#define NATIVE_STACK_BYTES (256 << 20)

#define SOURCE_BYTES_MIN 1000

void fault(Fault kind) {
  static const char *const names[] = {"METER", "STACK", "HEAP", "KEYS"};
  kind = meter.used > meter.limit ? FAULT_METER : kind;
  wire_send_metered(TAG_FAULT, names[kind], strlen(names[kind]));
  wire_flush();
  _exit(EXIT_SUCCESS);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  _exit(EXIT_FAILURE);
}

static FILE *open_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    die("cannot read %s: %s", path, strerror(errno));
  }
  return file;
}

static FILE *heap_file;

static size_t read_heap_file(void *bytes, size_t size_max) {
  return fread(bytes, 1, size_max, heap_file);
}

static size_t receive_heap(void *bytes, size_t size_max) {
  static size_t unread;
  if (!unread) {
    unread = wire_receive().size;
  }
  size_t size = unread < size_max ? unread : size_max;
  wire_read(bytes, size);
  unread -= size;
  return size;
}

static void send_heap(const void *bytes, size_t size) {
  if (size) {
    wire_begin(TAG_HEAP, size);
    wire_write(bytes, size);
  }
}

static void reply(txMachine *the, const void *result, size_t size) {
  if (size > MESSAGE_BYTES_MAX) {
    fault(FAULT_HEAP);
  }
  meter_checkpoint();
  wire_send_metered(TAG_REPLY, result, size);
}

// Leaves on the stack a call of a global function, which lacks its one argument.
static void push_call(txMachine *the, char *function) {
  mxPush(mxGlobal);
  mxDub();
  mxGetID(fxID(the, function));
  mxCall();
}

static void call_supervisor(txMachine *the, size_t size) {
  mxTry(the) {
    push_call(the, "handleCommand");
    mxPushUndefined();
    wire_read(fxArrayBuffer(the, the->stack, NULL, size, -1), size);
    mxRunCount(1);
    jobs_run_until_quiet(the);
    mxGetID(fxID(the, "result"));
  }
  mxCatch(the) { die("the supervisor refused a command: %s", fxToString(the, &mxException)); }
  if (mxIsUndefined(the->stack)) {
    // The vat's own code can cause this, with a start that never finishes.
    static const char unfinished[] = "[\"error\",\"the delivery never finished\",null]";
    reply(the, unfinished, strlen(unfinished));
  } else {
    reply(the, fxToArrayBuffer(the, the->stack), fxGetArrayBufferLength(the, the->stack));
  }
}

// Leaves on the stack the script's value or what it threw, as a string. Returns false if it threw.
static bool evaluate(txMachine *the, char *script, size_t size) {
  mxTry(the) {
    push_call(the, "eval");
    mxPushUndefined();
    fxStringBuffer(the, the->stack, script, size);
    mxRunCount(1);
    jobs_run_until_quiet(the);
    fxToString(the, the->stack);
  }
  mxCatch(the) {
    mxPush(mxException);
    mxException = mxUndefined;
    fxToString(the, the->stack);
    return false;
  }
  return true;
}

static void begin_command(txMachine *the, uint64_t computrons_max) {
  meter_start(computrons_max);
  fxBeginHost(the);
}

static void run_command(txMachine *the, Frame frame) {
  uint64_t computrons_max;
  wire_read(&computrons_max, sizeof computrons_max);
  size_t size = frame.size - sizeof computrons_max;
  begin_command(the, computrons_max);
  if (frame.tag == TAG_CALL) {
    call_supervisor(the, size);
  } else {
    char *script = allocate(size + 1);
    wire_read(script, size);
    evaluate(the, script, size);
    free(script);
    reply(the, the->stack->value.string, strlen(the->stack->value.string));
  }
  fxEndHost(the);
}

static _Noreturn void serve(Source heap) {
  txMachine *the = machine.dtoa = &machine;
  snapshot_read(heap);
  for (;;) {
    Frame frame = wire_receive();
    if (frame.tag == TAG_CALL || frame.tag == TAG_EVALUATE) {
      run_command(the, frame);
    } else if (frame.tag == TAG_SNAPSHOT) {
      snapshot_write(send_heap);
      wire_begin(TAG_HEAP, 0);
    } else {
      die("expected a command, but got a frame tagged %d", frame.tag);
    }
  }
}

static void forget_if_source(txMachine *the, txSlot *slot) {
  if (is_string(slot) && strlen(slot->value.string) > SOURCE_BYTES_MIN) {
    assign(slot, &mxEmptyString);
  }
}

// SES keeps the text of all that it evaluates, and never reads it again. That is two thirds of a
// booted heap, which every snapshot of every vat would carry.
static void forget_sources(txMachine *the) {
  collect_and_finalize();
  for (size_t number = 0; number < slot_region.size / sizeof(txSlot); number++) {
    txSlot *slot = (txSlot *)slot_region.base + number;
    if (has_bit(slot_region.marks, number)) {
      forget_if_source(the, slot);
      for (size_t i = 0; layout_of(slot).first == ITEMS && i < item_count(slot); i++) {
        forget_if_source(the, &slot->value.array.address[i]);
      }
    }
  }
  collect_and_finalize();
}

static _Noreturn void boot(char **paths) {
  machine = *fxCreateMachine(&(txCreation){0}, "vat", NULL, XS_NO_ID);
  txMachine *the = machine.dtoa = &machine;
  globals_install(the);
  char *script = allocate(MESSAGE_BYTES_MAX);
  for (; *paths; paths++) {
    begin_command(the, UINT64_MAX);
    if (!evaluate(the, script, fread(script, 1, MESSAGE_BYTES_MAX, open_file(*paths)))) {
      die("%s: %s", *paths, the->stack->value.string);
    }
    fxEndHost(the);
  }
  forget_sources(the);
  snapshot_write(wire_write);
  wire_flush();
  _exit(EXIT_SUCCESS);
}

static void *run(void *command_line) {
  char **args = command_line;
  const char *mode = args[0] ? args[0] : "";
  hash_seed();
  heap_create();
  if (!strcmp(mode, "boot")) {
    boot(args + 1);
  } else if (!strcmp(mode, "start") && args[1]) {
    heap_file = open_file(args[1]);
    serve(read_heap_file);
  } else if (!strcmp(mode, "restore")) {
    serve(receive_heap);
  }
  die("usage: xs-worker boot SCRIPT... | start FILE | restore");
}

int main(int count, char **args) {
  // These reach a whole process group. The node decides when its engines stop.
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);

  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, NATIVE_STACK_BYTES);
  pthread_attr_setguardsize(&attributes, 1 << 20);
  int error = pthread_create(&thread, &attributes, run, args + 1);
  if (error) {
    die("cannot start the engine's thread: %s", strerror(error));
  }

  // However the node ends, its end of our stdout closes. PR_SET_PDEATHSIG would not do: it fires
  // when the thread that started us ends.
  struct pollfd node = {.fd = STDOUT_FILENO};
  while (poll(&node, 1, -1) < 0) {
  }
  _exit(EXIT_FAILURE);
}
