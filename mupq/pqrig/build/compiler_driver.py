"""Asks a compiler's driver what it would really do, whatever script or variable stands between."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence

from pqrig import children
from pqrig.digests import digest, file_digest

# What gcc and clang take from the environment.
VARIABLES = (
    *("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT"),
    *("MACOSX_DEPLOYMENT_TARGET", "CCC_OVERRIDE_OPTIONS", "NIX_CFLAGS_COMPILE", "NIX_LDFLAGS"),
)
_DRY_RUN = ("-###", "-S", "-x", "c", os.devnull, "-o", os.devnull)
_CLANG_ECHO = ("-g", "-grecord-command-line")
_LIBRARIES = ("libc.a", "libc.so.6", "libm.a", "libgcc.a")


def _ask(command: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
    answer = children.run(command, env=environment, cwd="/", text=True, errors="replace")
    return str(answer.stdout + answer.stderr)


def _received(dry_run: str) -> list[str]:
    """The real driver, and the options that reached it."""
    if gcc := re.search(r"^COLLECT_GCC=(.*)$(?s:.*?)^COLLECT_GCC_OPTIONS=(.*)$", dry_run, re.M):
        return [gcc[1], *shlex.split(gcc[2])]
    clang = re.search(r'"-dwarf-debug-flags" "((?:[^"\\]|\\.)*)"', dry_run)
    return clang[1].split() if clang else []


def added_flags(cc: Sequence[str], *, clang: bool) -> list[str]:
    """The command's own arguments, and those that a wrapper or the environment slips in."""
    first = next((i for i, word in enumerate(cc) if word.startswith(("-", "@"))), len(cc))
    dry_run = [*cc[first:], *_CLANG_ECHO * clang, *_DRY_RUN]
    received = _received(_ask([*cc[:first], *dry_run]))
    if not received or not (driver := shutil.which(received[0])):
        return list(cc[first:])
    plain = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    usual = _received(_ask([driver, *dry_run], plain))
    slipped = Counter(received[1:]) - Counter([*usual[1:], "--driver-mode=gcc"])
    return [*cc[first:], *slipped.elements()]


def behaviour(cc: Sequence[str], tools: Sequence[str]) -> str:
    """A digest of what the driver makes of its flags, such as -march=native, and of the programs
    and libraries that it then uses."""
    commands = re.findall(r"^ .*", _ask([*cc, *_DRY_RUN]), re.MULTILINE)
    options = [word for word in " ".join(commands).split() if "/" not in word]
    libraries = [_ask([*cc, f"-print-file-name={name}"]).strip() for name in _LIBRARIES]
    programs = filter(None, map(shutil.which, (cc[0], *tools)))
    files = [file_digest(name) for name in (*programs, *filter(os.path.isabs, libraries))]
    return digest(options, files, [os.environ.get(name) for name in VARIABLES])
