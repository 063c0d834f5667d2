"""Lets gdb drive a simulator."""
