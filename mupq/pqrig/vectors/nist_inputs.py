"""The seeds and messages of NIST's response files, from its CTR_DRBG on AES-256."""

from functools import cache

from Crypto.Cipher import AES

from pqrig.vectors.signatures import SEED_BYTES

RECORDS = 100


class _Generator:
    """SP 800-90A, 10.2.1, without a derivation function."""

    def __init__(self, seed: bytes) -> None:
        self.state = bytes(SEED_BYTES)
        self._update(self._stream(SEED_BYTES), seed)

    def _stream(self, length: int) -> bytes:
        key, counter = self.state[:32], int.from_bytes(self.state[32:]) + 1
        return AES.new(key, AES.MODE_CTR, nonce=b"", initial_value=counter).encrypt(bytes(length))

    def _update(self, blocks: bytes, provided: bytes) -> None:
        self.state = bytes(a ^ b for a, b in zip(blocks, provided, strict=True))

    def draw(self, length: int) -> bytes:
        stream = self._stream(-(-length // 16) * 16 + SEED_BYTES)
        self._update(stream[-SEED_BYTES:], bytes(SEED_BYTES))
        return stream[:length]


@cache
def nist_inputs() -> tuple[tuple[bytes, bytes], ...]:
    generator = _Generator(bytes(range(SEED_BYTES)))
    return tuple((generator.draw(SEED_BYTES), generator.draw(33 * (n + 1))) for n in range(RECORDS))


@cache
def kem_seeds() -> tuple[bytes, ...]:
    generator = _Generator(bytes(range(SEED_BYTES)))
    return tuple(generator.draw(SEED_BYTES) for _ in range(RECORDS))
