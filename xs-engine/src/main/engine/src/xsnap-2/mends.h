// What the patches of xsnap-2 call, and functions that were private to XS.
#ifndef MENDS_H
#define MENDS_H

// number_parsing.c: XS has `estimate` from the digits, and rounded after each of them.
double round_digits_once(const char *digits, const char *end, int radix, double estimate);

#ifdef __XSALL__ // The lexer knows nothing of machines.

// number_parsing.c: fxToInteger() wraps around at 32 bits, so that Infinity gives 0. This does not.
txInteger clamped_integer(txMachine *the, txSlot *value);

// enumerable_names.c: appends them to the instance `list`, as XS_AT_KIND.
void enumerable_names(txMachine *the, txSlot *instance, txSlot *list);

// regexp_methods.c: XS_REGEXP_G and XS_REGEXP_U, as the `flags` of `this` have them.
txInteger regexp_flags_of_this(txMachine *the);

txInteger fxCheckDataViewSize(txMachine *the, txSlot *view, txSlot *buffer, txBoolean mutable);

#endif
#endif
