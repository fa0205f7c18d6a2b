"""The files of a run: its table of predictions, its estimates, and its data set."""
