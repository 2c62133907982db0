// One vat's JavaScript engine, driven by the node over stdin and stdout.
//
//   xs-worker boot SCRIPT...   runs the scripts on a new heap, and writes that heap to stdout
//   xs-worker start FILE       serves, from the heap in FILE
//   xs-worker restore          serves, from a heap that comes first on stdin
#include "heap.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// Far more than the counted limits on depth can use, whatever the compiler and `ulimit -s`.
#define NATIVE_STACK_BYTES (256 << 20)

static int heap_file = STDIN_FILENO;
static atomic_bool is_watching_node;

static size_t read_heap_file(void *bytes, size_t size_max) {
  ssize_t size = read(heap_file, bytes, size_max);
  if (size < 0) {
    die("cannot read the booted heap: %s", strerror(errno));
  }
  return size;
}

static _Noreturn void serve_confined(Source heap) {
  // The sandbox takes in the other thread too, which must first be done with starting this one.
  while (!is_watching_node) {
    sched_yield();
  }
  sandbox_enter(heap_file);
  snapshot_read(heap);
  serve();
}

static void *run(void *command_line) {
  char **args = command_line;
  const char *mode = args[0] ? args[0] : "";
  hash_seed();
  heap_create();
  if (!strcmp(mode, "boot")) {
    boot(args + 1);
  } else if (!strcmp(mode, "start") && args[1]) {
    if ((heap_file = open(args[1], O_RDONLY)) < 0) {
      die("cannot read %s: %s", args[1], strerror(errno));
    }
    serve_confined(read_heap_file);
  } else if (!strcmp(mode, "restore")) {
    serve_confined(wire_receive_heap);
  }
  die("usage: xs-worker boot SCRIPT... | start FILE | restore");
}

int main(int count, char **args) {
  // These reach a whole process group. The node decides when its engines stop.
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  sandbox_prepare();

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
  is_watching_node = true;
  struct pollfd node = {.fd = STDOUT_FILENO};
  while (ppoll(&node, 1, NULL, NULL) < 0) {
  }
  _exit(EXIT_FAILURE);
}
