"""Builds the shared libraries of a contest: the peers', ours, and the timer."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig.errors import JobFailure
from pqrig.peers.manifests import FOLDER, Crate, Peer, Tier

BUILD = Path("build", "peers")


@dataclass(frozen=True)
class PeerBuild:
    name: str
    peer: Peer
    tier: Tier
    compiler: str | None  # None for a peer with no C of its own to compile
    variant: str = ""

    @property
    def label(self) -> str:
        name = f"{self.name}-{self.variant}" if self.variant else self.name
        return f"{name} ({self.compiler})" if self.compiler else name

    @property
    def library(self) -> Path:
        """Named after all that goes into it, so that an existing one is current."""
        sources = sorted([*(FOLDER / self.name).glob("*.*"), *FOLDER.glob("peer.*")])
        inputs = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
        inputs.update(self.variant.encode())
        if self.compiler:
            inputs.update(_run([self.compiler, "--version"]).encode())
        return BUILD.absolute() / f"{self.name}-{self.tier.march}-{inputs.hexdigest()[:12]}.so"


def compilers() -> list[str]:
    """gcc and the newest clang: which is faster differs from peer to peer, by up to twice."""
    clangs = [f"clang-{version}" for version in range(40, 10, -1)] + ["clang"]
    return [*filter(shutil.which, ["gcc"]), *list(filter(shutil.which, clangs))[:1]]


def build_peer(build: PeerBuild) -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    if build.peer.crate:
        built = _build_from_source(build, build.peer.crate)
    else:
        built = _build_with_conda(build) if build.peer.conda else _build_with_cargo(build)
    built.replace(build.library)


def build_ours(selector: str, tier: Tier) -> Path:
    BUILD.mkdir(parents=True, exist_ok=True)
    library = BUILD.absolute() / f"pqrig-{tier.name}-{selector.replace('/', '-')}.so"
    _run([sys.executable, "-m", "pqrig", "lib", selector, "--output", library, *tier.options])
    return library


def build_timer() -> Path:
    BUILD.mkdir(parents=True, exist_ok=True)
    draft = BUILD.absolute() / f"timer-{os.getpid()}.so"
    _run(["cc", "-O2", "-shared", "-fPIC", FOLDER / "timer.c", "-o", draft])
    return draft.replace(draft.with_name("timer.so"))


def _build_with_cargo(build: PeerBuild) -> Path:
    # Cargo writes a lock file beside the manifest, so it gets a copy.
    work = BUILD.absolute() / "crates"
    shutil.copytree(FOLDER / build.name, work / build.name, dirs_exist_ok=True)
    shutil.copy(FOLDER / "peer.rs", work)
    # liboqs sets -march itself, from this variable.
    toolchain = work / f"{build.tier.march}.cmake"
    toolchain.write_text(f'set(OQS_OPT_TARGET "{build.tier.march}" CACHE STRING "" FORCE)\n')
    environment = {
        "CC": build.compiler or "cc",
        "CFLAGS": f"-O3 -march={build.tier.march}",
        "CMAKE_TOOLCHAIN_FILE": str(toolchain),
        "RUSTFLAGS": "" if build.compiler else f"-C target-cpu={build.tier.march}",
    }
    options = ["--release", f"--manifest-path={work / build.name / 'Cargo.toml'}"]
    options.append(f"--target-dir={work / build.name / 'target'}")
    packages = [f"--package={name}" for name in ["peer", *build.peer.compiles_c]]
    _run(["cargo", "clean", *options, *packages], environment)
    _run(["cargo", "build", *options], environment)
    return Path(shutil.copy(work / build.name / "target/release/libpeer.so", work / build.name))


def _build_from_source(build: PeerBuild, crate: Crate) -> Path:
    root, own = _download(crate), FOLDER / build.name
    sources = [path for each in crate.sources for path in sorted((root / crate.folder).glob(each))]
    defines = [f"-D{each}" for each in crate.defines + crate.variants.get(build.variant, [])]
    includes = [f"-I{folder}" for folder in (FOLDER, own, root / crate.include)]
    # As in a static build, no call goes through a table, and what is not called needs nothing.
    shared = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic"]
    shared += ["-ffunction-sections", "-Wl,--gc-sections", "-Wl,--no-undefined"]
    flags = ["-O3", f"-march={build.tier.march}", *shared, *defines, *includes]
    built = build.library.with_suffix(".tmp")
    _run([build.compiler or "cc", *flags, *sorted(own.glob("*.c")), *sources, "-o", built])
    return built


def _download(crate: Crate) -> Path:
    """The folder in which Cargo has unpacked it."""
    manifest = BUILD.absolute() / "crates" / crate.name / "Cargo.toml"
    manifest.parent.mkdir(parents=True, exist_ok=True)
    manifest.write_text(
        '[package]\nname = "peer"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\n{crate.name} = "={crate.version}"\n'
    )
    found = _run(["cargo", "metadata", "--format-version=1", f"--manifest-path={manifest}"])
    paths = {each["name"]: each["manifest_path"] for each in json.loads(found)["packages"]}
    return Path(paths[crate.name]).parent


def _build_with_conda(build: PeerBuild) -> Path:
    prefix = BUILD.absolute() / f"conda-{build.name}"
    channel = ["--override-channels", "--channel=conda-forge"]
    _run(["micromamba", "create", "--yes", f"--prefix={prefix}", *channel, *build.peer.conda])
    source, built = FOLDER / build.name / "peer.c", prefix / "peer.so"
    search = [f"-I{FOLDER}", f"-I{prefix}/include", f"-L{prefix}/lib"]
    search += ["-Xlinker", f"-rpath={prefix}/lib"]
    libraries = [f"-l{name}" for name in build.peer.libraries]
    _run(["cc", "-O2", "-shared", "-fPIC", *search, source, *libraries, "-o", built])
    return built


def _run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    variables = {**os.environ, **(environment or {})}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise JobFailure(f"{command[0]} failed with status {done.returncode}", done.stderr[-4000:])
    return done.stdout
