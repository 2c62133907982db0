// Feeds libFuzzer's inputs to the engine, in place of main.c. FUZZ_TARGET names what they are:
//
//   json, regexp  text for that check in checks.js
//   wire          frames from the node
//   snapshot      a heap to read
//
// The linker sends the engine's calls of each __wrap_ function here.
#include "heap.h"

#define COMPUTRONS_MAX 300000
#define ALLOCATION_BYTES_MAX (4 << 20)
#define INPUTS_PER_COLLECTION 256

enum { STARVED = 1, EXITED };

static const char *target;
static jmp_buf back;
static const uint8_t *unread, *end;
static bool has_faulted;
static char last_words[256];

static size_t read_input(void *bytes, size_t size_max) {
  size_t size = (size_t)(end - unread) < size_max ? (size_t)(end - unread) : size_max;
  memcpy(bytes, unread, size);
  unread += size;
  return size;
}

// A byte at a time, so that none is left in the engine's buffer for the next input.
ssize_t __wrap_read(int descriptor, void *bytes, size_t size) {
  if (unread == end) {
    longjmp(back, STARVED);
  }
  return read_input(bytes, 1);
}

ssize_t __wrap_write(int descriptor, const void *bytes, size_t size) { return size; }

_Noreturn void __wrap__exit(int status) { longjmp(back, EXITED); }

int __wrap_vfprintf(FILE *file, const char *format, va_list arguments) {
  return vsnprintf(last_words, sizeof last_words, format, arguments);
}

int __wrap_fputc(int character, FILE *file) { return character; }

void __real_wire_begin_metered(Tag tag, size_t size);
void __wrap_wire_begin_metered(Tag tag, size_t size) {
  has_faulted |= tag == TAG_FAULT;
  __real_wire_begin_metered(tag, size);
}

void __real_meter_start(uint64_t allowed);
void __wrap_meter_start(uint64_t allowed) {
  __real_meter_start(allowed > COMPUTRONS_MAX ? COMPUTRONS_MAX : allowed);
}

// Only while a heap is read, when the real engine would not be serving yet, and would die.
_Noreturn void __real_fault(Fault kind);
_Noreturn void __wrap_fault(Fault kind) {
  if (!strcmp(target, "snapshot")) {
    longjmp(back, EXITED);
  }
  __real_fault(kind);
}

// Every undo goes back to before the first input.
void __real_undo_begin_step(bool expects_undo);
void __wrap_undo_begin_step(bool expects_undo) {}

// A few bytes of a sound snapshot can ask for gigabytes, and the fuzzer would do little else.
static void refuse_if_large(size_t bytes) {
  if (bytes > ALLOCATION_BYTES_MAX) {
    longjmp(back, EXITED);
  }
}

Chunk *__real_chunk_allocate(size_t size, size_t capacity_min);
Chunk *__wrap_chunk_allocate(size_t size, size_t capacity_min) {
  refuse_if_large(capacity_min);
  return __real_chunk_allocate(size, capacity_min);
}

txSlot *__real_heap_first_slots(size_t count);
txSlot *__wrap_heap_first_slots(size_t count) {
  refuse_if_large(count * sizeof(txSlot));
  return __real_heap_first_slots(count);
}

static bool is(const char *name) { return !strcmp(target, name); }

static void read_heap(void) { snapshot_read(read_input); }

// Returns false if the engine would have exited.
static bool feed(void reader(void), const void *bytes, size_t size) {
  unread = bytes;
  end = unread + size;
  int ending = setjmp(back);
  if (!ending) {
    reader();
  }
  return ending != EXITED;
}

static void require(bool holds, const char *complaint) {
  if (!holds) {
    fprintf(stderr, "%s: %s\n", complaint, last_words);
    abort();
  }
}

static void undo(void) {
  require(feed(serve, (uint8_t[5]){TAG_UNDO}, 5), "an undo failed");
  has_faulted = false;
  __real_meter_start(UINT64_MAX);
}

static bool command(Tag tag, const void *body, size_t size) {
  struct __attribute__((packed)) {
    uint8_t tag;
    uint32_t size;
    uint64_t computrons_max;
  } head = {tag, sizeof head.computrons_max + size, COMPUTRONS_MAX};
  char *frame = malloc(sizeof head + size);
  memcpy(mempcpy(frame, &head, sizeof head), body, size);
  bool lives = feed(serve, frame, sizeof head + size);
  free(frame);
  return lives;
}

int LLVMFuzzerInitialize(int *count, char ***args) {
  target = getenv("FUZZ_TARGET");
  hash_seed();
  heap_create();
  if (is("snapshot")) {
    fxAllocate(&machine, NULL);
  } else {
    static char heap[ALLOCATION_BYTES_MAX];
    FILE *file = fopen(getenv("FUZZ_HEAP"), "rb");
    require(file && feed(read_heap, heap, fread(heap, 1, sizeof heap, file)), "no heap");
    char script[64];
    command(TAG_EVALUATE, script, sprintf(script, "choose('%s')", target));
  }
  __real_undo_begin_step(true);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static unsigned inputs;
  if (is("snapshot") || is("wire")) {
    feed(is("wire") ? serve : read_heap, bytes, size);
    undo();
    return 0;
  }
  require(command(TAG_CALL, bytes, size), "the check threw");
  if (has_faulted) {
    undo();
  } else if (++inputs % INPUTS_PER_COLLECTION == 0) {
    command(TAG_EVALUATE, "gc()", 4);
  }
  return 0;
}
