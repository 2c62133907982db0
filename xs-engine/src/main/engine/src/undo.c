// Takes back a step without a new process. Now and then, as a step begins, the engine copies what
// it has in use, and from then on it keeps a journal of what the node sends. To undo, it puts the
// copy back and reads the journal again, as far as the step's beginning.
//
// Whether and when it copies is this machine's own business: with no copy the node loads the vat
// again, and the heap ends up the same. The price goes by the footprint, on every replica alike.
#include "footprint.h"
#include "names.h"

// A larger heap is never copied, and the node charges for loading it again.
#define COPY_BYTES_MAX (256 << 20)

// An undo puts one copy back, and may bring the next one forward.
#define BYTES_PER_COMPUTRON 8

// Past this, a step's input is not kept, and the next step begins with a copy.
#define JOURNAL_BYTES_MAX (16 << 20)

// A copy is due when there are so many computrons to repeat for each kilobyte of it. For some
// copies after an undo, that keeps the next one quick. Later it holds copying to a few percent.
#define COMPUTRONS_PER_KB_EAGER 100
#define COMPUTRONS_PER_KB 2000
#define EAGER_COPIES 64

// The copy is a series of these, each followed by its bytes.
typedef struct {
  void *address;
  size_t size;
} Span;

static Region copy;
static size_t copy_size;
static int eager_copies = EAGER_COPIES;
static bool is_copy_due = true, is_replaying;
static uint64_t price = UNDO_PRICELESS;

static struct {
  char *bytes;
  size_t size, capacity;
  size_t step_start;
  size_t unread; // While it is read again.
  uint64_t computrons, computrons_at_step_start;
} journal;

void undo_keep(void *address, size_t size) {
  region_grow(&copy, copy_size + sizeof(Span) + size);
  memcpy(mempcpy(copy.base + copy_size, &(Span){address, size}, sizeof(Span)), address, size);
  copy_size += sizeof(Span) + size;
}

static void make_copy(void) {
  if (!copy.base) {
    // A span can be half as large again as its bytes, and the marks come on top.
    region_reserve(&copy, 3ull * COPY_BYTES_MAX);
  }
  copy_size = journal.size = journal.computrons = 0;
  is_copy_due = false;
  heap_keep();
  names_keep();
  region_trim(&copy, copy_size);
  eager_copies -= eager_copies > 0;
}

static void drop_copy(void) {
  copy_size = 0;
  is_copy_due = true;
  region_trim(&copy, 0);
}

static void put_copy_back(void) {
  Span span;
  for (char *next = copy.base; next < copy.base + copy_size; next += sizeof span + span.size) {
    memcpy(&span, next, sizeof span);
    unpoison(span.address, span.size);
    memcpy(span.address, next + sizeof span, span.size);
  }
  heap_restored();
  names_reindex();
  forget_lookups();
  forget_tries();
  release_all();
}

static bool is_worth_copying(void) {
  size_t bytes = heap_bytes_to_keep() + key_table_bytes();
  return journal.computrons >=
         bytes / 1024 * (eager_copies ? COMPUTRONS_PER_KB_EAGER : COMPUTRONS_PER_KB);
}

void undo_begin_step(bool expects_undo) {
  if (is_replaying) {
    return;
  }
  uint64_t bytes = footprint_bytes() + key_table_bytes();
  price = bytes > COPY_BYTES_MAX ? UNDO_PRICELESS : bytes / BYTES_PER_COMPUTRON;
  if (!expects_undo || price == UNDO_PRICELESS) {
    drop_copy();
  } else if (is_copy_due || is_worth_copying()) {
    make_copy();
  }
  journal.step_start = journal.size;
  journal.computrons_at_step_start = journal.computrons;
}

void undo_count(uint64_t computrons) { journal.computrons += computrons; }

void undo_record(const void *bytes, size_t size) {
  is_copy_due |= journal.size + size > JOURNAL_BYTES_MAX;
  if (!is_copy_due) {
    if (journal.size + size > journal.capacity) {
      journal.capacity = 2 * (journal.size + size);
      journal.bytes = resize_lasting(journal.bytes, journal.capacity);
    }
    memcpy(journal.bytes + journal.size, bytes, size);
    journal.size += size;
  }
}

uint64_t undo_price(void) { return price; }

bool undo_has_copy(void) { return copy_size; }

bool undo_is_replaying(void) { return is_replaying; }

void undo_replay(void *bytes, size_t size) {
  if (size > journal.unread) {
    die("an undo strayed from its journal");
  }
  memcpy(bytes, journal.bytes + journal.size - journal.unread, size);
  journal.unread -= size;
}

void undo_step(void serve_frame(void)) {
  put_copy_back();
  journal.unread = journal.size = journal.step_start;
  journal.computrons = 0;
  for (is_replaying = true; journal.unread;) {
    serve_frame();
  }
  is_replaying = false;
  if (journal.computrons != journal.computrons_at_step_start) {
    die("an undo strayed from its journal");
  }
  is_copy_due = false;
  eager_copies = EAGER_COPIES;
  undo_begin_step(true);
}
