"""Makes any function in C or assembly a kernel, from the words that say how to call it."""
