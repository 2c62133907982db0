// The built-ins that xsnap-2 adds, and what they share.
#ifndef BUILT_INS_H
#define BUILT_INS_H

#include "engine.h"

#include <sys/param.h>

#include "mends.h"

typedef void BuiltIn(txMachine *the);

// array_copies.c
BuiltIn array_to_reversed, array_to_sorted, array_to_spliced, array_with;
BuiltIn typed_array_to_reversed, typed_array_to_sorted, typed_array_with;

// array_buffers.c
BuiltIn array_buffer_detached, array_buffer_transfer_to_fixed_length;

// from_async.c
BuiltIn array_from_async, from_async_fulfilled, from_async_rejected;

// grouping.c
BuiltIn map_group_by, object_group_by;

// number_formats.c
BuiltIn bigint_to_locale_string;

// pass_style.c, smallcaps_decoder.c, smallcaps_encoder.c
BuiltIn pass_style_of, smallcaps_decode, smallcaps_encode;

// promises.c
BuiltIn promises_are_settled;
BuiltIn promise_with_resolvers, close_sync_iterator, sync_iterator_yielded, sync_iterator_returned;

// regexp_methods.c
BuiltIn regexp_unicode_sets;

// set_methods.c
BuiltIn set_difference, set_intersection, set_is_disjoint_from, set_is_subset_of,
    set_is_superset_of, set_symmetric_difference, set_union;

// string_methods.c
BuiltIn string_is_well_formed, string_to_well_formed, string_to_html;

// Each of Annex B's methods is string_to_html() under one of these names.
typedef struct {
  char *name, *tag, *attribute;
} HtmlMethod;
extern const HtmlMethod html_methods[];
extern const int html_method_count;

// iterator_results.c
void fxNewGeneratorResult(txMachine *the, txBoolean is_done);

// jobs.c
void fxAddUnhandledRejection(txMachine *the, txSlot *promise);

// maps.c
txSlot *fxGetEntry(txMachine *the, txSlot *table, txSlot *key);
void fxSetEntry(txMachine *the, txSlot *table, txSlot *list, txSlot *key, txSlot *value);
txBoolean fxDeleteEntry(txMachine *the, txSlot *table, txSlot *list, txSlot *key, txBoolean paired);

// The language's ToIntegerOrInfinity.
static inline double whole_argument(txMachine *the, int index) {
  double number = index < mxArgc ? trunc(fxToNumber(the, mxArgv(index))) : 0;
  return isnan(number) ? 0 : number + 0;
}

static inline bool has_argument(txMachine *the, int index) {
  return index < mxArgc && !mxIsUndefined(mxArgv(index));
}

// An object's first internal slot, if that is of this kind.
static inline txSlot *internal_slot(txSlot *value, txKind kind) {
  txSlot *slot = mxIsReference(value) ? value->value.reference->next : NULL;
  return slot && slot->flag & XS_INTERNAL_FLAG && slot->kind == kind ? slot : NULL;
}

static inline txSlot *internal_slot_of_this(txMachine *the, txKind kind, const char *type) {
  txSlot *slot = internal_slot(mxThis, kind);
  if (!slot) {
    mxTypeError("this is no %s instance", type);
  }
  return slot;
}

// Leaves the result on the stack, and returns it.
static inline txSlot *call_with(txMachine *the, txSlot *function, txSlot *receiver, txSlot *value) {
  mxPushSlot(receiver);
  mxPushSlot(function);
  mxCall();
  if (value) {
    mxPushSlot(value);
  }
  mxRunCount(value ? 1 : 0);
  return the->stack;
}

static inline txSlot *push_property(txMachine *the, txSlot *object, txID id) {
  mxPushSlot(object);
  mxGetID(id);
  return the->stack;
}

static inline txSlot *checked_step(txMachine *the, txSlot *step) {
  if (!mxIsReference(step)) {
    mxTypeError("iterator result is no object");
  }
  return step;
}

static inline bool is_missing(txSlot *method) { return mxIsUndefined(method) || mxIsNull(method); }

// A function that finds its state again by state_of_reaction().
static inline txSlot *push_reaction(txMachine *the, txSlot *state, BuiltIn *reaction) {
  mxFunctionInstanceHome(fxNewHostFunction(the, reaction, 1, XS_NO_ID, XS_NO_ID))
      ->value.home.object = state;
  return the->stack;
}

static inline txSlot *state_of_reaction(txMachine *the) {
  return mxFunctionInstanceHome(mxFunction->value.reference)->value.home.object;
}

#endif
