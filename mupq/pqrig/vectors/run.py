"""Links a job's cases into images, runs them, and judges the replies."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqrig.build.programs import Parameters, Program
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Job
from pqrig.run.measure import Procedure, Task
from pqrig.run.protocol import Report
from pqrig.targets.base import Target
from pqrig.textfile import replace_file
from pqrig.vectors.cases import DRIVERS, Case, DriverCall, DriverStatus, Reply, Settled, Trial

_IMAGE_BYTES = 2 << 20
_IMAGE_REQUESTS = 128  # bounds the output
_OCTAL = [f"\\{byte:o}" for byte in range(256)]

Batch = list[tuple[Case, Trial]]


class VectorTask(Task):
    """Runs cases of one subject. `settled` gains each case as it is judged."""

    def __init__(
        self, job: Job, target: Target, procedure: Procedure, root: Path, cases: Sequence[Case]
    ) -> None:
        super().__init__(job, target, procedure, root)
        self.cases = cases
        self.settled: list[Settled] = []
        self.batches = {f"vectors-{n}": batch for n, batch in enumerate(self._batches())}
        self.parameters = {name: Parameters() for name in self.batches}
        self.programs = {name: self._program(batch) for name, batch in self.batches.items()}
        self.steps = self._steps()

    def _trials(self) -> Iterator[tuple[Case, Trial]]:
        code = self.job.implementation
        for case in self.cases:
            if not case.exact or (code and code.reproduces_records):
                yield case, case.trial
            elif case.otherwise:
                yield case, case.otherwise
            else:
                reason = f"{self.job.scheme_name} draws its keys in a way of its own"
                self.settled.append(Settled(case.name, "skipped", reason))

    def _batches(self) -> Iterator[Batch]:
        flash = self.facts.memory.get("flash")
        limit = min(_IMAGE_BYTES, flash.size // 4) if flash else _IMAGE_BYTES
        batch: Batch = []
        size = count = 0
        for case, trial in self._trials():
            own = sum(len(_encode(request)) for request in trial.requests)
            size, count = size + own, count + len(trial.requests)
            if batch and (size > limit or count > _IMAGE_REQUESTS):
                yield batch
                batch, size, count = [], own, len(trial.requests)
            batch.append((case, trial))
        if batch:
            yield batch

    def _program(self, batch: Batch) -> Program:
        requests = [request for _, trial in batch for request in trial.requests]
        data = _write_requests(self.recipes.folder / "vectors", requests)
        # Rounded, so that most batches share one object.
        room = 1 << max(12, max(request.room for request in requests).bit_length())
        subject = self.cases[0].subject
        defines = {"VECTOR_ROOM": room, **dict(subject.defines)}
        return Program("vectors", (subject.driver,), (DRIVERS / "main.c", data), "nist", defines)

    def check(self) -> None:
        for name, batch in self.batches.items():
            replies = _replies(self.run(name))
            for case, trial in batch:
                self.settled.append(_judge(case, trial, [next(replies) for _ in trial.requests]))
        if failed := sum(each.status == "failed" for each in self.settled):
            raise JobFailure(f"fails {failed} of its {len(self.cases)} cases")


def _encode(request: DriverCall) -> bytes:
    """As main.c reads it."""
    fields = [request.operation.encode() + b"\0"]
    fields += [f.to_bytes(4, "little") if isinstance(f, int) else f for f in request.fields]
    parts = (len(f).to_bytes(8, "little") + f + bytes(-len(f) % 8) for f in fields)
    return len(fields).to_bytes(8, "little") + b"".join(parts)


def _write_requests(folder: Path, requests: Sequence[DriverCall]) -> Path:
    data = b"".join(map(_encode, requests)) + bytes(8)
    path = folder / f"requests-{hashlib.sha256(data).hexdigest()[:16]}.c"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        literal = "".join(map(_OCTAL.__getitem__, data))
        text = f'_Alignas(8) const unsigned char vector_requests[] = "{literal}";\n'
        replace_file(path, text.encode())
    return path


def _replies(report: Report) -> Iterator[Reply]:
    parts: dict[str, list[str]] = defaultdict(list)
    for name, _, digits in (line.partition("=") for line in report.lines if "=" in line):
        if name == "verdict":
            values = {key: bytes.fromhex("".join(each)) for key, each in parts.items()}
            yield Reply(DriverStatus(int(digits, 16)), values)
            parts.clear()
        else:
            parts[name].append(digits)


def _judge(case: Case, trial: Trial, replies: Sequence[Reply]) -> Settled:
    verdicts = {reply.verdict for reply in replies}
    if DriverStatus.UNSUPPORTED in verdicts:
        return Settled(case.name, "skipped", "the implementation has only the NIST interface")
    if DriverStatus.INCONSISTENT in verdicts:
        return Settled(case.name, "failed", "the serial and batched backends disagree")
    problem = trial.judge(replies)
    return Settled(case.name, "failed" if problem else "passed", problem or "")
