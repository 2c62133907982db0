// The entries of a Map or Set. As in XS, an instance has three internal slots: a table, a list of
// keys (each followed by its value, in a Map) and the size. Iterators walk the list.
//
// XS walks the whole list for every deletion. Here a deleted entry stays in it, as a tombstone,
// until tombstones outnumber the living. The table is open-addressed and at most half full.
#include "heap.h"

#define TOMBSTONE XS_DONT_ENUM_FLAG

typedef struct {
  uint32_t hash;
  uint32_t key; // Its slot's number + 1, or 0 in an empty entry.
} Entry;

static txSlot *key_of(const Entry *entry) { return slot_at(entry->key - 1); }

// Gives each key one form: an integer if it can be, which covers -0, and a single NaN.
static void normalize(txSlot *key) {
  if (key->kind == XS_NUMBER_KIND) {
    double number = key->value.number;
    if (number >= INT32_MIN && number <= INT32_MAX && number == (txInteger)number) {
      fxInteger(&machine, key, number);
    } else if (isnan(number)) {
      words(key)[0] = CANONICAL_NAN;
    }
  }
}

// The part of a key that decides its identity, if that fits a word.
static uint64_t word_of(const txSlot *key) {
  if (key->kind == XS_REFERENCE_KIND || key->kind == XS_NUMBER_KIND) {
    return words(key)[0];
  }
  return key->kind <= XS_NULL_KIND ? 0 : (uint32_t)key->value.integer;
}

static uint32_t charge_and_hash(txSlot *key) {
  normalize(key);
  if (!is_string(key) && key->kind != XS_BIGINT_KIND) {
    charge(8);
    return hash_word(word_of(key));
  }
  size_t size = is_string(key) ? strlen(key->value.string) : key->value.bigint.size * sizeof(txU4);
  charge(12 + size / 8);
  return hash_bytes((void *)words(key)[0], size);
}

static bool same(const txSlot *a, const txSlot *b) {
  if (a->kind != b->kind) {
    return false;
  }
  if (a->kind == XS_BIGINT_KIND) {
    const txBigInt *x = &a->value.bigint, *y = &b->value.bigint;
    return x->size == y->size && x->sign == y->sign &&
           !memcmp(x->data, y->data, x->size * sizeof(txU4));
  }
  return is_string(a) ? !strcmp(a->value.string, b->value.string) : word_of(a) == word_of(b);
}

// Returns the key's entry, or the empty one where it belongs. With no key, returns an empty one.
static Entry *find(txSlot *table, txSlot *key, uint32_t hash) {
  Entry *entries = (Entry *)table->value.table.address;
  for (uint32_t i = hash;; i++) {
    Entry *entry = &entries[i & (table->value.table.length - 1)];
    if (!entry->key || (entry->hash == hash && key && same(key_of(entry), key))) {
      return entry;
    }
  }
}

static void resize(txSlot *table, txSize length) {
  Entry *old = (Entry *)table->value.table.address;
  txSize old_length = table->value.table.length;
  charge(2 * old_length);
  table->value.table.address = fxNewChunk(&machine, length * sizeof(Entry));
  table->value.table.length = length;
  for (txSize i = 0; i < old_length; i++) {
    if (old[i].key) {
      *find(table, NULL, old[i].hash) = old[i];
    }
  }
}

void map_reindex(txSlot *table) {
  txSlot *key = table->next->value.list.first;
  for (; key; key = table->kind == XS_MAP_KIND ? key->next->next : key->next) {
    if (!(key->flag & TOMBSTONE)) {
      uint32_t hash = charge_and_hash(key);
      *find(table, NULL, hash) = (Entry){hash, slot_number(key) + 1};
    }
  }
}

txSlot *fxGetEntry(txMachine *the, txSlot *table, txSlot *key) {
  Entry *entry = find(table, key, charge_and_hash(key));
  return entry->key ? key_of(entry) : NULL;
}

static txSlot *append(txSlot *list, txSlot *value) {
  txSlot *slot = new_slot(), *last = list->value.list.last;
  assign(slot, value);
  *(last ? &last->next : &list->value.list.first) = list->value.list.last = slot;
  return slot;
}

void fxSetEntry(txMachine *the, txSlot *table, txSlot *list, txSlot *key, txSlot *value) {
  uint32_t hash = charge_and_hash(key);
  Entry *entry = find(table, key, hash);
  if (entry->key) {
    if (value) {
      assign(key_of(entry)->next, value);
    }
    return;
  }
  txSize length = table->value.table.length;
  if (2 * ++list->next->value.integer > length) {
    resize(table, length < 4 ? 4 : 2 * length);
    entry = find(table, NULL, hash);
  }
  *entry = (Entry){hash, slot_number(append(list, key)) + 1};
  if (value) {
    append(list, value);
  }
}

// Moves later entries back, so that no probe stops at the gap.
static void remove_entry(txSlot *table, Entry *gap) {
  Entry *entries = (Entry *)table->value.table.address;
  uint32_t mask = table->value.table.length - 1, at = gap - entries;
  for (uint32_t i = (at + 1) & mask; entries[i].key; i = (i + 1) & mask) {
    if (((i - entries[i].hash) & mask) >= ((i - at) & mask)) {
      entries[at] = entries[i];
      at = i;
    }
  }
  entries[at].key = 0;
}

static void bury(txSlot *slot) {
  slot->flag = TOMBSTONE;
  slot->kind = XS_UNDEFINED_KIND;
}

// Unlinks the leading tombstones, or all of them; list->ID counts them. The last entry stays, so
// that an iterator which stands on any unlinked entry still reaches what is added later.
static void purge(txSlot *list, bool paired, bool all) {
  for (txSlot **link = &list->value.list.first, *key; (key = *link);) {
    txSlot *end = paired ? key->next : key;
    charge(2);
    if (key->flag & TOMBSTONE && end->next) {
      *link = end->next;
      list->ID--;
    } else if (all) {
      link = &end->next;
    } else {
      break;
    }
  }
}

txBoolean fxDeleteEntry(txMachine *the, txSlot *table, txSlot *list, txSlot *key,
                        txBoolean paired) {
  Entry *entry = find(table, key, charge_and_hash(key));
  if (!entry->key) {
    return false;
  }
  bury(key_of(entry));
  if (paired) {
    bury(key_of(entry)->next);
  }
  remove_entry(table, entry);
  txID size = --list->next->value.integer;
  purge(list, paired, ++list->ID > size + 8);
  if (8 * size + 16 < (txID)table->value.table.length) {
    resize(table, table->value.table.length / 2);
  }
  return true;
}

void fxClearEntries(txMachine *the, txSlot *table, txSlot *list, txBoolean paired) {
  for (txSlot *slot = list->value.list.first; slot; slot = slot->next) {
    bury(slot);
  }
  list->ID += list->next->value.integer;
  list->next->value.integer = 0;
  purge(list, paired, true);
  table->value.table.address = fxNewChunk(the, sizeof(Entry));
  table->value.table.length = 1;
}
