// A vat cannot know the seed, so it cannot pick keys that collide, and probing needs no charge.
#include "engine.h"

#include <sys/random.h>

static uint64_t seed[2];

void hash_seed(void) {
  if (getentropy(seed, sizeof seed)) {
    die("cannot get random bytes: %s", strerror(errno));
  }
}

static inline uint64_t fold(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return product ^ product >> 64;
}

uint32_t hash_word(uint64_t word) {
  return fold(fold(word ^ seed[0], seed[1]), 0x9e3779b97f4a7c15);
}

uint32_t hash_bytes(const void *bytes, size_t size) {
  const uint8_t *next = bytes;
  uint64_t state = size, word;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    state = fold(word ^ seed[0], state ^ seed[1]);
  }
  for (word = 0; size; size--) {
    word = word << 8 | *next++;
  }
  return fold(fold(word ^ seed[0], state ^ seed[1]), 0x9e3779b97f4a7c15);
}
