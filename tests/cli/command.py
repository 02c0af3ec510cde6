"""Runs the command that CLEAT_COMMAND names, in a folder of each test's own."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path

COMMAND = os.path.abspath(os.environ["CLEAT_COMMAND"])


def lines(values: Iterable[object]) -> bytes:
    return "".join(f"{value}\n" for value in values).encode()


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self) -> list[str]:
        return sorted(os.listdir(self.folder))

    def cleat(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, cwd=self.folder, check=False)

    def shell(self, script: str) -> subprocess.CompletedProcess[bytes]:
        """Runs bash, with the command as $0."""
        words = ["bash", "-o", "pipefail", "-c", script, COMMAND]
        return subprocess.run(words, input=b"", capture_output=True, cwd=self.folder, check=False)

    def sort(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.output_of(self.cleat("sort", *arguments, stdin=stdin))

    def match(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.output_of(self.cleat("match", *arguments, stdin=stdin))

    def output_of(self, result: subprocess.CompletedProcess[bytes]) -> bytes:
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout

    def assert_same(self, got: bytes, expected: bytes) -> None:
        """As assertEqual, with a short message for long outputs."""
        if got != expected:
            at = next(i for i in range(len(got) + 1) if got[i : i + 1] != expected[i : i + 1])
            start = max(at - 20, 0)
            self.fail(f"at byte {at}: {got[start : at + 40]!r}, not {expected[start : at + 40]!r}")

    def assert_refused(self, result: subprocess.CompletedProcess[bytes], *words: str) -> None:
        message = result.stderr.decode()
        self.assertEqual((result.returncode, result.stdout), (2, b""), message)
        self.assertRegex(message, r"\Acleat: [^\n]+\n\Z")
        for word in words:
            self.assertIn(word, message)
