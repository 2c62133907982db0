# Builds one worker version, XSNAP=N, in the directory xsnap-N that adapt-xs.js has filled.
# build.sh runs it in a scratch directory, so every path here is relative and free of spaces.

# Without these, the same source gives different heaps on different CPUs or compilers.
EXACT = -std=gnu11 -fsigned-char -ffp-contract=off -fwrapv -fno-strict-aliasing \
	-fno-delete-null-pointer-checks
FAST = -O2 -fno-math-errno -ffunction-sections
HARDENED = -fPIE -fstack-protector-strong -fstack-clash-protection -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
LINK = -pie -Wl,--gc-sections,-z,relro,-z,now

OUT = xsnap-$(XSNAP)
INCLUDE = -D_GNU_SOURCE -DXSNAP=$(XSNAP) -DINCLUDE_XSPLATFORM -DXSPLATFORM='"platform.h"' -Isrc \
	-isystem $(OUT) -isystem node_modules/@agoric/xsnap/moddable/xs/platforms
COMPILE = $(CC) $(EXACT) $(FAST) $(HARDENED) $(INCLUDE) $(CFLAGS)

VPATH = src src/$(OUT)
objects_in = $(patsubst %.c,$(OUT)/%.o,$(notdir $(wildcard $(addsuffix /*.c,$(1)))))
OBJECTS = $(call objects_in,$(OUT) src src/$(OUT))
HEADERS = src/platform.h src/exact_math.h src/meter.h src/hooks.h src/poison.h $(wildcard $(OUT)/*.h)

$(OUT)/boot.heap: $(OUT)/xs-worker boot-scripts.js $(wildcard src/$(OUT)/*.js)
	$(EMULATOR) $< boot $$(node boot-scripts.js $(OUT)) > $@

$(OUT)/xs-worker: $(OBJECTS)
	$(COMPILE) $(LINK) $^ -lm -pthread -o $@

# XS's files are listed, or VPATH would bring those in src/xsnap-N under this rule too.
$(call objects_in,$(OUT)): %.o: %.c $(HEADERS)
	$(COMPILE) -w -DMETER_LOOPS -c $< -o $@

# A version's own built-ins have their loops metered, as XS's do. The key collector's turns depend
# on where slots lie, which differs between replicas, and places are read after the meter runs out.
UNMETERED = $(addprefix $(OUT)/,key_collector.o lines.o places.o)
$(filter-out $(UNMETERED),$(call objects_in,src/$(OUT))): LOOPS = -DMETER_LOOPS -Wno-dangling-else

$(OUT)/%.o: %.c $(HEADERS) $(wildcard src/*.h src/$(OUT)/*.h $(OUT)/*.inc)
	$(COMPILE) -Wall -Wno-initializer-overrides $(LOOPS) -c $< -o $@

$(OUT)/unicode.o: $(OUT)/unicode.tables
$(OUT)/unicode.tables: unicode-tables.js
	node $< > $@

.DELETE_ON_ERROR:
