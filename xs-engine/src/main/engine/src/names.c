// Property names and registered symbols. Each gets an id when first used, and keeps it for ever.
#include "engine.h"

#define KEYS_MAX (1 << 22)

// A key's flag tells a name from a registered symbol of the same text.
#define NAME XS_DONT_ENUM_FLAG
#define SYMBOL XS_NO_FLAG

static struct Entry {
  uint32_t hash;
  txID id; // 0 in an empty entry.
} * table;
static size_t table_size; // Twice the room for keys, which is a power of two.

static struct Entry *find(txMachine *the, const char *text, uint32_t hash, txFlag flag) {
  for (size_t i = hash;; i++) {
    struct Entry *entry = &table[i & (table_size - 1)];
    if (!entry->id) {
      return entry;
    }
    txSlot *key = the->keyArray[entry->id];
    if (entry->hash == hash && key->flag == flag && !strcmp(key->value.key.string, text)) {
      return entry;
    }
  }
}

static void reindex(txMachine *the) {
  free(table);
  table = allocate_zeroed(table_size = 2 * the->keyCount, sizeof *table);
  for (txID id = 1; id < the->keyIndex; id++) {
    txSlot *key = the->keyArray[id];
    if (key && key->kind == XS_KEY_KIND) {
      char *text = key->value.key.string;
      uint32_t hash = hash_bytes(text, strlen(text));
      *find(the, text, hash, key->flag) = (struct Entry){hash, id};
    }
  }
}

void names_reindex(void) { reindex(&machine); }

void fxGrowKeys(txMachine *the, txID count) {
  if (the->keyCount == KEYS_MAX) {
    fault(FAULT_KEYS);
  }
  the->keyCount = the->keyCount ? 2 * the->keyCount : 1 << 13;
  the->keyArray = reallocate(the->keyArray, the->keyCount * sizeof(txSlot *));
  reindex(the);
}

static uint32_t charge_and_hash(const char *text) {
  size_t size = strlen(text);
  charge(8 + size / 8);
  return hash_bytes(text, size);
}

static txID intern(txMachine *the, char *text, txFlag flag, bool in_heap) {
  uint32_t hash = charge_and_hash(text);
  txID id = find(the, text, hash, flag)->id;
  if (id) {
    return id;
  }
  charge(64);
  if (the->keyIndex == the->keyCount) {
    fxGrowKeys(the, 1);
  }
  txSlot *key = new_slot();
  key->value.key.string = in_heap ? text : fxCopyStringC(the, key, text);
  key->kind = XS_KEY_KIND;
  key->flag = flag;
  key->ID = the->keyIndex++;
  the->keyArray[key->ID] = key;
  *find(the, text, hash, flag) = (struct Entry){hash, key->ID};
  return key->ID;
}

txID fxFindName(txMachine *the, txString text) {
  return find(the, text, charge_and_hash(text), NAME)->id;
}

txID fxNewName(txMachine *the, txSlot *string) {
  return intern(the, string->value.string, NAME, true);
}

txID fxNewNameC(txMachine *the, txString text) { return intern(the, text, NAME, false); }

txID fxNewNameX(txMachine *the, txString text) { return intern(the, text, NAME, false); }

void fx_Symbol_for(txMachine *the) {
  mxResult->value.symbol = intern(the, fxToString(the, argument(the, 0)), SYMBOL, true);
  mxResult->kind = XS_SYMBOL_KIND;
}
