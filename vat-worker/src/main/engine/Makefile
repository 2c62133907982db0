# Run by build.sh in a scratch directory, so every path here is relative and free of spaces.

# Without these, the same source gives different heaps on different CPUs or compilers.
EXACT = -fsigned-char -ffp-contract=off -fwrapv -fno-strict-aliasing
FAST = -O2 -fno-stack-protector -U_FORTIFY_SOURCE -fno-math-errno
INCLUDE = -DINCLUDE_XSPLATFORM -DXSPLATFORM='"platform.h"' -Isrc \
	-isystem xs/sources -isystem xs/includes -isystem xs/platforms

XS = $(filter-out %/xsProfile.c,$(wildcard xs/sources/*.c)) \
	$(wildcard modules/data/text/*/*.c modules/data/base64/*.c)
OBJECTS = $(patsubst %.c,%.o,$(XS) $(wildcard src/*.c))

boot.heap: xs-worker lockdown.js supervisor.js
	$(EMULATOR) ./xs-worker boot lockdown.js supervisor.js > $@

xs-worker: $(OBJECTS)
	$(CC) $(EXACT) $(FAST) $(CFLAGS) $^ -lm -pthread -o $@

$(OBJECTS): $(wildcard src/*.h xs/sources/*.h)

WARNINGS = -w
src/%.o: WARNINGS = -Wall

%.o: %.c
	$(CC) -std=gnu11 $(EXACT) $(FAST) $(WARNINGS) $(INCLUDE) $(CFLAGS) -c $< -o $@

UNWRAP = node -p '`($${JSON.parse(fs.readFileSync(0)).source}\n)(); 0`'

lockdown.js: node_modules/@agoric/xsnap-lockdown/dist/lockdown.bundle
	$(UNWRAP) < $< > $@

supervisor.js: node_modules/@agoric/swingset-xsnap-supervisor/dist/supervisor.bundle
	$(UNWRAP) < $< > $@

.DELETE_ON_ERROR:
