# Tests and linters. docs/promises.md says what each target shows and needs.

PYTEST := $(VENV)/bin/python -m pytest -q

.PHONY: test test-embedding test-packages test-platforms test-sbmlsim test-long coverage lint format

# In their own order, the files with few but long tests come early.
test: $(VENV)/.test lib page build/peers/.libn4m
	$(PYTEST) --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(PYTEST_ARGS)

test-platforms: build/peers/.libn4m
test-embedding test-platforms: test-%: $(VENV)/.test lib
	$(PYTEST) -m "not slow" tests/$*

test-packages: $(VENV)/.test build/dist/.built | $(PYTHON_313_READY)
	PYTHON_313=$(PYTHON_313) $(PYTEST) -m "not slow" tests/packages

test-sbmlsim: $(SBMLSIM)/.ready
	$(SBMLSIM)/bin/python -m pytest -q tests/sbmlsim

test-long: $(VENV)/.test wasm
	N4M_FUZZ_RUNS=3000000 $(PYTEST) tests/long tests/platforms/test_fuzz.py

coverage: $(VENV)/.test
	$(PYTEST) tests/long/test_coverage.py

C_FILES = $(SOURCES) $(HEADERS) $(wildcard wasm/*.c python/*.[ch] tests/c/* bench/*.c examples/*/*.c r/src/*.[ch])
PYTHON_HEADERS = $(shell $(VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')
WEB_FILES := '**/*.{js,css,html}' '{,wasm/,web/}{package,tsconfig}.json'

lint: $(VENV)/.lint wasm
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy -p n4m._shared -p n4m.stats -p n4m.fit
	$(VENV)/bin/mypy setup.py tools bench examples
	$(VENV)/bin/clang-format --dry-run --Werror $(C_FILES)
	$(CC) $(CORE_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(SOURCES) wasm/*.c examples/c/*.c
	$(CC) $(CORE_FLAGS) $(WARNINGS) -Werror -fsyntax-only -isystem $(PYTHON_HEADERS) python/*.c
	$(NODE_BIN)/eslint --max-warnings 0
	$(NODE_BIN)/prettier --log-level warn --check $(WEB_FILES)
	$(NODE_BIN)/tsc --project web

format: $(VENV)/.lint node_modules/.package-lock.json
	$(VENV)/bin/ruff check --fix-only --quiet
	$(VENV)/bin/ruff format --quiet
	$(VENV)/bin/clang-format -i $(C_FILES)
	$(NODE_BIN)/prettier --log-level warn --write $(WEB_FILES)
	$(VENV)/bin/python tools/reference.py > docs/reference.md
