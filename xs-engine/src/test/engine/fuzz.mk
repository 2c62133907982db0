include Makefile

# Coverage tables keep parts of XS that nothing calls, and that call what we leave out.
LINK = -no-pie -Wl,--gc-sections,--unresolved-symbols=ignore-in-object-files

WRAPPED = $(shell grep -o "__wrap_[a-z_][a-z_]*" fuzz.c | cut -c8-)

fuzzer: fuzz.c $(filter-out $(OUT)/main.o $(OUT)/sandbox.o,$(OBJECTS))
	$(COMPILE) $(LINK) -fsanitize=fuzzer $(WRAPPED:%=-Wl,--wrap=%) $^ -lm -o $@

fuzz.heap: $(OUT)/xs-worker checks.js
	$< boot checks.js > $@
