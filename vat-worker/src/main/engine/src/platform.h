// What XS asks of its platform. XS includes this before anything else, so each choice made here
// replaces a default that would let the host show through.
#ifndef PLATFORM_H
#define PLATFORM_H

#include <arpa/inet.h>
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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
#define c_calloc allocate_zeroed
#define c_malloc allocate
#define c_malloc_uint32 allocate
#define c_realloc reallocate

// Local time is UTC.
#define c_localtime gmtime
#define c_mktime timegm

#endif
