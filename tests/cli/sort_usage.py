"""The command line itself."""

from __future__ import annotations

import unittest

from command import CommandTest


class Usage(CommandTest):
    def test_every_command_has_help_with_the_shared_options(self) -> None:
        listing = self.output_of(self.cleat("--help")).decode().splitlines()
        names = [line.split()[0] for line in listing if line.startswith("  ")]
        self.assertIn("sort", names)
        for name in names:
            text = self.output_of(self.cleat(name, "--help"))
            self.assertEqual(self.output_of(self.cleat("help", name)), text)
            for option in [b"--device", b"--threads", b"--verbose", b"--help"]:
                self.assertIn(option, text)

    def test_version_is_printed(self) -> None:
        self.assertRegex(self.output_of(self.cleat("--version")), rb"\Acleat \d+\.\d+\.\d+\n\Z")

    def test_misuse_is_named(self) -> None:
        for words, cause in [
            ("", "--help"),
            ("shuffle", "shuffle"),
            ("sort --fast", "--fast"),
            ("sort --t=1", "more than one"),
            ("sort -rz", "-z"),
            ("sort -o", "needs a value"),
            ("sort --unique=1", "takes no value"),
            ("sort a b", '"b"'),
            ("sort --type int", "i32"),
            ("sort --format json", "npy"),
            ("sort --threads 0", "--threads"),
            ("sort --threads 2x", "2x"),
            ("sort --device no-such-device", "no-such-device"),
        ]:
            with self.subTest(words):
                self.assert_refused(self.cleat(*words.split()), cause)

    def test_verbose_names_the_engine_and_the_times(self) -> None:
        result = self.cleat("sort", "-", "--verbose", "--device", "host", stdin=b"2\n1\n")
        self.assertEqual(result.stdout, b"1\n2\n")
        self.assertRegex(result.stderr, rb"2 keys .* on host: .+\ncleat: reading .* sorting .* writing .* ms\n")


if __name__ == "__main__":
    unittest.main()
