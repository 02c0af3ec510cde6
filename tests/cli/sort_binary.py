"""cleat sort on raw and .npy files."""

from __future__ import annotations

import gzip
import random
import struct
import unittest
from collections.abc import Sequence
from pathlib import Path

from command import CommandTest

SAMPLES = Path(__file__).parent / "samples"
LETTERS = dict(i8="b", u8="B", i16="h", u16="H", i32="i", u32="I", i64="q", u64="Q", f32="f", f64="d")


def pack(kind: str, values: Sequence[float], order: str = "<") -> bytes:
    return struct.pack(f"{order}{len(values)}{LETTERS[kind]}", *values)


def random_values(kind: str, count: int) -> list[float]:
    generator = random.Random(kind)
    if kind[0] == "f":
        return [generator.gauss(0, 1e6) for _ in range(count)]
    return list(struct.unpack(f"<{count}{LETTERS[kind]}", generator.randbytes(count * int(kind[1:]) // 8)))


def npy(descr: object, shape: object, data: bytes, version: int = 1) -> bytes:
    length = struct.Struct("<H" if version == 1 else "<I")
    text = f"{{'descr': {descr!r}, 'fortran_order': False, 'shape': {shape}, }}".ljust(119 - length.size) + "\n"
    return b"\x93NUMPY" + bytes([version, 0]) + length.pack(len(text)) + text.encode() + data


class Raw(CommandTest):
    def test_every_type_sorts_from_a_pipe(self) -> None:
        for kind in LETTERS:
            values = random_values(kind, 5000)
            self.assert_same(self.sort("--type", kind, stdin=pack(kind, values)), pack(kind, sorted(values)))

    def test_a_file_longer_than_one_read_sorts(self) -> None:
        data, expected = pack("u64", [3, 1, 2]) * 400_000, b"".join(pack("u64", [i]) * 400_000 for i in [3, 2, 1])
        self.assert_same(self.sort("-r", self.write("keys.u64", data)), expected)
        self.assert_same(self.sort("-r", "--format", "raw", "--type", "u64", stdin=data), expected)

    def test_nans_keep_their_bits(self) -> None:
        self.assertEqual(self.sort(self.write("a.f32", pack("u32", [0xFFC01234, 0]))), pack("u32", [0, 0xFFC01234]))

    def test_unclear_files_are_refused(self) -> None:
        self.assert_refused(self.cleat("sort", self.write("a.bin", bytes(8))), "a.bin", "--type")
        self.assert_refused(self.cleat("sort", self.write("a.i32", bytes(7))), "7 bytes", "multiple of 4")
        self.assert_refused(self.cleat("sort", "--type", "u8", self.write("a.txt", bytes(8))), "--format")
        self.assert_refused(self.cleat("sort", "--type", "u8", stdin=gzip.compress(b"2\n1\n")), "gzip")
        self.assert_refused(self.cleat("sort", "--type", "u32", stdin=b"100\n200\n" + bytes(64)), ":3:")
        self.assert_refused(self.cleat("sort", self.write("a.u8", b"2\n1\n")), "--format")
        self.assertEqual(self.sort("a.u8", "--format", "raw"), b"\n\n12")


class Npy(CommandTest):
    def test_every_type_version_and_byte_order_sorts(self) -> None:
        for kind in LETTERS:
            values = random_values(kind, 3000)
            for order, version in [("<", 1), (">", 2), ("<", 3)]:
                descr = f"{'|' if kind[1:] == '8' else order}{kind[0]}{int(kind[1:]) // 8}"
                data = npy(descr, (3000,), pack(kind, values, order), version)
                self.assert_same(self.sort(stdin=data), npy(descr, (3000,), pack(kind, sorted(values), order)))

    def test_files_saved_by_numpy_become_what_it_saves_when_sorted(self) -> None:
        for version in [1, 2, 3]:
            self.assertEqual(self.sort(str(SAMPLES / f"version{version}.npy")), (SAMPLES / "sorted.npy").read_bytes())

    def test_unique_corrects_the_shape(self) -> None:
        self.write("a.npy", npy("<i4", "(4L,)", pack("i32", [2, 1, 2, 1])))
        self.sort("-u", "a.npy", "-o", "a.npy")
        self.assertEqual(self.read("a.npy"), npy("<i4", (2,), pack("i32", [1, 2])))

    def test_an_empty_array_stays_empty(self) -> None:
        self.assertEqual(self.sort(stdin=npy("<f8", (0,), b"")), npy("<f8", (0,), b""))

    def test_the_outputs_name_converts_between_text_and_npy(self) -> None:
        self.sort("-o", "a.npy", stdin=b"2\n-1\n")
        self.assertEqual(self.read("a.npy"), npy("<i8", (2,), pack("i64", [-1, 2])))
        self.sort("-r", "a.npy", "-o", "a.txt")
        self.assertEqual(self.read("a.txt"), b"2\n-1\n")

    def test_other_arrays_are_refused_by_cause(self) -> None:
        for data, word in [
            (npy("<i4", (3,), bytes(11)), "truncated"),
            (npy("<i8", (2**61,), b""), "truncated"),
            (npy("<i4", (3,), b"")[:40], "truncated"),
            (b"\x93NU", "truncated"),
            (b"", "truncated"),
            (npy("<i4", (1,), bytes(6)), "2 bytes after"),
            (npy("<i4", (2, 2), bytes(16)), "2 dimensions"),
            (npy("<i4", (), bytes(4)), "0 dimensions"),
            (npy("<i4", (-1,), b""), "damaged"),
            (npy("|O", (1,), bytes(8)), "objects"),
            (npy("<f2", (1,), bytes(2)), "<f2"),
            (npy("<M8[ns]", (1,), bytes(8)), "dates"),
            (npy([("a", "<i4")], (1,), bytes(4)), "structured"),
            (npy("<i4", (0,), b"", version=4), "version 4"),
            (b"30\n-4\n1200\n7\n", "not a .npy"),
        ]:
            with self.subTest(word):
                self.assert_refused(self.cleat("sort", self.write("a.npy", data), "-o", "a.npy"), "a.npy", word)
                self.assertEqual(self.read("a.npy"), data)
        self.assert_refused(self.cleat("sort", "--type", "f32", stdin=npy("<i4", (0,), b"")), "holds i32")


if __name__ == "__main__":
    unittest.main()
