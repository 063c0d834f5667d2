"""Reads the `META.yml` that PQClean keeps beside a scheme's implementations."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pqrig.catalog.manifest import DEEPEST_NESTING, Digest, Name, too_deep, validate
from pqrig.errors import InputError
from pqrig.textfile import read_text


class _Table(BaseModel):
    """Keys that change nothing here, such as the submitters, are passed over."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, alias_generator=lambda name: name.replace("_", "-")
    )


class SupportedPlatform(_Table):
    architecture: Literal["x86", "x86_64", "arm_8"]
    operating_systems: list[str] | None = Field(default=None, alias="operating_systems")
    required_flags: list[Name] = Field(default_factory=list, alias="required_flags")


class _Entry(_Table):
    name: str
    platforms: list[SupportedPlatform] = Field(default_factory=list, alias="supported_platforms")


class Meta(_Table):
    nistkat_sha256: Digest | None = None
    nistkat_rng: Literal["nist", "hqc"] = "nist"
    testvectors_sha256: Digest | None = None
    length_public_key: int | None = None
    length_secret_key: int | None = None
    length_signature: int | None = None
    length_ciphertext: int | None = None
    length_shared_secret: int | None = None
    implementations: list[_Entry] = Field(default_factory=list)

    def platforms(self, implementation: str) -> list[SupportedPlatform] | None:
        """Empty for a portable implementation, and None for one that is not listed."""
        return next((e.platforms for e in self.implementations if e.name == implementation), None)


def read_meta(scheme_folder: Path) -> Meta | None:
    path = scheme_folder / "META.yml"
    if not path.is_file():
        return None
    import yaml

    try:
        # Every value stays text, or a digest of decimal digits would turn into a number.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        text, depth = read_text(path, limit_mib=1).expandtabs(), 0
        # Loading recurses, in C; parsing does not.
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST_NESTING:
                raise too_deep(path)
        data = yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: expected lines of the form 'key: value'")
    return validate(Meta, data, path)
