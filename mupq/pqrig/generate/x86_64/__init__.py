"""Keccak and SHA-256 for x86-64."""
