# Other systems, and a wheel that older Linux distributions can install.

FREE_THREADED := $(CACHE)/python-3.14t
MANYLINUX := manylinux_2_17_$(shell uname -m)
ZIG_CC = $(CURDIR)/$(VENV)/bin/python -m ziglang cc -target $(shell uname -m)-linux-gnu.2.17
# zig's own runtime reports no features of the processor, which would leave only the SSE2 kernel.
ZIG_LINK = $(ZIG_CC) -shared -s $(shell gcc -print-libgcc-file-name)

.PHONY: wheel test-ports test-c-projects
wheel: build/wheel/.built

# zig compiles against the headers and symbols of an old glibc, so no container is needed.
build/wheel/.built: build/dist/.built $(VENV)/.extra-ports make/ports.mk
	rm -rf $(@D)
	CC='$(ZIG_CC)' LDSHARED='$(ZIG_LINK)' $(UV) build --quiet --wheel \
	    --python $(VENV)/bin/python --out-dir $(@D)/raw build/dist/*.tar.gz
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" auditwheel repair --plat $(MANYLINUX) --only-plat \
	    --wheel-dir $(@D) $(@D)/raw/*.whl
	rm -r $(@D)/raw && touch $@

$(FREE_THREADED)/.ready: | $(UV)
	$(call conda,python-freethreading=3.14,$(FREE_THREADED))

test-ports: $(VENV)/.test lib build/peers/.libn4m wheel r $(FREE_THREADED)/.ready | $(PYTHON_313_READY)
	PYTHON_313=$(PYTHON_313) PYTHON_314T=$(FREE_THREADED)/bin/python \
	    $(PYTEST) -m slow tests/platforms tests/packages tests/r $(PYTEST_ARGS)

# The one-file library and CMake with more compilers and flags than test-platforms has time for.
test-c-projects: $(VENV)/.test lib build/peers/.libn4m
	$(PYTEST) tests/platforms/test_c_projects.py $(PYTEST_ARGS)
