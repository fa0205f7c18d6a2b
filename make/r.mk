# The R package. Its tarball holds a copy of the core, so that it installs with only a compiler.

R_STAGE := build/r/n4mstats
R_TARBALL := build/n4mstats_$(VERSION).tar.gz
R_OBJECTS := $(patsubst %.c,%.o,$(notdir $(wildcard r/src/*.c)) $(SOURCES:%=core/%))

.PHONY: r test-r test-yardstick
r: $(R_TARBALL)

$(R_TARBALL): $(SOURCES) $(HEADERS) $(wildcard r/* r/*/* r/*/*/*) make/r.mk
	rm -rf $(R_STAGE) && mkdir -p $(R_STAGE)/src/core
	cp -R r/* $(R_STAGE) && cp -R csrc include $(R_STAGE)/src/core
	echo 'Version: $(VERSION)' >> $(R_STAGE)/DESCRIPTION
	echo 'OBJECTS = $(R_OBJECTS)' >> $(R_STAGE)/src/Makevars
	cd $(@D) && MAKEFLAGS= R CMD build r/n4mstats > /dev/null

test-r: $(VENV)/.test $(R_TARBALL)
	$(PYTEST) -m "not slow" tests/r $(PYTEST_ARGS)

# Debian has no yardstick. conda-forge's brings its own R and compiler, which is too much for CI.
YARDSTICK ?= $(CACHE)/r-yardstick
$(YARDSTICK)/.ready: | $(UV)
	$(call conda,r-yardstick,$(YARDSTICK))

test-yardstick: $(YARDSTICK)/.ready $(R_TARBALL)
	mkdir -p build/r/yardstick
	export PATH=$(YARDSTICK)/bin:$$PATH R_LIBS=$(abspath build/r/yardstick) && \
	    MAKEFLAGS= R CMD INSTALL $(R_TARBALL) > /dev/null && \
	    cd r/tests && Rscript --vanilla $(abspath tests/r/yardstick.R)
