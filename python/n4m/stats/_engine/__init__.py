"""The one way that data takes: sources yield chunks, and a reducer makes fields of them."""
