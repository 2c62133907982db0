// The methods of arrays and typed arrays that change a copy. No vat code can reach the copy until
// it is returned, and nothing in the heap moves.
#include "built_ins.h"

static double length_of_this(txMachine *the) {
  fxToInstance(the, mxThis);
  return fxToLength(the, push_property(the, mxThis, mxID(_length)));
}

// Makes the result an array, and returns its items.
static txSlot *begin_copy(txMachine *the, double length) {
  if (length > UINT32_MAX) {
    mxRangeError("invalid array length");
  }
  if (length > INT32_MAX / sizeof(txSlot) - 1) {
    fault(FAULT_HEAP);
  }
  txSlot *array = new_array(length);
  fxReference(the, mxResult, array);
  return array->next->value.array.address;
}

static void push_item(txMachine *the, double index) {
  charge(2);
  mxPushSlot(mxThis);
  if (index < UINT32_MAX) {
    mxGetIndex(index);
  } else {
    mxPushNumber(index);
    mxGetAt();
  }
}

static void copy_items(txMachine *the, txSlot *items, size_t to, double from, size_t count) {
  for (size_t i = 0; i < count; i++) {
    push_item(the, from + i);
    assign(&items[to + i], mxPop());
  }
}

static void check_comparator(txMachine *the) {
  if (has_argument(the, 0) && !fxIsCallable(the, mxArgv(0))) {
    mxTypeError("compare is no function");
  }
}

static double relative_index(txMachine *the, double length) {
  double index = whole_argument(the, 0);
  return index < 0 ? length + index : index;
}

void array_to_reversed(txMachine *the) {
  double length = length_of_this(the);
  txSlot *items = begin_copy(the, length);
  for (size_t i = 0; i < length; i++) {
    copy_items(the, items, i, length - 1 - i, 1);
  }
}

void array_to_sorted(txMachine *the) {
  check_comparator(the);
  double length = length_of_this(the);
  txSlot *items = begin_copy(the, length);
  copy_items(the, items, 0, 0, length);
  assign(mxThis, mxResult);
  fx_Array_prototype_sort(the);
}

void array_to_spliced(txMachine *the) {
  double length = length_of_this(the), start = fxArgToIndex(the, 0, 0, length);
  double asked = mxArgc == 1 ? length : whole_argument(the, 1);
  double end = start + MIN(MAX(asked, 0), length - start);
  txInteger added = MAX(mxArgc - 2, 0);
  double new_length = length - (end - start) + added;
  if (new_length > C_MAX_SAFE_INTEGER) {
    mxTypeError("unsafe integer");
  }
  txSlot *items = begin_copy(the, new_length);
  copy_items(the, items, 0, 0, start);
  for (txInteger i = 0; i < added; i++) {
    assign(&items[(size_t)start + i], mxArgv(2 + i));
  }
  copy_items(the, items, start + added, end, length - end);
}

void array_with(txMachine *the) {
  double length = length_of_this(the), index = relative_index(the, length);
  if (index < 0 || index >= length) {
    mxRangeError("invalid index");
  }
  txSlot *items = begin_copy(the, length);
  copy_items(the, items, 0, 0, index);
  assign(&items[(size_t)index], argument(the, 1));
  copy_items(the, items, index + 1, index + 1, length - index - 1);
}

// A typed array's internal slots are its type, its view and its buffer.
typedef struct {
  const txTypeDispatch *type;
  txSlot *view, *buffer;
} TypedArray;

static TypedArray typed_array(txMachine *the, txSlot *value) {
  txSlot *type = internal_slot(value, XS_TYPED_ARRAY_KIND);
  if (!type) {
    mxTypeError("this is no TypedArray instance");
  }
  return (TypedArray){type->value.typedArray.dispatch, type->next, type->next->next};
}

static txInteger checked_length(txMachine *the, TypedArray array) {
  return fxCheckDataViewSize(the, array.view, array.buffer, XS_IMMUTABLE) >> array.type->shift;
}

static txSlot *data_of(TypedArray array) { return array.buffer->value.reference->next; }

// Makes the result a typed array of the same type, with the first `count` of the array's items.
static TypedArray copy_typed(txMachine *the, TypedArray array, txInteger length, txInteger count) {
  mxPush(the->stackPrototypes[-1 - (txInteger)array.type->constructorID]);
  mxNew();
  mxPushInteger(length);
  mxRunCount(1);
  mxPullSlot(mxResult);
  TypedArray copy = typed_array(the, mxResult);
  c_memcpy(data_of(copy)->value.arrayBuffer.address,
           data_of(array)->value.arrayBuffer.address + array.view->value.dataView.offset,
           (size_t)count << array.type->shift);
  return copy;
}

static void change_typed_copy(txMachine *the, BuiltIn *change) {
  TypedArray array = typed_array(the, mxThis);
  txInteger length = checked_length(the, array);
  copy_typed(the, array, length, length);
  assign(mxThis, mxResult);
  change(the);
}

void typed_array_to_reversed(txMachine *the) {
  change_typed_copy(the, fx_TypedArray_prototype_reverse);
}

void typed_array_to_sorted(txMachine *the) {
  check_comparator(the);
  change_typed_copy(the, fx_TypedArray_prototype_sort);
}

// Converting the arguments may resize the buffer. An item that is gone reads as undefined.
void typed_array_with(txMachine *the) {
  TypedArray array = typed_array(the, mxThis);
  txInteger length = checked_length(the, array), shift = array.type->shift;
  double index = relative_index(the, length);
  txSlot *value = argument(the, 1);
  array.type->coerce(the, value);
  txInteger left = fxGetDataViewSize(the, array.view, array.buffer) >> shift;
  if (index < 0 || index >= left) {
    mxRangeError("invalid index");
  }
  txSlot *data = data_of(copy_typed(the, array, length, MIN(length, left)));
  if (index < length) {
    array.type->setter(the, data, (txInteger)index << shift, value, EndianNative);
  }
  for (txInteger i = left; i < length; i++) {
    mxPushUndefined();
    array.type->coerce(the, the->stack);
    array.type->setter(the, data, i << shift, the->stack, EndianNative);
    mxPop();
  }
}
