# The benchmark. BENCH names some sections, and --publish there writes into the manual.

# Release 0.2.0, as a peer. Without the history, its rows are left out.
RELEASE := build/peers/release
$(RELEASE)/build/$(LINK_NAME):
	mkdir -p $(RELEASE)
	-git archive 06dc908 | tar -x -C $(RELEASE) && $(MAKE) -C $(RELEASE) lib

.PHONY: bench
bench: $(VENV)/.bench lib wasm build/peers/.libn4m $(RELEASE)/build/$(LINK_NAME) $(SBMLSIM)/.ready
	$(VENV)/bin/python bench/run.py $(BENCH)
