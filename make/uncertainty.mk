# Measures coverage and false alarms, and checks the table of them in docs/uncertainty.md.

.PHONY: simulation
simulation: $(VENV)/.test
	$(VENV)/bin/python tests/stats/uncertainty/simulation.py
