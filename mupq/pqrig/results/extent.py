"""How much of a run's CSV file to read, given what `run.json` has recorded of it."""

import logging
from pathlib import Path

from pqrig.results.columns import JOB_COLUMNS
from pqrig.results.record import RunRecord

log = logging.getLogger(__name__)
_LONGEST_ROW = 1 << 16


def readable_bytes(path: Path, record: RunRecord | None) -> int | None:
    """None for the whole file. Says what is left out or missing."""
    recorded = record.recorded_bytes.get(path.name) if record else None
    if record is None or not recorded or not path.is_file():
        return None
    if (size := path.stat().st_size) == recorded:
        return None
    with path.open("rb") as file:
        header = file.readline(_LONGEST_ROW)
        file.seek(recorded - 1)
        boundary = file.read(1)
        file.seek(max(size - _LONGEST_ROW, 0))
        tail = file.read()
    # A spreadsheet changes a file's size, and leaves signs of itself in the header.
    if not header.startswith(",".join(JOB_COLUMNS).encode()) or b"\r" in header:
        return None
    whole_rows = size - len(tail) + tail.rfind(b"\n") + 1
    if size < recorded:
        if size == recorded - 1 and whole_rows < size:  # Only the last line's end is gone.
            return None
        log.warning(
            f"warning: rows are missing from {path}: it has {size:,} bytes, and the run recorded "
            f"{recorded:,}. It was cut short or edited"
        )
        return whole_rows
    if boundary != b"\n" or (whole_rows == size and not record.unfinished):
        return None  # The user has edited it, or added rows.
    log.warning(
        f"warning: leaving out the last {size - recorded:,} bytes of {path}, which belong to no "
        "finished job: the run was cut off there, or is still writing"
    )
    return recorded
