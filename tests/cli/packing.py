"""What the tests of cleat pack and cleat unpack share."""

from __future__ import annotations

import random
import subprocess

from command import CommandTest

BLOCK = 65536


def prose(size: int, seed: int = 1) -> bytes:
    """Lines of words from one vocabulary, whatever the seed."""
    letters = random.Random(0)
    words = ["".join(letters.choices("etaoinshrdlu", k=letters.randint(2, 9))) for _ in range(400)]
    chosen = random.Random(seed).choices([*(word + " " for word in words), *["\n"] * 40], k=size // 3 + 1)
    return "".join(chosen).encode()[:size]


def flipped(data: bytes, at: int) -> bytes:
    changed = bytearray(data)
    changed[at] ^= 4
    return bytes(changed)


class PackTest(CommandTest):
    def pack(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.output_of(self.cleat("pack", *arguments, stdin=stdin))

    def unpack(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.output_of(self.cleat("unpack", *arguments, stdin=stdin))

    def assert_complains(self, result: subprocess.CompletedProcess[bytes], *causes: str) -> None:
        """One line for each cause, whatever reached standard output."""
        messages = result.stderr.decode().splitlines()
        self.assertEqual((result.returncode, len(messages)), (2, len(causes)), messages)
        for message, cause in zip(messages, causes, strict=True):
            self.assertRegex(message, "^cleat: .*" + cause)
