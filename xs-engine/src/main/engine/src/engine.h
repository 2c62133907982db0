// What the files of the engine offer each other.
#ifndef ENGINE_H
#define ENGINE_H

#include "xsAll.h"

// For each function of XS that we replace, adapt-xs.js declares here the original, as stock_NAME.
typedef struct sxParser txParser;
#include "stock.inc"

#define CANONICAL_NAN 0x7ff8000000000000

#define COUNT(array) (sizeof(array) / sizeof *(array))

// The largest message in either direction. XsProcess states the same limit.
#define MESSAGE_BYTES_MAX (64 << 20)

// The longest string literal or name in a script.
#define TOKEN_BYTES_MAX (8 << 20)

// The one machine of this process, and its stack, which grows down.
#define STACK_SLOTS (XSNAP >= 2 ? 1 << 17 : 1 << 12)
extern txMachine machine;
extern txSlot js_stack[STACK_SLOTS];

// serve.c. To die is to end the process, for a reason of this machine's own.
_Noreturn void serve(void);
void serve_progress(void);
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void abandon_command(void); // The node has sent TAG_UNDO in place of an answer.

// boot.c
extern bool is_booting;
_Noreturn void boot(char **paths);

// sandbox.c: the first comes before any thread starts. After the second, only that file is read.
void sandbox_prepare(void);
void sandbox_enter(int heap_file);

// scratch.c: an undo frees all that allocate() has given, and nothing that resize_lasting() has.
void release_all(void);
void *resize_lasting(void *bytes, size_t size);

// wire.c: frames to and from the node. A frame is a tag, a 32-bit length and that many bytes.
typedef enum {
  TAG_ANSWER = 'A',   // In: the answer to TAG_ASK.
  TAG_CALL = 'C',     // In: a 64-bit limit in computrons, then a command for the supervisor.
  TAG_EVALUATE = 'E', // In: a limit, then a script for the start compartment.
  TAG_SNAPSHOT = 'S', // In: asks for the heap.
  TAG_BEGIN = 'B',    // In: a step begins. Its byte says whether to be ready to undo it.
  TAG_UNDO = 'U',     // In: go back to where it began. Out: its price or -1, and whether it will.
  TAG_HEAP = 'H',     // In and out: a piece of a heap. An empty piece ends it.
  // The rest go out, and begin with the computrons that the command has used so far, in 64 bits.
  TAG_ASK = 'Q',      // A message that waits for an answer.
  TAG_TELL = 'T',     // A message that does not.
  TAG_PROGRESS = 'P', // Nothing more.
  TAG_REPLY = 'R',    // The result.
  TAG_FAULT = 'F',    // The name of a Fault, then its places. Only TAG_UNDO may follow.
} Tag;

typedef struct {
  Tag tag;
  uint32_t size;
} Frame;

Frame wire_receive(void);
void wire_read(void *bytes, size_t size);
void wire_begin(Tag tag, size_t size);
void wire_begin_metered(Tag tag, size_t size);
void wire_write(const void *bytes, size_t size);
void wire_send_metered(Tag tag, const void *bytes, size_t size);
void wire_flush(void);
size_t wire_receive_heap(void *bytes, size_t size_max);

// commands.c. A script leaves on the stack its value or, if false is returned, what it threw.
void run_command(txMachine *the, Frame frame);
bool evaluate(txMachine *the, char *script, size_t size);

// undo.c
#define UNDO_PRICELESS UINT64_MAX
void undo_begin_step(bool expects_undo);
bool undo_has_copy(void);
void undo_count(uint64_t computrons);
void undo_record(const void *bytes, size_t size);
uint64_t undo_price(void); // In computrons.
void undo_step(void serve_frame(void));
bool undo_is_replaying(void);
void undo_replay(void *bytes, size_t size);

// For the functions named *_keep, which say what an undo must put back.
void undo_keep(void *address, size_t size);
#define KEEP(variable) undo_keep(&(variable), sizeof(variable))

// interpreter.c: after an undo, which frees their records.
void forget_tries(void);

// meter.c
void meter_start(uint64_t allowed);

// collector.c
void collect_if_due(void);
void collect_after_command(void);
void collect_and_finalize(void);

// globals.c: the powers of the start compartment.
extern const txCallback host_functions[];
extern const int host_function_count;
void define_global(txMachine *the, char *name, txCallback function);
void globals_install(txMachine *the);

// messages.c
typedef struct {
  const char *text;
  size_t size;
} Json;
void issue_command(txMachine *the);
void issue_ascii_command(txMachine *the);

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
void names_keep(void);
txID registered_symbol(char *text);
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
bool is_plain_ascii(const char *bytes, size_t size);

// The files of xsnap-2.
extern const txCallback added_functions[];
extern const int added_function_count;
void additions_install(txMachine *the);
void additions_after_lockdown(txMachine *the);
void unshare_iterator_result(txMachine *the);
txSlot *weak_identity(txMachine *the, txSlot *value); // NULL if it cannot be held weakly.
void keys_free_unused(void);
txByte *lines_new_script(txSize code_size); // Returns where its code goes.
const char *places_of_stack(void);
void places_note_throw(const txSlot *thrown, txByte *pc);
void places_take(txMachine *the);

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
