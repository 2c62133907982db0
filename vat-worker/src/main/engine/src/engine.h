// What the files of the engine offer each other.
#ifndef ENGINE_H
#define ENGINE_H

#include "xsAll.h"

// The largest message in either direction. XsProcess states the same limit.
#define MESSAGE_BYTES_MAX (64 << 20)

// A counted limit, which every replica hits at the same instruction.
typedef enum { FAULT_METER, FAULT_STACK, FAULT_HEAP, FAULT_KEYS } Fault;

// main.c: the two ways to end.
_Noreturn void fault(Fault kind);
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

// wire.c: frames to and from the node. A frame is a tag, a 32-bit length and that many bytes.
typedef enum {
  TAG_ANSWER = 'A',   // In: the answer to TAG_ASK.
  TAG_CALL = 'C',     // In: a 64-bit limit in computrons, then a command for the supervisor.
  TAG_EVALUATE = 'E', // In: a limit, then a script for the start compartment.
  TAG_SNAPSHOT = 'S', // In: asks for the heap.
  TAG_HEAP = 'H',     // In and out: a piece of a heap. An empty piece ends it.
  TAG_ASK = 'Q',      // Out: a message that waits for an answer.
  TAG_TELL = 'T',     // Out: a message that does not.
  TAG_REPLY = 'R',    // Out: the computrons used, then the result.
  TAG_FAULT = 'F',    // Out: the name of a Fault. The engine then exits.
} Tag;

typedef struct {
  Tag tag;
  uint32_t size;
} Frame;

Frame wire_receive(void);
void wire_read(void *bytes, size_t size);
void wire_begin(Tag tag, size_t size);
void wire_write(const void *bytes, size_t size);
void wire_flush(void);

// globals.c: the powers of the start compartment.
extern const txCallback host_functions[];
extern const int host_function_count;
void globals_install(txMachine *the);

// jobs.c: the event loop.
void jobs_begin(txMachine *the);
void jobs_run_until_quiet(txMachine *the);
void jobs_set_immediate(txMachine *the);

// snapshot.c: the heap as canonical bytes.
typedef void (*Sink)(const void *bytes, size_t size);
typedef size_t (*Source)(void *bytes, size_t size_max); // Returns 0 at the end.
void snapshot_write(txMachine *the, Sink sink);
txMachine *snapshot_read(Source source);

#endif
