// The lines of a script's opcodes. They lie before its code, and cost nothing while it runs.
#ifndef LINES_H
#define LINES_H

#include "heap.h"

#define FILE_BYTES_MAX 1000

typedef struct {
  const char *file;
  uint32_t line;
} Place;

bool has_place(const txByte *pc);
const char *file_of(const txByte *pc);
Place place_of(const txByte *pc);

#endif
