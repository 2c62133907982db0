// JSON for plain data. Each function gives up, and returns false, at anything else.
#ifndef JSON_H
#define JSON_H

#include "engine.h"

#define JSON_DEPTH_MAX 100

bool json_parse(char *text, txSlot *out);

// There is one text, which is written from json_begin() to json_end().
void json_begin(void);
bool json_put(const char *bytes, size_t count);
bool json_put_value(txSlot *value);
bool json_put_string(const char *prefix, const char *string);
void json_end(txSlot *out);

#define JSON_PUT(literal) json_put(literal, sizeof(literal) - 1)

#endif
