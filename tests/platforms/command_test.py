"""What a port of the command could get wrong, in few runs, since each starts an emulator."""

from __future__ import annotations

import os
import random
import struct
import subprocess
import unittest

from command import COMMAND, CommandTest, lines

WORDS = [*os.environ["CLEAT_EMULATOR"].split(), COMMAND]
IS_WINDOWS = COMMAND.endswith(".exe")
STRANGE = "é 日本 😀"


class PortTest(CommandTest):
    def cleat(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*WORDS, *arguments], input=stdin, capture_output=True, cwd=self.folder, check=False)

    def test_the_host_passes_with_the_processors_own_code(self) -> None:
        self.assertIn(b"host: ok\n", self.output_of(self.cleat("doctor", "--device", "host")))
        self.assertIn(os.environ["CLEAT_EXPECTED_ISA"].encode(), self.output_of(self.cleat("devices", "--json")))

    def test_standard_streams_carry_every_byte(self) -> None:
        keys = bytes(range(256)) * 300 + b"\r\n\x1a"
        self.assert_same(self.sort("--format", "raw", "--type", "u8", stdin=keys), bytes(sorted(keys)))
        self.assertEqual(self.match("-a", "-e", "b", stdin=b"a\x1a\nb\r\nc\n\x1ab\n"), b"b\r\n\x1ab\n")

    def test_floats_survive_text(self) -> None:
        generator = random.Random(1)
        values = [generator.uniform(-1, 1) * 10.0 ** generator.randint(-320, 300) for _ in range(5000)]
        printed = self.sort("--type", "f64", stdin=lines(map(repr, values)))
        self.assertEqual([float(line) for line in printed.split()], sorted(values))

    def test_a_file_of_any_name_is_replaced_in_place(self) -> None:
        (self.folder / STRANGE).mkdir()
        name = self.write(f"{STRANGE}/{STRANGE}.txt", b"3\n-1\n2\n")
        path = name.replace("/", "\\") if IS_WINDOWS else name
        self.sort(path, "-o", path)
        self.assertEqual(self.read(name), b"-1\n2\n3\n")
        self.assertEqual(os.listdir(self.folder / STRANGE), [f"{STRANGE}.txt"])

    def test_a_failure_leaves_the_output_alone(self) -> None:
        self.assert_refused(self.cleat("sort", STRANGE), STRANGE, "No such file")
        self.assert_refused(self.cleat("sort", "-o", self.write("old", b"kept"), stdin=b"1\nx\n"), '"x"')
        self.assertEqual((self.files(), self.read("old")), (["old"], b"kept"))

    def test_more_than_memory_spills_and_leaves_nothing(self) -> None:
        generator = random.Random(2)
        keys = [generator.getrandbits(64) for _ in range(300_000)]
        self.write("keys", struct.pack(f"<{len(keys)}Q", *keys))
        printed = self.sort("--format", "raw", "--type", "u64", "--memory", "1M", "-T", ".", "keys")
        self.assert_same(printed, struct.pack(f"<{len(keys)}Q", *sorted(keys)))
        self.assertEqual(self.files(), ["keys"])

    def test_folders_are_searched_for_any_word(self) -> None:
        (self.folder / "top" / STRANGE).mkdir(parents=True)
        name = self.write(f"top/{STRANGE}/text", f"no\n{STRANGE}\n".encode())
        self.assertEqual(self.match("-r", "-n", "-e", "日本", "top"), f"{name}:2:{STRANGE}\n".encode())
        self.assert_refused(self.cleat("match", "-e", "a", "top"), "Is a directory")

    def test_a_file_of_over_four_gibibytes_opens(self) -> None:
        with open(self.folder / "sparse", "wb") as file:
            file.write(b"word\n")
            file.truncate(5 << 30)
        self.assertEqual(self.match("-a", "-m", "1", "-e", "word", "sparse"), b"word\n")

    def test_a_packed_file_keeps_its_time_and_gives_a_range(self) -> None:
        text = lines(range(50_000)) + b"\r\n\x1a\0"
        os.utime(self.folder / self.write("text", text), (1e9, 1e9))
        self.output_of(self.cleat("pack", "text"))
        self.assertEqual((self.folder / "text.cleat").stat().st_mtime, 1e9)
        self.assert_same(self.output_of(self.cleat("unpack", stdin=self.read("text.cleat"))), text)
        self.assertEqual(self.output_of(self.cleat("unpack", "--range", "200000:9", "text.cleat")), text[200000:200009])
        self.assertEqual(self.match("-c", "-e", "4999", "text.cleat"), b"15\n")

    def test_a_reader_may_leave(self) -> None:
        name = self.write("keys", lines(range(200_000)))
        result = self.shell(f"{' '.join(WORDS)} sort {name} | head -n 1")
        self.assertEqual(self.output_of(result), b"0\n")


if __name__ == "__main__":
    unittest.main()
