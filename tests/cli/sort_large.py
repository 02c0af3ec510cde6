"""cleat sort --indices, and sorts through temporary files."""

from __future__ import annotations

import math
import os
import random
import signal
import struct
import subprocess
import unittest
from collections.abc import Sequence

from command import COMMAND, CommandTest, lines
from sort_binary import LETTERS, npy, pack, random_values

# 2,048 keys of 8 bytes to a run, and eight runs to a merge.
TINY = ("--memory", "64K")
NAN, INFINITY = math.nan, math.inf


def order_of(values: Sequence[float], reverse: bool = False, unique: bool = False) -> list[int]:
    sign = -1 if reverse else 1
    ranks = [(1, 0, 0) if value != value else (0, sign * value, sign * math.copysign(1, value)) for value in values]
    order = sorted(range(len(values)), key=ranks.__getitem__)
    return [at for i, at in enumerate(order) if not unique or i == 0 or ranks[at] != ranks[order[i - 1]]]


class Indices(CommandTest):
    def test_they_count_numbers_from_0_and_ties_keep_their_order(self) -> None:
        text = b"5\n\n-1\n5\nnan\n0\n-0\n-1\n"
        self.assertEqual(self.sort("--indices", stdin=text), lines([1, 6, 5, 4, 0, 2, 3]))
        self.assertEqual(self.sort("--indices", "-r", stdin=text), lines([0, 2, 4, 5, 1, 6, 3]))
        self.assertEqual(self.sort("--indices", "-u", stdin=text), lines([1, 5, 4, 0, 3]))
        self.assertEqual(self.sort("--indices"), b"")

    def test_they_are_text_unless_the_output_is_named_otherwise(self) -> None:
        self.write("in.npy", npy(">f4", (3,), pack("f32", [2, 3, 1], ">")))
        self.assertEqual(self.sort("in.npy", "--indices"), b"2\n0\n1\n")
        for name, kind in [("out.npy", "i64"), ("out.bin", "i64"), ("out.u32", "u32")]:
            self.sort("in.npy", "--indices", "-o", name)
            header = npy("<i8", (3,), b"") if name == "out.npy" else b""
            self.assertEqual(self.read(name), header + pack(kind, [2, 0, 1]))

    def test_an_output_that_cannot_hold_them_or_is_the_input_is_refused(self) -> None:
        self.write("in", lines(range(257)))
        for name in ["out.u8", "out.f64"]:
            self.assert_refused(self.cleat("sort", "in", "--indices", "-o", name), name, "cannot hold")
        self.assert_refused(self.cleat("sort", "in", "--indices", "-o", "in"), "would replace")
        self.assertEqual((self.files(), self.read("in")), (["in"], lines(range(257))))


class Runs(CommandTest):
    def check_text(self, text: bytes, values: Sequence[float]) -> None:
        for reverse, unique in [(False, False), (True, False), (False, True)]:
            flags = [*TINY, *["-r"] * reverse, *["-u"] * unique]
            order = order_of(values, reverse, unique)
            self.assert_same(self.sort(*flags, stdin=text), lines(values[i] for i in order))
            self.assert_same(self.sort(*flags, "--indices", stdin=text), lines(order))

    def test_text_of_any_shape_is_merged_in_several_passes(self) -> None:
        generator = random.Random(1)
        few = [generator.choice([NAN, -0.0, 0.0, 1.5, INFINITY, -INFINITY]) for _ in range(20_000)]
        wide: list[float] = [generator.randrange(-(2**63), 2**63) for _ in range(20_000)]
        rising: list[float] = list(range(20_000))
        for values in [few, wide, rising]:
            self.check_text(lines(values), values)

    def test_a_later_line_may_change_the_type_of_earlier_runs(self) -> None:
        # Padding makes each part a piece of its own for the reader.
        parts = [["0", "-0", "7"], ["70000", "-3"], [str(2**60), "1152921504606847000", str(2**60)], ["0.5", "-0"]]
        for last in [3, 4]:
            words = [word for part in parts[:last] for word in part * 1500]
            values = [float(word) if last == 4 else int(word) for word in words]
            self.check_text(lines(word.ljust(100) for word in words), values)

    def test_raw_keys_of_every_type(self) -> None:
        for kind in LETTERS:
            keys = pack(kind, random_values(kind, 20_000))
            values = struct.unpack(f"<20000{LETTERS[kind]}", keys)
            order = order_of(values, reverse=True)
            self.assert_same(self.sort(*TINY, "--type", kind, "-r", stdin=keys), pack(kind, [values[i] for i in order]))
            self.assert_same(self.sort(*TINY, "--type", kind, "-r", "--indices", stdin=keys), lines(order))

    def test_npy_keeps_its_byte_order_and_counts_its_unique_keys_in_a_pipe(self) -> None:
        values = [i * 7919 % 30_011 for i in range(50_000)]
        given = npy(">i4", (len(values),), pack("i32", values, ">"))
        for flags, expected in [([], sorted(values)), (["-u"], sorted(set(values)))]:
            got = self.sort(*TINY, *flags, stdin=given)
            self.assert_same(got, npy(">i4", (len(expected),), pack("i32", expected, ">")))
        self.sort(*TINY, "-o", "out.npy", stdin=lines(values))
        self.assert_same(self.read("out.npy"), npy("<i8", (len(values),), pack("i64", sorted(values))))

    def test_sizes_have_units(self) -> None:
        self.write("in.u64", bytes(8 * 4096))
        for size in ["65536", "64k", "64KiB", "64KB", "0.0625M"]:
            self.assertIn(b"2 runs of up to 2048", self.cleat("sort", "in.u64", "--memory", size, "--verbose").stderr)
        for size in ["1g", "50%", "9" * 30 + "T"]:
            self.assertNotIn(b"runs", self.cleat("sort", "in.u64", "--memory", size, "--verbose").stderr)
        for size in ["", "0", "-1M", "M", "5X", "1e3", "0x10", "inf", "1.2.3", "5 M", "5iB"]:
            self.assert_refused(self.cleat("sort", "in.u64", "--memory", size), "--memory", "500M")


