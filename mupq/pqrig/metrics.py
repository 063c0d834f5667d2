"""What is known of each metric, apart from how it is measured, which `pqrig.run.sections` says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    name: str
    table: str = ""  # the title that it stands under; by default its own name
    compared: bool = False  # `compare` takes a rise for a regression
    per_call: bool = False  # a call's lanes share it
    shows_count: bool = False  # tables give the number of samples
    shown: bool = True  # False if tables show it only when asked for it

    @property
    def title(self) -> str:
        return self.table or self.name.replace("_", " ").capitalize()


SIZE_TABLE = "Size"
_METRICS = {
    each.name: each
    for each in (
        Metric("speed", compared=True, per_call=True, shows_count=True),
        Metric("instructions", compared=True, per_call=True, shows_count=True),
        Metric("bound", per_call=True),
        Metric("worst", "Worst case"),
        Metric("workload", shown=False),
        Metric("stack", compared=True),
        Metric("heap", compared=True),
        Metric("ram", "RAM"),
        Metric("hashing", "Hashing share", shows_count=True),
        *(Metric(name, SIZE_TABLE, compared=True) for name in ("text", "data", "bss")),
        *(Metric(name, SIZE_TABLE) for name in ("public_key", "secret_key", "signature")),
    )
}


def metric(name: str) -> Metric:
    """One that is not listed, such as a user's own, gets the defaults."""
    return _METRICS.get(name) or Metric(name)
