"""The words of pqm4's tables, for reading them and for writing them."""

from pqrig.kinds import SCHEME_KINDS

SECTIONS = {
    "speed": "Speed Evaluation",
    "stack": "Memory Evaluation",
    "hashing": "Hashing Evaluation",
    "size": "Size Evaluation",
}
KINDS = {each.title: each.operations for each in SCHEME_KINDS.values()}
OPERATIONS = {
    "keypair": "Key Generation",
    "encaps": "Encapsulation",
    "decaps": "Decapsulation",
    "sign": "Sign",
    "verify": "Verify",
}
SIZES = {"text": ".text", "data": ".data", "bss": ".bss", "total": "Total"}
WITHDRAWN = "(withdrawn)"  # follows a scheme's name
