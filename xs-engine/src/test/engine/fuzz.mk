include Makefile

# Coverage tables keep parts of XS that nothing calls, and that call what we leave out.
LINK = -no-pie -Wl,--gc-sections,--unresolved-symbols=ignore-in-object-files

WRAPPED = $(shell grep -o "__wrap_[a-z_][a-z_]*" fuzz.c | cut -c8-)

fuzzer: wrapped.o
	$(COMPILE) $(LINK) -fsanitize=fuzzer $< -lm -o $@

# In a step of its own, since libFuzzer calls some of the same functions.
wrapped.o: $(OUT)/fuzz.o $(filter-out $(OUT)/main.o $(OUT)/sandbox.o,$(OBJECTS))
	ld --relocatable $(WRAPPED:%=--wrap=%) $^ -o $@

fuzz.heap: $(OUT)/xs-worker checks.js
	$< boot checks.js > $@
