// Tells AddressSanitizer which parts of our own heap are free. Other builds compile none of it.
#ifndef POISON_H
#define POISON_H

#ifdef POISON_HEAP
#include <sanitizer/asan_interface.h>
#define POISONS true
#define poison __asan_poison_memory_region
#define unpoison __asan_unpoison_memory_region
#else
#define POISONS false
#define poison(address, size) ((void)(address), (void)(size))
#define unpoison(address, size) ((void)(address), (void)(size))
#endif

#endif
