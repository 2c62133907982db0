# Run by build.sh in a scratch directory, so every path here is relative and free of spaces.
#
# A function that src/ defines under the name of one of XS's replaces it. XS's own is renamed to
# stock_NAME, for the replacement to fall back on.

# Without these, the same source gives different heaps on different CPUs or compilers.
EXACT = -std=gnu11 -fsigned-char -ffp-contract=off -fwrapv -fno-strict-aliasing
FAST = -O2 -fno-pie -fno-stack-protector -U_FORTIFY_SOURCE -fno-math-errno -ffunction-sections
INCLUDE = -D_GNU_SOURCE -DINCLUDE_XSPLATFORM -DXSPLATFORM='"platform.h"' -Isrc -Iobj \
	-isystem xs/sources -isystem xs/platforms

# heap.c, collector.c and the snapshot code stand in for the first two.
LEFT_OUT = xsMemory xsSnapshot xsMarshall xsProfile xsmc
XS = $(filter-out $(LEFT_OUT:%=xs/sources/%.c),$(wildcard xs/sources/*.c))
OURS = $(wildcard src/*.c)
OBJECTS = $(patsubst %.c,obj/%.o,$(notdir $(XS) $(OURS)))
HEADERS = src/platform.h src/exact_math.h src/meter.h src/hooks.h $(wildcard xs/sources/*.h)

boot.heap: xs-worker boot-scripts.js
	node boot-scripts.js
	$(EMULATOR) ./xs-worker boot boot-?-?.js > $@

xs-worker: $(OBJECTS)
	$(CC) $(CFLAGS) -no-pie -Wl,--gc-sections $^ -lm -pthread -o $@

obj/%.o: obj/%.c $(HEADERS)
	$(CC) $(EXACT) $(FAST) $(INCLUDE) $(CFLAGS) -w -DMETER_LOOPS -c $< -o $@

obj/%.o: src/%.c $(HEADERS) $(wildcard src/*.h) | obj/stock.inc
	$(CC) $(EXACT) $(FAST) $(INCLUDE) $(CFLAGS) -Wall -Wno-initializer-overrides -c $< -o $@

# Two habits of XS give different results on different CPUs: converting a double that is too large
# straight to 32 bits, and printing an int as a long. A third is to use a typed array's element
# after vat code has had the chance to shrink its buffer.
obj/%.c: xs/sources/%.c obj/replace.sed
	sed -f obj/replace.sed -e 's/%ld/%d/g' \
	  -e 's/\*)(data->value.arrayBuffer.address + offset)/*)element_at(data, offset)/' \
	  -e 's/\([^f](tx\(Integer\|Index\|Unsigned\))\)\([a-zA-Z(]\)/\1(txS8)\3/g' $< > $@

obj/replace.sed: $(OURS)
	mkdir -p obj
	sed -n 's/^[a-z][a-zA-Z0-9_]* \**\(fx[a-zA-Z0-9_]*\)(.*/\1/p' $^ | sed 's,.*,\
	  s/^static \\(.*[ *]&(\\)/\\1/; /;/!s/^\\([a-z][^(]*[ *]\\)&(/\\1stock_&(/,' > $@

obj/stock.inc: $(XS:xs/sources/%=obj/%)
	sed -n 's/^\([a-z].*stock_fx[^)]*)\).*/\1;/p' $^ > $@

obj/interpreter.o: obj/opcodes.inc
obj/opcodes.inc: $(wildcard src/op_*.c) | obj/replace.sed
	sed -n 's/^OPCODE(\([A-Z0-9_]*\)).*/ENTRY(\1, \1)/p; s/^ALIAS\(.*\);/ENTRY\1/p' $^ > $@

obj/callbacks.o: obj/built_ins.inc
obj/built_ins.inc: xs/sources/xsSnapshot.c | obj/replace.sed
	sed -n '/^static txCallback gxCallbacks/,/^};/{//!p}' $< > $@

.DELETE_ON_ERROR:
.SECONDARY:
