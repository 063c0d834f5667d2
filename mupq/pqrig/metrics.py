"""What is known of each metric, apart from how it is measured, which `pqrig.run.sections` says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    name: str
    section: str  # the part of a measurement that gives it: a key of `sections.SECTIONS`
    table: str = ""  # the title that it stands under; by default its own name
    usual: bool = True  # False if its section runs only when asked for
    of_kernels: bool = True
    compared: bool = False  # `compare` takes a rise for a regression
    per_call: bool = False  # a call's lanes share it
    shows_count: bool = False  # tables give the number of samples
    shown_if_zero: bool = True  # False if tables leave it out where all its figures are 0
    is_time: bool = False  # a model's error on the job's kind of code holds for it

    @property
    def title(self) -> str:
        return self.table or self.name.replace("_", " ").capitalize()


SIZE_TABLE = "Size"
_LENGTHS = ("public_key", "secret_key", "signature", "ciphertext")
METRICS = {
    each.name: each
    for each in (
        Metric("speed", "speed", compared=True, per_call=True, shows_count=True, is_time=True),
        Metric("instructions", "speed", compared=True, per_call=True, shows_count=True),
        Metric("per_round", "speed", is_time=True),
        Metric("worst", "speed", "Worst case", is_time=True),
        *(Metric(name, "speed", SIZE_TABLE) for name in _LENGTHS),
        Metric("bound", "bound", usual=False, per_call=True),
        Metric("stack", "stack", compared=True),
        Metric("heap", "stack", compared=True, shown_if_zero=False),
        Metric("ram", "stack", "RAM", of_kernels=False),
        Metric("hashing", "hashing", "Hashing share", of_kernels=False, shows_count=True),
        *(Metric(name, "size", SIZE_TABLE, compared=True) for name in ("text", "data", "bss")),
        Metric("scheme_text", "size", SIZE_TABLE, of_kernels=False),
    )
}


def metric(name: str) -> Metric:
    """One that is not listed, such as a user's own, gets the defaults."""
    return METRICS.get(name) or Metric(name, section="")
