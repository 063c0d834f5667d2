from harness.conftest import tree

__all__ = ["tree"]
