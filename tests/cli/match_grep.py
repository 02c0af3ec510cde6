"""The command beside GNU grep, on random flags, words and texts. CLEAT_SEED and CLEAT_ROUNDS widen the search."""

from __future__ import annotations

import os
import random
import subprocess
import sys
import unittest

from command import COMMAND, CommandTest

SEED = int(os.environ.get("CLEAT_SEED", "1"))
ROUNDS = int(os.environ.get("CLEAT_ROUNDS", "500"))
SKIPPED = 77

ALPHABETS = [b"ab", b"ab ", b"aAbB_ -", b"ab-.", b"a1 \r", b"aZz\0\xff\xc3\xa9[\\*", b"abcdefgh  "]
FLAG_ODDS = {"-i": 0.3, "-w": 0.3, "-x": 0.12, "-v": 0.25, "-o": 0.3, "-n": 0.4, "-b": 0.4, "-c": 0.15, "-l": 0.05}
FLAG_ODDS |= {"-L": 0.05, "-q": 0.03, "-s": 0.1, "-H": 0.1, "-h": 0.1, "-r": 0.1, "-a": 0.1, "-F": 0.1}
FLAG_ODDS |= {"--color=always": 0.3, "--color": 0.03, "--color=never": 0.03}
COLORS = ["", "", "sl=1:cx=2:mc=34", "sl=1:cx=2:rv:ne", "mt=:sl=4", "ms=:fn=:se=:ln=1;2:bn=7", "xx=1:ms=5:fn=red:se=1"]
OPERANDS = ["one", "one", "two", "-", "empty", "missing", "tree", "tree//", "tree/link"]


def random_bytes(rng: random.Random, alphabet: bytes, least: int, most: int) -> bytes:
    return bytes(rng.choices(alphabet, k=rng.randint(least, most)))


def random_text(rng: random.Random, alphabet: bytes, words: list[bytes]) -> bytes:
    longest = rng.choice([2, 8, 30])
    lines = [
        rng.choice(words) if words and rng.random() < 0.1 else random_bytes(rng, alphabet, 0, longest)
        for _ in range(rng.randint(0, 25))
    ]
    return b"\n".join(lines) + rng.choice([b"\n", b"\n", b""])


def random_flags(rng: random.Random) -> list[str]:
    flags = [flag for flag, odds in FLAG_ODDS.items() if rng.random() < odds]
    flags += [f"-{letter}{rng.choice([0, 1, 1, 2, 3, 9])}" for letter in "mABC" if rng.random() < 0.17]
    rng.shuffle(flags)
    return flags


class BesideGrep(CommandTest):
    def outcome(self, words: list[str], stdin: str, colors: str) -> tuple[int, bytes, int]:
        """The status, the output, and with -m how far standard input was read."""
        environment = {**os.environ, "LC_ALL": "C", "GREP_COLORS": colors}
        with open(self.folder / stdin, "rb", buffering=0) as source:
            done = subprocess.run(
                words, stdin=source, capture_output=True, cwd=self.folder, env=environment, check=False
            )
            resumes = any(word.startswith("-m") for word in words) and not {"-l", "-L", "-q", "-v"} & set(words)
            return done.returncode, done.stdout, source.tell() if resumes else 0

    def compare(self, arguments: list[str], own: list[str], stdin: str = "one", colors: str = "") -> None:
        status, output, position = self.outcome([COMMAND, "match", *own, *arguments], stdin, colors)
        expected = self.outcome(["grep", "-F", "-a", *arguments], stdin, colors)
        with self.subTest(arguments=own + arguments, colors=colors, words=self.read("words")[:200]):
            self.assert_same(output, expected[1])
            self.assertEqual((status, position), (expected[0], expected[2]))

    def test_small_texts_with_any_flags(self) -> None:
        (self.folder / "tree/deep").mkdir(parents=True)
        (self.folder / "tree/link").symlink_to("../two")
        self.write("empty", b"")
        rng = random.Random(SEED)
        for _ in range(ROUNDS):
            alphabet = rng.choice(ALPHABETS)
            shortest = rng.choice([0, 1, 1, 1, 2, 3])
            words = [random_bytes(rng, alphabet, shortest, 4) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 5, 8, 40]))]
            flags = random_flags(rng)
            if {"-w", "-x"} <= set(flags) and set(words) == {b""}:
                continue  # grep then prints a newline as the match of the empty word
            for name in ("one", "two", "tree/leaf", "tree/deep/leaf"):
                self.write(name, random_text(rng, alphabet, words))

            given = [word for word in words if b"\0" not in word and rng.random() < 0.2]
            self.write("words", b"".join(word + b"\n" for word in words if word not in given))
            arguments = [*flags, "-f", "words", *(part for word in given for part in ("-e", os.fsdecode(word)))]
            arguments += rng.choices(OPERANDS, k=rng.choice([0, 1, 1, 2, 3]))
            clean = all(words) and not set(alphabet) & set(b"\r\0")
            self.compare(arguments, [] if clean else ["--raw-words"], colors=rng.choice(COLORS))

    def test_texts_of_many_pieces_with_long_lines(self) -> None:
        rng = random.Random(SEED)
        filler = [random_bytes(rng, b"abcdef -", 0, 90) for _ in range(999)]
        for _ in range(ROUNDS // 100):
            lines = rng.choices(filler, k=30_000)
            for parts in (3_000, 30_000):
                lines.insert(rng.randrange(len(lines)), b"".join(rng.choices(filler, k=parts)))
            self.write("one", b"\n".join(lines) + rng.choice([b"\n", b""]))
            shortest = rng.choice([3, 6])
            words = [random_bytes(rng, b"abcdef -", shortest, 8) for _ in range(rng.choice([2, 20]))]
            self.write("words", b"\n".join(words))
            # grep's -w takes quadratic time on long lines.
            mixes = [[flag for flag in random_flags(rng) if flag not in ("-w", "-r")] for _ in range(3)]
            for flags in (["-c"], ["-vc"], ["-onb"], ["-nB40"], *mixes):
                own = ["--raw-words", f"--threads={rng.choice([1, 3])}"]
                self.compare([*flags, "-f", "words", rng.choice(["one", "one", "-"])], own)


if __name__ == "__main__":
    if b"GNU grep" not in subprocess.run(["grep", "--version"], capture_output=True, check=False).stdout:
        print("skipped: grep is not GNU's")
        sys.exit(SKIPPED)
    unittest.main()
