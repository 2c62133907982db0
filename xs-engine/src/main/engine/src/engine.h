// What the files of the engine offer each other.
#ifndef ENGINE_H
#define ENGINE_H

#include "xsAll.h"

// For each function of XS that we replace, the Makefile declares here the original, as stock_NAME.
typedef struct sxParser txParser;
#include "stock.inc"

#define CANONICAL_NAN 0x7ff8000000000000

#define words(slot) ((uint64_t *)&(slot)->value)
#define COUNT(array) (sizeof(array) / sizeof *(array))

// The largest message in either direction. XsProcess states the same limit.
#define MESSAGE_BYTES_MAX (64 << 20)

// The longest string literal or name in a script.
#define TOKEN_BYTES_MAX (8 << 20)

// The one machine of this process, and its stack, which grows down.
#define STACK_SLOTS 4096
extern txMachine machine;
extern txSlot js_stack[STACK_SLOTS];

// main.c: ends the process for a reason of this machine's own.
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

// wire.c: frames to and from the node. A frame is a tag, a 32-bit length and that many bytes.
typedef enum {
  TAG_ANSWER = 'A',   // In: the answer to TAG_ASK.
  TAG_CALL = 'C',     // In: a 64-bit limit in computrons, then a command for the supervisor.
  TAG_EVALUATE = 'E', // In: a limit, then a script for the start compartment.
  TAG_SNAPSHOT = 'S', // In: asks for the heap.
  TAG_HEAP = 'H',     // In and out: a piece of a heap. An empty piece ends it.
  // The rest go out, and begin with the computrons that the command has used so far, in 64 bits.
  TAG_ASK = 'Q',   // A message that waits for an answer.
  TAG_TELL = 'T',  // A message that does not.
  TAG_REPLY = 'R', // The result.
  TAG_FAULT = 'F', // The name of a Fault. The engine then exits.
} Tag;

typedef struct {
  Tag tag;
  uint32_t size;
} Frame;

Frame wire_receive(void);
void wire_read(void *bytes, size_t size);
void wire_begin(Tag tag, size_t size);
void wire_write(const void *bytes, size_t size);
void wire_send_metered(Tag tag, const void *bytes, size_t size);
void wire_flush(void);

// meter.c
void meter_start(uint64_t limit);

// collector.c
void collect_if_due(void);
void collect_and_finalize(void);

// globals.c: the powers of the start compartment.
extern const txCallback host_functions[];
extern const int host_function_count;
void globals_install(txMachine *the);

// messages.c
typedef struct {
  const char *text;
  size_t size;
} Json;
void issue_command(txMachine *the);

// vatstore_cache.c: a key that is absent has the value null, and one that is not cached has none.
void vatstore_cache_install(void);
Json vatstore_cache_get(Json key);
void vatstore_cache_put(Json key, Json value);

// jobs.c: the event loop.
void jobs_run_until_quiet(txMachine *the);
void jobs_set_immediate(txMachine *the);

// platform.c
void log_uncaught(txMachine *the, char *heading);

// snapshot_write.c, snapshot_read.c: the heap as canonical bytes.
typedef void (*Sink)(const void *bytes, size_t size);
typedef size_t (*Source)(void *bytes, size_t size_max); // Returns 0 at the end.
void snapshot_write(Sink sink);
void snapshot_read(Source source);

// hash.c: hashes are seeded at random, so nothing that a vat can see may depend on them.
void hash_seed(void);
uint32_t hash_word(uint64_t word);
uint32_t hash_bytes(const void *bytes, size_t size);

// names.c, maps.c: their tables are not in a snapshot, and are made again after one is read.
void names_reindex(void);
void map_reindex(txSlot *table);

// weak.c
void finalizers_drop_unregistered(void);
void finalizers_schedule(void);

// arrays.c: a dense array of undefined.
txSlot *new_array(size_t length);

// numbers.c: writes backwards from `end`, and returns the start.
char *write_digits(char *end, uint64_t number, unsigned radix);

// strings.c
typedef struct {
  uint32_t bytes, units; // In XS's CESU-8, and in UTF-16. They are equal for ASCII.
} Extent;
Extent measure(const char *string);
size_t common_prefix(const char *a, const char *b, size_t size_max);
void set_string(txSlot *slot, const char *bytes, size_t size);

// text.c: TextEncoder, TextDecoder and Base64.
extern const txCallback text_functions[];
extern const int text_function_count;
void text_install(txMachine *the);

// Copies a value word by word. A wider load would stall behind the narrow store that made it.
static inline void copy_words(txSlot *to, const txSlot *from) {
  uint64_t first = words(from)[0], second = words(from)[1];
  __asm__("" : "+r"(first), "+r"(second));
  words(to)[0] = first;
  words(to)[1] = second;
}

// Assigns to a variable or property, which keeps its name and flags.
static inline void assign(txSlot *to, const txSlot *from) {
  to->kind = from->kind;
  copy_words(to, from);
}

static inline bool is_string(const txSlot *slot) { return slot->kind == XS_STRING_KIND; }

// A call's argument, or undefined.
static inline txSlot *argument(txMachine *the, int index) {
  if (index < mxArgc) {
    return mxArgv(index);
  }
  mxPushUndefined();
  return the->stack;
}

#endif