class Resources(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.u64", random.Random(2).randbytes(8 << 17))
        self.write("out", b"old\n")
        (self.folder / "spill").mkdir()

    def assert_nothing_is_left(self) -> None:
        left = (self.files(), os.listdir(self.folder / "spill"), self.read("out"))
        self.assertEqual(left, (["in.u64", "out", "spill"], [], b"old\n"))

    def test_the_folder_is_the_option_else_the_variable_and_is_needed_only_for_runs(self) -> None:
        command = '"$0" sort in.u64 -o /dev/null'
        self.output_of(self.shell(f"TMPDIR=missing {command}"))
        self.output_of(self.shell(f"TMPDIR=missing {command} --memory 64K -T spill"))
        self.assert_refused(self.shell(f"TMPDIR=missing {command} --memory 64K"), "missing", "No such file", "-T")
        self.assert_refused(self.shell(f"{command} --memory 64K -T spill -T absent"), "absent")
        self.assert_nothing_is_left()

    def test_many_runs_take_few_descriptors(self) -> None:
        got = self.output_of(self.shell('ulimit -n 8; "$0" sort in.u64 --memory 64K'))
        self.assert_same(got, self.sort("in.u64"))

    def test_a_failure_leaves_nothing(self) -> None:
        command = '"$0" sort --memory 64K -T spill -o out'
        self.assert_refused(self.shell(f"ulimit -f 500; {command} in.u64"), "temporary file in spill", "too large")
        self.assert_refused(self.shell(f"(seq 100000; echo x) | {command}"), ":100001:")
        self.assert_nothing_is_left()

    def test_no_signal_leaves_anything(self) -> None:
        words = [COMMAND, "sort", *TINY, "--type", "u64", "-T", "spill", "-o", "out"]
        for number in [signal.SIGTERM, signal.SIGKILL]:
            with subprocess.Popen(words, stdin=subprocess.PIPE, cwd=self.folder) as child:
                assert child.stdin
                child.stdin.write(self.read("in.u64"))  # far more than a pipe and a run hold
                child.stdin.flush()
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
            self.assert_nothing_is_left()

    @unittest.skipIf(os.environ.get("CLEAT_SANITIZED"), "a sanitizer takes memory of its own")
    def test_the_process_stays_near_its_size(self) -> None:
        self.write("in.u64", self.read("in.u64") * 40)
        self.output_of(self.shell("seq 4000000 > in.txt"))
        for arguments in [["in.u64"], ["in.txt", "--indices"]]:
            words = [COMMAND, "sort", "--memory", "24M", *arguments]
            with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=self.folder) as child:
                assert child.stdout
                child.stdout.read(20 << 20)
                with open(f"/proc/{child.pid}/status") as status:
                    peak_kib = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
            self.assertLess(peak_kib, 28 << 10, arguments)


if __name__ == "__main__":
    unittest.main()
