// The methods of Set that take another set, or any object with size, has() and keys().
#include "built_ins.h"

#define DELETED XS_DONT_ENUM_FLAG

typedef struct {
  txSlot *table; // That of `this`.
  double size;
  txSlot *has, *keys;
  txSlot *iterator, *next, *key; // Over the other's keys.
} Operands;

static txInteger size_of(txSlot *table) { return table->next->next->value.integer; }

static txSlot *push_method(txMachine *the, txID id, const char *name) {
  if (!fxIsCallable(the, push_property(the, mxArgv(0), id))) {
    mxTypeError("%s is no function", name);
  }
  return the->stack;
}

static Operands operands(txMachine *the) {
  Operands sets = {internal_slot_of_this(the, XS_SET_KIND, "Set")};
  if (!mxIsReference(argument(the, 0))) {
    mxTypeError("argument is no set");
  }
  sets.size = trunc(fxToNumber(the, push_property(the, mxArgv(0), mxID(_size))));
  if (isnan(sets.size)) {
    mxTypeError("size is no number");
  }
  if (sets.size < 0) {
    mxRangeError("size is negative");
  }
  sets.has = push_method(the, mxID(_has), "has");
  sets.keys = push_method(the, mxID(_keys), "keys");
  return sets;
}

static bool other_has(txMachine *the, Operands *sets, txSlot *key) {
  bool has = fxToBoolean(the, call_with(the, sets->has, mxArgv(0), key));
  mxPop();
  return has;
}

static void open_other(txMachine *the, Operands *sets) {
  sets->iterator = call_with(the, sets->keys, mxArgv(0), NULL);
  if (!mxIsReference(sets->iterator)) {
    mxTypeError("iterator is no object");
  }
  sets->next = push_property(the, sets->iterator, mxID(_next));
  mxTemporary(sets->key);
}

static bool next_of_other(txMachine *the, Operands *sets) {
  return fxIteratorNext(the, sets->iterator, sets->next, sets->key);
}

static void close_other(txMachine *the, Operands *sets) {
  txSlot *method = push_property(the, sets->iterator, mxID(_return));
  if (!is_missing(method)) {
    checked_step(the, call_with(the, method, sets->iterator, NULL));
  }
}

// Walks a set that vat code may change meanwhile. The stack keeps its entry, and a copy of the key.
typedef struct {
  txSlot *list, *place, *key;
} Cursor;

static Cursor open_cursor(txMachine *the, txSlot *table) {
  mxPushList();
  mxPushUndefined();
  return (Cursor){table->next, the->stack + 1, the->stack};
}

static bool advance(Cursor cursor) {
  txSlot **entry = &cursor.place->value.list.first;
  do {
    charge(1);
    *entry = *entry ? (*entry)->next : cursor.list->value.list.first;
  } while (*entry && (*entry)->flag & DELETED);
  if (*entry) {
    assign(cursor.key, *entry);
  }
  return *entry;
}

static void add(txMachine *the, txSlot *table, txSlot *key) {
  fxSetEntry(the, table, table->next, key, NULL);
}

static void remove_key(txMachine *the, txSlot *table, txSlot *key) {
  fxDeleteEntry(the, table, table->next, key, false);
}

// Makes the result a set, with the keys of `original` if there is one, and returns its table.
static txSlot *begin_result(txMachine *the, txSlot *original) {
  mxPush(mxSetPrototype);
  fxReference(the, mxResult, fxNewSetInstance(the));
  txSlot *table = mxResult->value.reference->next;
  for (Cursor own = open_cursor(the, original ? original : table); advance(own);) {
    add(the, table, own.key);
  }
  return table;
}

void set_union(txMachine *the) {
  Operands sets = operands(the);
  open_other(the, &sets);
  for (txSlot *result = begin_result(the, sets.table); next_of_other(the, &sets);) {
    add(the, result, sets.key);
  }
}

void set_symmetric_difference(txMachine *the) {
  Operands sets = operands(the);
  open_other(the, &sets);
  for (txSlot *result = begin_result(the, sets.table); next_of_other(the, &sets);) {
    (fxGetEntry(the, sets.table, sets.key) ? remove_key : add)(the, result, sets.key);
  }
}

void set_intersection(txMachine *the) {
  Operands sets = operands(the);
  txSlot *result = begin_result(the, NULL);
  if (size_of(sets.table) <= sets.size) {
    for (Cursor own = open_cursor(the, sets.table); advance(own);) {
      if (other_has(the, &sets, own.key)) {
        add(the, result, own.key);
      }
    }
    return;
  }
  for (open_other(the, &sets); next_of_other(the, &sets);) {
    if (fxGetEntry(the, sets.table, sets.key)) {
      add(the, result, sets.key);
    }
  }
}

void set_difference(txMachine *the) {
  Operands sets = operands(the);
  txSlot *result = begin_result(the, sets.table);
  if (size_of(sets.table) <= sets.size) {
    for (Cursor own = open_cursor(the, result); advance(own);) {
      if (other_has(the, &sets, own.key)) {
        remove_key(the, result, own.key);
      }
    }
    return;
  }
  for (open_other(the, &sets); next_of_other(the, &sets);) {
    remove_key(the, result, sets.key);
  }
}

// Whether the other set has, or lacks, every key of this one.
static bool other_is_always(txMachine *the, Operands *sets, bool has) {
  for (Cursor own = open_cursor(the, sets->table); advance(own);) {
    if (other_has(the, sets, own.key) != has) {
      return false;
    }
  }
  return true;
}

// Whether this set has, or lacks, every key of the other.
static bool this_is_always(txMachine *the, Operands *sets, bool has) {
  for (open_other(the, sets); next_of_other(the, sets);) {
    if (!!fxGetEntry(the, sets->table, sets->key) != has) {
      close_other(the, sets);
      return false;
    }
  }
  return true;
}

void set_is_subset_of(txMachine *the) {
  Operands sets = operands(the);
  fxBoolean(the, mxResult, size_of(sets.table) <= sets.size && other_is_always(the, &sets, true));
}

void set_is_superset_of(txMachine *the) {
  Operands sets = operands(the);
  fxBoolean(the, mxResult, size_of(sets.table) >= sets.size && this_is_always(the, &sets, true));
}

void set_is_disjoint_from(txMachine *the) {
  Operands sets = operands(the);
  fxBoolean(
      the, mxResult,
      (size_of(sets.table) <= sets.size ? other_is_always : this_is_always)(the, &sets, false));
}
