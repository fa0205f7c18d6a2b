# Python environments. A dot file in each marks what it has.

# uv installs no bytecode, so without this each process of a test would compile pandas anew.
unexport PYTHONDONTWRITEBYTECODE

VENV := .venv
UV := $(VENV)/bin/uv
INSTALL := $(UV) pip install --quiet --python $(VENV)/bin/python
EXTENSION_SOURCES := $(SOURCES) $(HEADERS) $(wildcard python/*.[ch]) setup.py

$(UV):
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check uv

$(VENV)/.extension: $(EXTENSION_SOURCES) pyproject.toml | $(UV)
	$(INSTALL) --reinstall-package n4m-stats --editable .
	@touch $@

# Installs the requirements of an extra, without building the extension again.
$(VENV)/.extra-%: pyproject.toml | $(UV)
	$(VENV)/bin/python tools/requirements.py $* > $@.txt
	$(INSTALL) --requirements $@.txt
	@touch $@
.PRECIOUS: $(VENV)/.extra-%

$(VENV)/.demo: $(VENV)/.extension $(VENV)/.extra-plot
	@touch $@
$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: $(VENV)/.extension $(VENV)/.extra-%
	@touch $@

# $(call conda,SPEC,FOLDER) installs a conda-forge package; .ready marks a finished one.
define conda
	rm -rf $(2)
	$(INSTALL) py-rattler
	$(VENV)/bin/python tools/fetch_conda.py '$(1)' $(2)
	@touch $(2)/.ready
endef

# sbmlsim needs Python 3.13, and the packages are tested on it too.
FETCHED_313 := $(CACHE)/python-3.13
PYTHON_313 ?= $(shell python3.13 -c 'import sys; print(sys.executable)' 2>/dev/null)
ifeq ($(PYTHON_313),)
PYTHON_313 := $(FETCHED_313)/bin/python3.13
PYTHON_313_READY := $(FETCHED_313)/.ready
endif

$(FETCHED_313)/.ready: | $(UV)
	$(call conda,python=3.13,$(FETCHED_313))

SBMLSIM := build/sbmlsim
$(SBMLSIM)/.ready: build/dist/.built | $(PYTHON_313_READY)
	$(UV) venv --quiet --clear --python $(PYTHON_313) $(SBMLSIM)
	$(UV) pip install --quiet --python $(SBMLSIM) 'sbmlsim==0.14.0' pytest build/dist/*.whl
	@touch $@

# The wheel is built from the sdist, which shows that the sdist is complete.
build/dist/.built: $(EXTENSION_SOURCES) $(shell find python -name '*.py') pyproject.toml MANIFEST.in | $(UV)
	rm -rf $(@D)
	$(UV) build --quiet --python $(VENV)/bin/python --out-dir $(@D)
	@touch $@

# The real libn4m, for comparison. Not every platform has a build, so outside CI a failed install
# skips the tests that need it, and is tried again the next time.
build/peers/.libn4m: | $(UV)
	$(INSTALL) --no-deps --target $(@D) 'nirs4all-methods==1.3.8' && touch $@ || test -z "$(CI)"
