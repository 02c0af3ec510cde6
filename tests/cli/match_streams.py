"""Live pipes, and texts too large to hold."""

from __future__ import annotations

import fcntl
import os
import select
import subprocess
import unittest

from command import COMMAND, CommandTest

PATIENCE_SECONDS = 60
MEBIBYTE = 2**20


class Streams(CommandTest):
    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        words = [COMMAND, "match", "--device=host", *arguments]  # a GPU's driver would count into the memory
        process = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, cwd=self.folder)
        self.addCleanup(process.__exit__, None, None, None)
        return process

    def answer(self, process: subprocess.Popen[bytes], text: bytes) -> bytes:
        assert process.stdin and process.stdout
        process.stdin.write(text)
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE_SECONDS)[0])
        return process.stdout.read(4096)

    def test_a_line_is_answered_before_the_next_arrives(self) -> None:
        process = self.start("-n", "-A1", "-e", "cat")
        self.assertEqual(self.answer(process, b"dog\ncat\nhalf a "), b"2:cat\n")
        self.assertEqual(self.answer(process, b"line\nc"), b"3-half a line\n")
        self.assertEqual(self.answer(process, b"at\n"), b"4:cat\n")

    def test_an_early_answer_does_not_wait_for_the_end(self) -> None:
        for flag, output in (("-q", b""), ("-l", b"(standard input)\n"), ("-m1", b"cat\n"), ("-cm1", b"1\n")):
            process = self.start(flag, "-e", "cat")
            self.assertEqual(self.answer(process, b"cat\n"), output)
            self.assertEqual(process.wait(PATIENCE_SECONDS), 0)

    def test_it_ends_quietly_when_its_reader_does(self) -> None:
        self.assertEqual(self.output_of(self.shell('"$0" match -e y < <(yes) | head -n 1')), b"y\n")
        idle = self.start("-e", "cat")
        assert idle.stdout and idle.stderr
        self.answer(idle, b"cat\n")
        idle.stdout.close()
        self.assertEqual((idle.wait(PATIENCE_SECONDS), idle.stderr.read()), (0, b""))

    def assert_output_in_little_memory(self, process: subprocess.Popen[bytes], output: bytes) -> None:
        assert process.stdout
        self.assertEqual(process.stdout.read(), output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        self.assertLess(usage.ru_maxrss * 1024, 128 * MEBIBYTE)

    def test_a_line_of_over_4_gibibytes_is_not_held(self) -> None:
        process = self.start("-onb", "--threads=1", "-e", "needle")
        assert process.stdin
        fcntl.fcntl(process.stdin, fcntl.F_SETPIPE_SZ, MEBIBYTE)
        process.stdin.writelines([b"one\n", *[bytes(MEBIBYTE)] * 4096, b"needle"])
        process.stdin.close()
        self.assert_output_in_little_memory(process, b"2:4294967300:needle\n")

    def test_counting_holds_no_line(self) -> None:
        with open(self.folder / "sparse", "wb") as text:
            text.seek(160 * MEBIBYTE)
            text.write(b"needle")
        self.assert_output_in_little_memory(self.start("-c", "--threads=2", "-e", "needle", "sparse"), b"1\n")

    def test_repeated_letters_take_linear_time(self) -> None:
        size, long_word = 4_000_000, b"a" * 9_999 + b"b"
        self.write("text", b"a" * size)
        ladder = [b"a" * length for length in range(1, 2001)]
        for words, count in (([long_word], 0), ([long_word, b"a"], size), (ladder, size // 2000)):
            self.write("words", b"\n".join(words))
            self.assertEqual(int(self.cleat("match", "--count-matches", "-f", "words", "text").stdout), count)
            self.assertEqual(self.cleat("match", "-o", "-f", "words", "text").stdout.count(b"\n"), count)


if __name__ == "__main__":
    unittest.main()
