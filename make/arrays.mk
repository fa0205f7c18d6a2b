# The Python package against libraries that the everyday tests do not install.

.PHONY: test-training test-lowest

# pip, because it follows a configured source of CPU builds, which are a tenth of the size.
$(VENV)/.training: | $(UV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check 'torch==2.13.0' \
	    torchmetrics lightgbm xgboost-cpu
	@touch $@

test-training: $(VENV)/.test $(VENV)/.training
	$(PYTEST) tests/training

# Each library that pyproject.toml names, at the lowest version that it allows.
LOWEST := build/lowest

$(LOWEST)/.ready: pyproject.toml $(EXTENSION_SOURCES) | $(UV)
	$(UV) venv --quiet --clear --python $(VENV)/bin/python $(LOWEST)
	$(VENV)/bin/python tools/lowest_versions.py > $(LOWEST)/constraints.txt
	$(UV) pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/constraints.txt --editable '.[test]'
	@touch $@

# Not the tests of C and JavaScript, nor those that compare with another library's output.
NOT_LOWEST := core/test_c core/test_first_pass core/test_library core/test_suite test_docs test_help \
    js/test_javascript js/test_page stats/test_peers stats/test_sklearn

test-lowest: $(LOWEST)/.ready node_modules/.package-lock.json
	$(LOWEST)/bin/python -m pytest -q $(NOT_LOWEST:%=--ignore=tests/%.py)
