// Property names and registered symbols. Each gets an id when it is first used.
#include "names.h"

#include "region.h"

#define KEYS_MIN (1 << 13)

// A key's slot, its text's chunk and its places in the tables.
#define KEY_BYTES 96

struct Keys keys;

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
  table_size = 2 * the->keyCount;
  table = memset(resize_lasting(table, table_size * sizeof *table), 0, table_size * sizeof *table);
  for (txID id = 1; id < the->keyIndex; id++) {
    txSlot *key = the->keyArray[id];
    if (key && key->kind == XS_KEY_KIND) {
      char *text = key->value.key.string;
      uint32_t hash = hash_bytes(text, strlen(text));
      *find(the, text, hash, key->flag) = (struct Entry){hash, id};
    }
  }
}

void names_reindex(void) {
  while (machine.keyCount > KEYS_MIN && machine.keyCount / 2 > machine.keyIndex) {
    machine.keyCount /= 2;
  }
  reindex(&machine);
}

void names_keep(void) {
  KEEP(keys);
  undo_keep(machine.keyArray, machine.keyIndex * sizeof *machine.keyArray);
  undo_keep(keys.vacant, keys.vacant_count * sizeof *keys.vacant);
}

void fxGrowKeys(txMachine *the, txID count) {
  if (the->keyCount == KEYS_MAX) {
    fault(FAULT_KEYS);
  }
  if (!the->keyArray) {
    the->keyArray = (txSlot **)reserve_space(KEYS_MAX * sizeof *the->keyArray);
    keys.vacant = (txID *)reserve_space(KEYS_MAX * sizeof *keys.vacant);
  }
  the->keyCount = the->keyCount ? 2 * the->keyCount : KEYS_MIN;
  commit_space((char *)the->keyArray, the->keyCount * sizeof *the->keyArray);
  commit_space((char *)keys.vacant, the->keyCount * sizeof *keys.vacant);
  reindex(the);
}

static txID add(txMachine *the, txSlot *key, size_t text_bytes) {
  if (!keys.vacant_count && the->keyIndex == the->keyCount) {
    fxGrowKeys(the, 1);
  }
  txID id = keys.vacant_count ? keys.vacant[--keys.vacant_count] : the->keyIndex++;
  the->keyArray[id] = key;
  keys.new_bytes += KEY_BYTES + text_bytes;
  return id;
}

txID key_add(txSlot *key, size_t text_bytes) { return add(&machine, key, text_bytes); }

// From the highest id down.
void key_vacate(txID id) {
  machine.keyArray[id] = NULL;
  if (id == machine.keyIndex - 1) {
    machine.keyIndex--;
  } else {
    keys.vacant[keys.vacant_count++] = id;
  }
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
  id = add(the, NULL, strlen(text));
  txSlot *key = the->keyArray[id] = new_slot();
  key->value.key.string = in_heap ? text : fxCopyStringC(the, key, text);
  key->kind = XS_KEY_KIND;
  key->flag = flag;
  key->ID = id;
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

txID registered_symbol(char *text) { return intern(&machine, text, SYMBOL, false); }

void fx_Symbol_for(txMachine *the) {
  mxResult->value.symbol = intern(the, fxToString(the, argument(the, 0)), SYMBOL, true);
  mxResult->kind = XS_SYMBOL_KIND;
}
