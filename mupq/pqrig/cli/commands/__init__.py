"""One module for each command: its docstring is the summary, and `command` the command."""
