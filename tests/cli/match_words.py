"""Word lists as people save them, and saved dictionaries."""

from __future__ import annotations

import gzip
import os
import unittest

from command import CommandTest

WORDS = "ant\nplant\nnaïve\nice cream\n"
TEXT = "a plant, an ant\nnothing\nnaïve ICE CREAM, ice cream\n".encode()
FOUND = "2:plant\n12:ant\n24:naïve\n42:ice cream\n".encode()
WINDOWS = WORDS.replace("\n", "\r\n")


class Lists(CommandTest):
    def test_every_way_to_save_a_list_gives_the_clean_result(self) -> None:
        forms = {
            "clean": WORDS.encode(),
            "no last newline": WORDS.strip().encode(),
            "mark and CR LF": WINDOWS.encode("utf-8-sig"),
            "CR": WORDS.replace("\n", "\r").encode(),
            "CR CR LF": WORDS.replace("\n", "\r\r\n").encode(),
            "end of file byte": WINDOWS.encode() + b"\x1a",
            "joined with cat": b"".join(line.encode("utf-8-sig") for line in WINDOWS.splitlines(keepends=True)),
            "gaps and repeats": ("\n" + WORDS.replace("\n", "\n\n") + WORDS).encode(),
            "UTF-16": WINDOWS.encode("utf-16"),
            "UTF-16 without a mark": WINDOWS.encode("utf-16-be"),
            "UTF-32": WINDOWS.encode("utf-32"),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.match("-ob", "-f", self.write("words", content), stdin=TEXT), FOUND)

    def test_a_list_may_come_from_standard_input(self) -> None:
        self.assertEqual(self.match("-ob", "-f-", self.write("text", TEXT), stdin=WORDS.encode()), FOUND)

    def test_raw_words_keep_every_byte(self) -> None:
        self.write("words", b"\xef\xbb\xbfa\nb\r\n")
        self.assertEqual(self.match("--raw-words", "-nf", "words", stdin=b"a\nb\nb\r\n"), b"3:b\r\n")
        self.assertEqual(self.match("--raw-words", "-c", "-e", "", stdin=TEXT), b"3\n")

    def test_likely_mistakes_get_a_notice(self) -> None:
        cases = [
            (["-f", self.write("padded", b"x\nan \n")], TEXT, b"padded:2: a space", b"1\n"),
            (["-e", "", "-e", "ant"], TEXT, b"--raw-words", b"1\n"),
            (["-i", "-e", "NAïVE"], TEXT, b"non-ASCII", b"1\n"),
            (["-e", "ant"], "ant\n".encode("utf-16"), b"looks like UTF-16", b"0\n"),
        ]
        for arguments, text, notice, count in cases:
            result = self.cleat("match", "-c", *arguments, stdin=text)
            self.assertEqual(result.stdout, count)
            self.assertIn(notice, result.stderr)

    def test_a_list_of_blank_lines_matches_nothing(self) -> None:
        result = self.cleat("match", "-f", self.write("words", b"\n\r\n"), stdin=TEXT)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (1, b"", b""))

    def test_a_compressed_list_is_refused(self) -> None:
        self.assert_refused(self.cleat("match", "-f", self.write("words", gzip.compress(WORDS.encode()))), "gzip")
        self.assertEqual(self.match("-f", self.write("genes", b"PAR1\n"), stdin=b"PAR1"), b"PAR1\n")

    def test_a_missing_list_is_an_error(self) -> None:
        self.assert_refused(self.cleat("match", "-s", "-f", "absent"), "absent")


class Dictionaries(CommandTest):
    def save(self, *flags: str) -> bytes:
        self.assertEqual(self.match("-f", self.write("words", WINDOWS.encode()), "--save", "saved", *flags), b"")
        return self.read("saved")

    def test_a_dictionary_stands_for_its_list(self) -> None:
        self.save()
        self.assertEqual(self.match("-ob", "-f", "saved", stdin=TEXT), FOUND)
        self.assertEqual(self.match("-c", "-f", "saved", "-e", "nothing", stdin=TEXT), b"3\n")
        self.assertEqual(self.cleat("match", "--count-matches", "-if", "saved", stdin=TEXT).stdout, b"5\n")

    def test_a_dictionary_remembers_ignoring_case(self) -> None:
        self.match("-i", "-e", "cream", "--save", "saved")
        self.assertEqual(self.match("-o", "-f", "saved", stdin=TEXT), b"CREAM\ncream\n")

    def test_a_damaged_dictionary_is_refused(self) -> None:
        saved = self.save()
        flipped = [saved[:at] + bytes([saved[at] ^ 1]) + saved[at + 1 :] for at in range(len(saved))]
        for damaged in (saved[:5], saved[:8], saved[:-1], saved + b"\n", *flipped[:8], *flipped[8::7]):
            self.assert_refused(self.cleat("match", "-f", self.write("bad", damaged), stdin=TEXT), "bad")

    def test_saving_refuses_what_it_would_lose(self) -> None:
        self.assert_refused(self.cleat("match", "-e", "a", "--save", "saved", "text"), "searches nothing")
        self.assert_refused(self.cleat("match", "-we", "a", "--save", "saved"), "-w")
        self.assert_refused(self.cleat("match", "--raw-words", "-e", "", "--save", "saved"), "empty word")
        self.assertEqual(self.files(), [])

    def test_saving_over_the_list_is_refused(self) -> None:
        self.assert_refused(self.cleat("match", "-f", self.write("words", b"a\n"), "--save", "words"), "words")
        for arguments in ["-f - --save words <words", "-f words --save - >>words"]:
            self.assert_refused(self.shell(f'"$0" match {arguments}'), "also a list")
        self.assertEqual(self.read("words"), b"a\n")

    def test_a_dictionary_is_not_written_to_a_terminal(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.assert_refused(self.shell(f'"$0" match -e a --save - >{os.ttyname(terminal)}'), "terminal")


if __name__ == "__main__":
    unittest.main()
