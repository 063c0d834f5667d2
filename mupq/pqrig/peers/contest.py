"""Cross-verifies contenders, and times them in turns."""

import ctypes
import math
import mmap
import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from pqrig.errors import JobFailure

OPERATIONS = ("keypair", "sign", "verify")
MESSAGE_BYTES = 59  # as in timer.c
BUFFER_BYTES = 1 << 16  # above any key or signature
BATCH_NS = 10e6
MAX_BATCH = 256
EXPANDED_BYTES = 1 << 20  # as in peer.h
_CALLS = ("keypair", "signature", "verify")
_EXPANDED_CALLS = (
    *("keypair", "signature_expanded", "verify_expanded"),
    *("expand_public_key", "expand_key"),
)
_KEM_CALLS = ("keypair", "enc", "dec")
_EXPANDED_KEM_CALLS = ("keypair", "enc_expanded", "dec_expanded", *_EXPANDED_CALLS[3:])
_TIMED = (*OPERATIONS, "encaps", "decaps")  # as in timer.c
_EXPANDER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


class Contender:
    """One library's calls for one scheme, with its own keys and signatures."""

    def __init__(self, label: str, scheme: str, calls: ctypes.Array[ctypes.c_void_p]) -> None:
        self.label, self.scheme, self.calls = label, scheme, calls
        self.pk = ctypes.create_string_buffer(BUFFER_BYTES)
        self.sk = ctypes.create_string_buffer(BUFFER_BYTES)
        self.signatures = ctypes.create_string_buffer(MAX_BATCH * BUFFER_BYTES)
        self.lengths = (ctypes.c_size_t * MAX_BATCH)()
        self._expanders = [_EXPANDER(address or 0) for address in calls[len(_CALLS) :]]
        self._expanded = [
            (ctypes.c_char * EXPANDED_BYTES).from_buffer(mmap.mmap(-1, EXPANDED_BYTES))
            for _ in self._expanders
        ]

    @classmethod
    def ours(cls, library: Path, scheme: str, expanded: bool = False) -> "Contender":
        loaded, names = ctypes.CDLL(str(library)), _EXPANDED_CALLS if expanded else _CALLS
        kind = "crypto_kem" if hasattr(loaded, "crypto_kem_enc") else "crypto_sign"
        if kind == "crypto_kem":
            names = _EXPANDED_KEM_CALLS if expanded else _KEM_CALLS
        addresses = (ctypes.cast(loaded[f"{kind}_{n}"], ctypes.c_void_p) for n in names)
        return cls("pqrig", scheme, (ctypes.c_void_p * len(names))(*addresses))

    @classmethod
    def peer(
        cls, library: Path, label: str, scheme: str, expanded: bool = False
    ) -> "Contender | None":
        calls = (ctypes.c_void_p * len(_EXPANDED_CALLS if expanded else _CALLS))()
        find = getattr(ctypes.CDLL(str(library)), "peer_find" + "_expanded" * expanded, None)
        return cls(label, scheme, calls) if find and find(scheme.encode(), calls) == 0 else None

    def keys_of(self, owner: "Contender") -> Sequence[ctypes.Array[ctypes.c_char]]:
        """The public and the secret key, as this one's `verify` and `sign` take them."""
        keys = (owner.pk, owner.sk)
        for expand, expanded, key in zip(self._expanders, self._expanded, keys, strict=False):
            if expand(expanded, key):
                raise JobFailure(f"{self.label} cannot expand {owner.label}'s {self.scheme} key")
        return self._expanded or keys


@dataclass(frozen=True)
class Timing:
    """For each operation, the median over the rounds of a batch's mean, in nanoseconds."""

    label: str
    scheme: str
    ns: tuple[float, ...]


