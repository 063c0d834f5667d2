"""Builds and runs the libFuzzer targets: a library for each implementation, and one driver."""

import os
import resource
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from pqrig.build import build
from pqrig.build.programs import Program, random_source
from pqrig.build.recipes import JobRecipes, PlatformRecipes
from pqrig.build.steps import step
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings

HERE = Path(__file__).parent
PARSERS = ("public-key", "secret-key", "signature", "signed-message")
LIBRARY = ("-fPIC", "-fvisibility=hidden")
# A shortened input would be padded again, with zeros that no change can reach.
OPTIONS = ("-seed=1", "-max_len=65536", "-reduce_inputs=0", "-print_funcs=0")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Target:
    source: str  # in this folder
    schemes: tuple[str, ...]
    parsers: tuple[str, ...] = PARSERS
    files: tuple[str, ...] = ()  # of the family, if it needs only those


# Decoders are called directly, since verifying would take nearly all of the time.
DECODERS = {
    "ml-dsa-decoders": Target(
        "dilithium.c", ("ml-dsa-44", "ml-dsa-65"), PARSERS[:3], ("packing.c", "rounding.c")
    ),
    "falcon-decoders": Target(
        "falcon.c", ("falcon-512", "falcon-padded-1024"), PARSERS[:3], ("encoding.c",)
    ),
    "hawk-decoders": Target("hawk.c", ("hawk-512", "hawk-1024"), PARSERS[:3:2], ("code.c",)),
}
TARGETS = DECODERS | {
    "ml-dsa": Target("api.c", ("ml-dsa-44", "dilithium3")),
    "falcon": Target("api.c", ("falcon-512", "falcon-padded-1024")),
    "hawk": Target("api.c", ("hawk-512", "hawk-1024")),
    "ml-kem": Target("kem.c", ("ml-kem-512", "ml-kem-1024"), (*PARSERS[:2], "ciphertext")),
    "lms": Target("api.c", ("lms-shake_m24_h5_w1", "hss-sha256_m32_h5_w8_h5_w8")),
    "slh-dsa": Target("api.c", ("slh-dsa-sha2-128f", "slh-dsa-shake-128f")),
    "xmss": Target("api.c", ("xmssmt-sha2_20-4_192", "xmss-shake256_10_192")),
}


@dataclass(frozen=True)
class Fuzzer:
    catalog: object
    machine: object
    build_root: Path
    level: str = "O1"

    def jobs(self, target, scheme):
        """Each implementation, the portable one first; if there is only one, it on the portable
        and the default hashes. Those that warn of other results are left out, and those whose
        decoders are another's."""

        def plan(**backends):
            request = Selection([scheme], (), backends, BuildSettings(self.level, cc="clang"))
            jobs = plan_schemes(self.catalog, self.machine, request).jobs
            jobs = [job for job in jobs if not job.implementation.warning]
            return sorted(jobs, key=lambda job: job.implementation_name != "portable")

        usual = plan()
        jobs = plan(**dict.fromkeys(usual[0].backends, "portable"))
        if not target.files:
            return jobs if len(jobs) > 1 else jobs + usual
        distinct = {}
        for job in jobs:
            sources = (s for s in job.implementation.sources if s.name in target.files)
            distinct.setdefault(tuple(sources), job)
        return list(distinct.values())

    def library(self, target, job):
        """Only the family's own code guides the search. Permutations and NTTs, whose addresses
        depend on no input, are not sanitized: unrolled, they would take minutes to compile."""

        def recipes(*flags, **changes):
            settings = replace(job.settings, cflags=(*LIBRARY, *flags), **changes)
            return JobRecipes(replace(job, settings=settings), self.build_root)

        watched, plain = recipes(*SANITIZERS), recipes(opt="O2")
        guiding = recipes(*SANITIZERS, "-fsanitize=fuzzer-no-link", "-DPQRIG_CHECK_BOUNDS")
        names = [source.name for source in job.implementation.sources]
        own = zip(names, guiding.scheme_objects(), plain.scheme_objects(), strict=True)
        objects = [p if n == "ntt.c" else g for n, g, p in own if n in (target.files or names)]
        objects += watched.driver_objects(Program("fuzz", (HERE / target.source,)))
        if not target.files:
            backends = {b for pair in job.backends.values() for b in pair.both for b in b.sources}
            hashes = [each.hash_objects(only=job.backends) for each in (watched, plain)]
            hashes = [
                p if p.compilation.source in backends else w for w, p in zip(*hashes, strict=True)
            ]
            objects.append(plain.compile(random_source("seeded"), plain.harness_flags))
            objects.append(plain.archive("hashes", hashes))
        options = ["-shared", "-Wl,--gc-sections", "-Wl,-Bsymbolic", "-Wl,-z,lazy", "-lm"]
        return link(watched, f"{watched.name}-fuzz-{{}}.so", objects, options)

    def run(self, target, parser, folder, *options):
        """libFuzzer's status and log, which ends with the processor time. `folder` gets the
        corpus, and any input that fails."""
        lines = (
            "\t".join(str(self.library(target, job)) for job in self.jobs(target, scheme))
            for scheme in target.schemes
        )
        number = PARSERS.index("signature" if parser == "ciphertext" else parser)
        given = {"FUZZ_PARSER": str(number), "FUZZ_LIBRARIES": "\n".join(lines)}
        settings = BuildSettings(cc="clang", cflags=SANITIZERS)
        recipes = PlatformRecipes(self.machine, settings, self.build_root)
        objects = [recipes.compile(HERE / "driver.c", ["-O1"])]
        driver = link(recipes, "fuzz-{}.elf", objects, ["-fsanitize=fuzzer", "-rdynamic", "-ldl"])
        (folder / "corpus").mkdir(parents=True, exist_ok=True)
        before = children_seconds()
        done = subprocess.run(
            [driver, "corpus", *OPTIONS, *options],
            env=os.environ | given | {"ASAN_OPTIONS": "detect_odr_violation=0:detect_leaks=0"},
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
        )
        return done.returncode, f"{done.stderr}{children_seconds() - before:.0f} s of CPU time"


def link(recipes, name, objects, options):
    inputs = " ".join(each.target for each in objects)
    command = f'{recipes.cc([])} {inputs} {shlex.join(options)} -o "$out"'
    return build(recipes.folder, step(f"images/{name}", f"linking {name}", command, objects))


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
