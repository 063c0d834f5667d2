"""A study with its sources, runs and tables in one file, from which others can reproduce it."""
