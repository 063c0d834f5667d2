"""The module of this name in pqm4: a script's options, and the platform that they name."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import pqrig
from pqrig.api.pqm4_targets import run_file
from pqrig.api.workspace import Workspace
from pqrig.options import request_of


class Platform:
    """It holds nothing between runs, so entering it is only a form."""

    def __init__(self, request: pqrig.Request) -> None:
        self.workspace = Workspace(request)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def run(self, binary_path: str | Path, expiterations: int = 1) -> str:
        """The payload of an image from `make PLATFORM=…`."""
        return run_file(Path(binary_path), expiterations, self.workspace)


def parse_arguments(words: Sequence[str] | None = None) -> tuple[argparse.Namespace, list[str]]:
    """The options, and the other words: names of schemes, and `--exclude`."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("-p", "--platform", default="host")
    parser.add_argument("-o", "--opt", default="speed")
    parser.add_argument("-l", "--lto", action="store_true")
    parser.add_argument("--no-aio", action="store_true", help="changes nothing")
    parser.add_argument("-i", "--iterations", type=int)
    parser.add_argument("-u", "--uart")
    parser.add_argument("--root", action="append", help="[default: this folder, if it has schemes]")
    parser.add_argument("--simulate", action="store_true")
    for name in ("probe", "ssh", "adb"):
        parser.add_argument(f"--{name}")
    return parser.parse_known_args(words)


def get_platform(args: argparse.Namespace) -> tuple[Platform, pqrig.Request]:
    """The platform, and the settings that the classes of `mupq.mupq` take."""
    here = [Path()] * any(Path().glob("crypto_*/*/"))
    values = vars(args) | {"root": getattr(args, "root", None) or here}
    settings = request_of(values).but(command_line=sys.argv)
    platform = Platform(settings)
    platform.workspace.catalog.platform(settings.platforms[0])
    return platform, settings
