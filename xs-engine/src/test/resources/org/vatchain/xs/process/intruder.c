// Preloaded into an engine. When that first answers, this makes the attempt that ATTEMPT names.
// Each is aimed at the process itself, or at its working directory.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t self;

__attribute__((constructor)) static void remember_self(void) { self = getpid(); }

static int is_wanted(const char *attempt) { return !strcmp(getenv("ATTEMPT"), attempt); }

ssize_t write(int descriptor, const void *bytes, size_t size) {
  if (is_wanted("open")) {
    open("opened", O_CREAT | O_WRONLY, 0600);
  } else if (is_wanted("socket")) {
    socket(AF_UNIX, SOCK_STREAM, 0);
  } else if (is_wanted("signal")) {
    syscall(SYS_kill, self, 0);
  } else if (is_wanted("trace")) {
    ptrace(PTRACE_ATTACH, self, NULL, NULL);
  } else if (is_wanted("fork") && !fork()) {
    _exit(0);
  } else if (is_wanted("exec")) {
    execl("absent", "absent", NULL);
  } else if (is_wanted("code")) {
    mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  } else if (is_wanted("descriptor")) {
    syscall(SYS_write, 3, "", 0);
  }
  return syscall(SYS_write, descriptor, bytes, size);
}
