# Measures coverage and false alarms, and checks them against their limits and docs/uncertainty.md.

.PHONY: simulation
simulation: $(VENV)/.test
	$(VENV)/bin/python tests/stats/uncertainty/simulation.py
