# Each target sets up what it needs, inside the checkout or in $(CACHE).
#
#   demo  test  lint  format  bench   everyday work
#   lib  install  wheel  r            the C library, a portable wheel and the R package
#   wasm  pack  page  serve           the npm package and the page
#
# docs/promises.md lists the other tests.

PYTHON ?= python3
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/n4m-stats

VERSION := $(shell sed -n 's/.*define N4M_STATS_VERSION "\(.*\)"/\1/p' include/n4m/context.h)
SOURCES := $(wildcard csrc/*/*.c)
HEADERS := $(wildcard csrc/*/*.h include/n4m/*.h)

# The results depend on these flags: a fused multiply-add rounds differently.
CORE_FLAGS := -std=c99 -ffp-contract=off -Iinclude
WARNINGS := -pedantic -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes

# `make V=1` shows the commands.
$(V).SILENT:
.DELETE_ON_ERROR:
.DEFAULT_GOAL := lib

# These set the variables that the other parts use.
FIRST_PARTS := make/c.mk make/python.mk make/javascript.mk make/check.mk
include $(FIRST_PARTS) $(filter-out $(FIRST_PARTS),$(wildcard make/*.mk))

.PHONY: demo clean
demo: $(VENV)/.demo
	@mkdir -p build
	$(VENV)/bin/n4m-stats examples/tecator_oof.csv --true fat_true --pred fat_pred --pred fat_ref \
	    --reference fat_ref --metrics rmse,mae,r2,q2,bias,rpd --plot build/tecator.png
	@$(VENV)/bin/n4m-stats --version

clean:
	rm -rf build wasm/dist python/*.egg-info python/n4m/_shared/binding/*.so $(VENV)/.extension
