"""The tests of reading files."""