class Referee:
    operations: tuple[str, ...] = OPERATIONS
    stride = BUFFER_BYTES  # between the outputs of a batch

    def __init__(self, timer: Path) -> None:
        self._time_calls = ctypes.CDLL(str(timer)).time_calls
        self._time_calls.restype = ctypes.c_double
        self._messages = random.Random(0).randbytes(MAX_BATCH * MESSAGE_BYTES)

    def cross_verify(self, contenders: Sequence[Contender], same_secret_keys: bool = True) -> None:
        """Everyone must accept every key and signature of their scheme, for its message alone."""
        for contender in contenders:
            self._batch(contender, "keypair", 1)
            self._batch(contender, "sign", 1)
        for signer in contenders:
            for verifier in (each for each in contenders if each.scheme == signer.scheme):
                what = f"{signer.label}'s {signer.scheme} signature"
                if self._call(verifier, "verify", 1, signer, self._messages) < 0:
                    raise JobFailure(f"{verifier.label} rejects {what}")
                if self._call(verifier, "verify", 1, signer, self._messages[1:]) >= 0:
                    raise JobFailure(f"{verifier.label} accepts {what} for another message")
                if not same_secret_keys:
                    continue
                if self._call(verifier, "sign", 1, signer, self._messages) < 0 or (
                    self._call(signer, "verify", 1, signer, self._messages) < 0
                ):
                    raise JobFailure(f"{verifier.label} cannot sign with {signer.label}'s key")

    def time(self, contenders: Sequence[Contender], rounds: int) -> list[Timing]:
        """Each round times a batch of each operation for everyone, so that drift hits all alike."""
        counts = {each: self._batch_sizes(each) for each in contenders}
        samples: dict[Contender, list[list[float]]] = {each: [[], [], []] for each in contenders}
        for _ in range(rounds):
            for index, operation in enumerate(self.operations):
                for each in contenders:
                    samples[each][index].append(self._batch(each, operation, counts[each][index]))
        return [
            Timing(each.label, each.scheme, tuple(map(statistics.median, samples[each])))
            for each in contenders
        ]

    def _batch_sizes(self, contender: Contender) -> tuple[int, int, int]:
        keypair, sign = (
            max(1, min(MAX_BATCH, round(BATCH_NS / self._batch(contender, operation, 1))))
            for operation in self.operations[:2]
        )
        return keypair, sign, sign

    def _batch(self, contender: Contender, operation: str, count: int) -> float:
        ns = self._call(contender, operation, count, contender, self._messages)
        if ns < 0:
            raise JobFailure(f"{contender.label}: {contender.scheme} {operation} failed")
        return ns

    def _call(
        self, code: Contender, operation: str, count: int, data: Contender, messages: bytes
    ) -> float:
        ns: float = self._time_calls(
            code.calls,
            _TIMED.index(operation),
            ctypes.c_size_t(count),
            *((data.pk, data.sk) if operation == "keypair" else code.keys_of(data)),
            messages,
            data.signatures,
            ctypes.c_size_t(self.stride),
            data.lengths,
        )
        return ns


class KemReferee(Referee):
    operations = ("keypair", "encaps", "decaps")
    stride = 27 * 64

    def cross_verify(self, contenders: Sequence[Contender], same_secret_keys: bool = True) -> None:
        """With anyone's keys, everyone must receive the secret that anyone has sent."""
        for owner in contenders:
            self._batch(owner, "keypair", 1)
            for sender, receiver in product(contenders, repeat=2):
                steps = (sender, "encaps"), (receiver, "decaps")
                if any(self._call(code, step, 1, owner, b"") < 0 for code, step in steps):
                    raise JobFailure(
                        f"{receiver.label} and {sender.label} disagree on {owner.label}'s "
                        f"{owner.scheme} key"
                    )


class VerifiersReferee(Referee):
    """All verify the same signatures, which the first contender makes."""

    def cross_verify(self, contenders: Sequence[Contender], same_secret_keys: bool = True) -> None:
        signer = contenders[0]
        self._batch(signer, "keypair", 1)
        self._batch(signer, "sign", MAX_BATCH)
        for each in contenders:
            if self._call(each, "verify", MAX_BATCH, signer, self._messages) < 0:
                raise JobFailure(f"{each.label} rejects a {signer.scheme} signature")
            if self._call(each, "verify", 1, signer, self._messages[1:]) >= 0:
                raise JobFailure(f"{each.label} accepts a signature for another message")

    def time(self, contenders: Sequence[Contender], rounds: int) -> list[Timing]:
        """After `cross_verify`. The other operations have no time."""
        turns = [
            [self._call(e, "verify", MAX_BATCH, contenders[0], self._messages) for e in contenders]
            for _ in range(rounds)
        ]
        return [
            Timing(each.label, each.scheme, (math.nan, math.nan, statistics.median(times)))
            for each, times in zip(contenders, zip(*turns, strict=True), strict=True)
        ]


REFEREES = {"sign": Referee, "kem": KemReferee, "verifiers": VerifiersReferee}
