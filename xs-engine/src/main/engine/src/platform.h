// What XS asks of its platform. XS includes this before anything else, so each choice made here
// replaces a default that would let the host show through.
//
// XSNAP is the number of the worker version being built. Whatever a vat, the meter or a snapshot
// could tell apart goes under `XSNAP >= N` or into the directory xsnap-N, so older ones stay exact.
#ifndef PLATFORM_H
#define PLATFORM_H

#include <arpa/inet.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>

#include "exact_math.h"
#include "meter.h"
#include "poison.h"

#if !defined(__x86_64__) && !defined(__aarch64__)
#error "The engine runs on x86-64 and on 64-bit ARM."
#endif
#ifndef __has_builtin
#error "The engine needs gcc 10 or later, or clang: with older compilers XS stores other numbers."
#endif

#undef mxLinux
#define mxLinux 1
#define mx32bitID 1
#define mxBoundsCheck 1
#define mxCESU8 1
#define mxLockdown 1
#define mxMetering 1
#define mxMinusZero 1
#define mxNoConsole 1
#define mxParse 1
#define mxRegExpUnicodePropertyEscapes 1
#define mxRun 1
#define mxSloppy 1
#define mxSnapshot 1
#define mxStringNormalize 1
#define mxUseDefaultBuildKeys 1
#define mxUseDefaultParseScript 1
#define mxUseDefaultSharedChunks 1
#define mxUseGCCAtomics 1

#define mxMachinePlatform \
  void *waiterCondition;  \
  void *waiterData;       \
  void *waiterLink;

// XS treats a failed allocation as the vat's fault, but it is this machine's: these never fail.
void *allocate(size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *block, size_t size);
void release(void *block);
#define c_free release
#define c_calloc allocate_zeroed
#define c_malloc(size) (charge(16 + (size) / 16), allocate(size))
#define c_realloc(block, size) (charge(80), reallocate(block, size))

// There is no clock and no chance, and C functions have no names.
#define gettimeofday(time, zone) memset(time, 0, sizeof *(time))
#define c_rand() 0
#define dladdr(address, info) 0

#define c_fmod metered_fmod
#define c_memcmp(a, b, size) memcmp(a, b, charge_bytes(size))
#define c_memcpy(to, from, size) memcpy(to, from, charge_bytes(size))
#define c_memmove(to, from, size) memmove(to, from, charge_bytes(size))
#define c_memset(to, byte, size) memset(to, byte, charge_bytes(size))
#define c_qsort metered_sort
#define c_snprintf(...) charge(snprintf(__VA_ARGS__) / 4) // It reads all, however little fits.
#define c_strcat(to, from) (c_strcpy((to) + c_strlen(to), from), (to))
#define c_strchr metered_strchr
#define c_strcmp(a, b) metered_strncmp(a, b, SIZE_MAX)
#define c_strcpy(to, from) memcpy(to, from, metered_strlen(from) + 1)
#define c_strlen metered_strlen
#define c_strncmp metered_strncmp
#define c_strstr metered_strstr
#define c_vsnprintf(...) charge(vsnprintf(__VA_ARGS__) / 4)

// XS's parsers measure the native stack, whose frames differ in size from one compiler to the next.
// Instead we count the checks that are in scope, in the field that held the stack's limit.
#define NESTING_MAX 20000
static inline void leave_nesting(char ***depth) { --**depth; }
#define NAME_AT(line) nesting_##line
#define NESTING_NAME(line) NAME_AT(line)
#define ENTER_NESTING(parser, overflow)                                                          \
  char **NESTING_NAME(__LINE__) __attribute__((cleanup(leave_nesting))) = &(parser)->stackLimit; \
  if ((uintptr_t)++(parser)->stackLimit > NESTING_MAX)                                           \
  overflow

// xsnap-2/lines.c: the compiler says which file it is compiling, and where each line's code begins.
char *lines_escape(char *to, const char *end, uint32_t character);
void lines_begin(const char *file);
void lines_add(int32_t offset, int32_t line);
int32_t lines_of_error(void);

// Every turn of every loop in XS costs a computron, so no built-in can outrun the meter.
// clang-format off
#ifdef METER_LOOPS
#define while(...) while (charge(1), (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (charge(1), false) {} else
#define goto if (charge(1), false) {} else goto
#endif
// clang-format on

#endif
