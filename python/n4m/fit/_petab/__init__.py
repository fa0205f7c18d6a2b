"""The tables of a PEtab problem, as a problem for `FitMetrics`."""
