"""Whole tasks. They never print or exit: they raise, and report to a `progress` callback."""
