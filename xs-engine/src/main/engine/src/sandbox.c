// Confines the process to its pipes and its memory. Any other system call kills it, which the node
// takes as a local fault. So whoever finds a flaw in the engine gains that vat, and not the
// machine.
#include "engine.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

// An argument's lower half, which is all that the kernel reads of those that are tested here.
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define KILL BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)

// Each of these lets the next instruction run if its test holds, and otherwise skips `count`.
#define IF_EQUAL(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define IF_NOT_EQUAL(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, count, 0)
#define IF_NONE_OF(bits, count) BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, count, 0)

#define ALLOW_CALL(call) LOAD(nr), IF_EQUAL(SYS_##call, 1), ALLOW
#define ALLOW_CALL_IF(call, index, TEST, value) \
  LOAD(nr), IF_EQUAL(SYS_##call, 3), LOAD(args[index]), TEST(value, 1), ALLOW

// With more than one arena, the C library's allocator reads files under /proc and /sys.
void sandbox_prepare(void) { mallopt(M_ARENA_MAX, 1); }

void sandbox_enter(int heap_file) {
  const char *setting = getenv("VATD_ENGINE_SANDBOX");
  if (setting && !strcmp(setting, "off")) {
    return;
  }
  struct sock_filter filter[] = {
      LOAD(arch),
      IF_NOT_EQUAL(ARCHITECTURE, 1),
      KILL,
      ALLOW_CALL_IF(read, 0, IF_EQUAL, STDIN_FILENO),
      ALLOW_CALL_IF(write, 0, IF_EQUAL, STDOUT_FILENO),
      ALLOW_CALL_IF(write, 0, IF_EQUAL, STDERR_FILENO),
      ALLOW_CALL_IF(read, 0, IF_EQUAL, heap_file),
      ALLOW_CALL_IF(mprotect, 2, IF_NONE_OF, PROT_EXEC),
      ALLOW_CALL_IF(madvise, 2, IF_EQUAL, MADV_DONTNEED),
      ALLOW_CALL_IF(madvise, 2, IF_EQUAL, MADV_HUGEPAGE),
      ALLOW_CALL_IF(madvise, 2, IF_EQUAL, MADV_NOHUGEPAGE),
      ALLOW_CALL(brk),
      ALLOW_CALL(mremap),
      ALLOW_CALL(munmap),
      ALLOW_CALL(ppoll),
      ALLOW_CALL(restart_syscall),
      ALLOW_CALL(exit_group),
      IF_EQUAL(SYS_mmap, 5),
      LOAD(args[3]),
      IF_EQUAL(MAP_PRIVATE | MAP_ANONYMOUS, 3),
      LOAD(args[2]),
      IF_NONE_OF(PROT_EXEC, 1),
      ALLOW,
      KILL,
  };
  struct sock_fprog program = {COUNT(filter), filter};
  if (setrlimit(RLIMIT_CORE, &(struct rlimit){0}) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program)) {
    die("cannot enter its sandbox: seccomp: %s. Under an emulator, which has none, "
        "VATD_ENGINE_SANDBOX=off runs vats with all of this user's rights",
        strerror(errno));
  }
}
