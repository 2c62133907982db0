// The C functions that xsnap-2 adds to a new heap, and the globals that it takes away.
#include "built_ins.h"

// A snapshot names a function by its place in this table.
const txCallback added_functions[] = {
    places_take,
    array_buffer_detached,
    array_buffer_transfer_to_fixed_length,
    array_from_async,
    array_to_reversed,
    array_to_sorted,
    array_to_spliced,
    array_with,
    bigint_to_locale_string,
    close_sync_iterator,
    from_async_fulfilled,
    from_async_rejected,
    map_group_by,
    object_group_by,
    promise_with_resolvers,
    regexp_unicode_sets,
    set_difference,
    set_intersection,
    set_is_disjoint_from,
    set_is_subset_of,
    set_is_superset_of,
    set_symmetric_difference,
    set_union,
    string_is_well_formed,
    string_to_html,
    string_to_well_formed,
    sync_iterator_returned,
    sync_iterator_yielded,
    typed_array_to_reversed,
    typed_array_to_sorted,
    typed_array_with,
    issue_ascii_command,
    pass_style_of,
    promises_are_settled,
    smallcaps_decode,
    smallcaps_encode,
};
const int added_function_count = COUNT(added_functions);

// Memory that is shared lies outside the heap, where no snapshot would hold it.
static void remove_shared_memory(txMachine *the) {
  mxBehaviorDeleteProperty(the, mxGlobal.value.reference, mxID(_SharedArrayBuffer), 0);
  mxBehaviorDeleteProperty(the, mxGlobal.value.reference, mxID(_Atomics), 0);
}

static void add_method(txSlot *owner, char *name, int length, BuiltIn *function) {
  txMachine *the = &machine;
  mxPushSlot(owner);
  fxNextHostFunctionProperty(the, fxLastProperty(the, owner->value.reference), function, length,
                             fxID(the, name), XS_DONT_ENUM_FLAG);
  mxPop();
}

static void add_getter(txSlot *owner, char *name, BuiltIn *function) {
  txMachine *the = &machine;
  mxPushSlot(owner);
  fxNextHostAccessorProperty(the, fxLastProperty(the, owner->value.reference), function, NULL,
                             fxID(the, name), XS_DONT_ENUM_FLAG);
  mxPop();
}

static void add_unscopable_method(txMachine *the, char *name, int length, BuiltIn *function) {
  add_method(&mxArrayPrototype, name, length, function);
  txSlot *names = push_property(the, &mxArrayPrototype, mxID(_Symbol_unscopables))->value.reference;
  fxNextBooleanProperty(the, fxLastProperty(the, names), true, fxID(the, name), XS_NO_FLAG);
}

static void add_built_ins(txMachine *the) {
  add_method(&mxArrayConstructor, "fromAsync", 1, array_from_async);
  add_unscopable_method(the, "toReversed", 0, array_to_reversed);
  add_unscopable_method(the, "toSorted", 1, array_to_sorted);
  add_unscopable_method(the, "toSpliced", 2, array_to_spliced);
  add_method(&mxArrayPrototype, "with", 2, array_with);
  add_getter(&mxArrayBufferPrototype, "detached", array_buffer_detached);
  add_method(&mxArrayBufferPrototype, "transferToFixedLength", 0,
             array_buffer_transfer_to_fixed_length);
  add_method(&mxMapConstructor, "groupBy", 2, map_group_by);
  add_method(&mxObjectConstructor, "groupBy", 2, object_group_by);
  add_method(&mxPromiseConstructor, "withResolvers", 0, promise_with_resolvers);
  add_getter(&mxRegExpPrototype, "unicodeSets", regexp_unicode_sets);
  add_method(&mxSetPrototype, "difference", 1, set_difference);
  add_method(&mxSetPrototype, "intersection", 1, set_intersection);
  add_method(&mxSetPrototype, "isDisjointFrom", 1, set_is_disjoint_from);
  add_method(&mxSetPrototype, "isSubsetOf", 1, set_is_subset_of);
  add_method(&mxSetPrototype, "isSupersetOf", 1, set_is_superset_of);
  add_method(&mxSetPrototype, "symmetricDifference", 1, set_symmetric_difference);
  add_method(&mxSetPrototype, "union", 1, set_union);
  add_method(&mxStringPrototype, "isWellFormed", 0, string_is_well_formed);
  add_method(&mxStringPrototype, "toWellFormed", 0, string_to_well_formed);
  for (int i = 0; i < html_method_count; i++) {
    add_method(&mxStringPrototype, html_methods[i].name, !!html_methods[i].attribute,
               string_to_html);
  }
  add_method(&mxTypedArrayPrototype, "toReversed", 0, typed_array_to_reversed);
  add_method(&mxTypedArrayPrototype, "toSorted", 1, typed_array_to_sorted);
  add_method(&mxTypedArrayPrototype, "with", 2, typed_array_with);
}

void additions_install(txMachine *the) {
  define_global(the, "takePlaces", places_take);
  define_global(the, "issueAsciiCommand", issue_ascii_command);
  define_global(the, "passStyleNumber", pass_style_of);
  define_global(the, "areSettled", promises_are_settled);
  define_global(the, "decodeSmallcaps", smallcaps_decode);
  define_global(the, "encodeSmallcaps", smallcaps_encode);
  remove_shared_memory(the);
  add_built_ins(the);
}

// Lockdown puts toString() in the place of BigInt's toLocaleString(), and then freezes it there.
void additions_after_lockdown(txMachine *the) {
  fxBeginHost(the);
  txSlot *prototype = mxBigIntPrototype.value.reference;
  fxNewHostFunction(the, bigint_to_locale_string, 0, mxID(_toLocaleString), XS_NO_ID);
  txSlot *function = the->stack;
  if (prototype->flag & XS_DONT_PATCH_FLAG) {
    call_with(the, push_property(the, &mxGlobal, fxID(the, "harden")), &mxUndefined, function);
  }
  assign(mxBehaviorGetProperty(the, prototype, mxID(_toLocaleString), 0, XS_OWN), function);
  fxEndHost(the);
}
