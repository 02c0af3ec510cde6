"""What cleat pack writes, and what cleat unpack and cleat match read from it."""

from __future__ import annotations

import os
import random
import re
import subprocess
import time
import unittest
from pathlib import Path

from command import COMMAND
from packing import BLOCK, PackTest, flipped, prose

TEXT = prose(9 * BLOCK + 1234)
SAMPLES = Path(__file__).parent.parent / "text" / "codec" / "samples"


class RoundTrips(PackTest):
    def test_any_size_comes_back_through_pipes(self) -> None:
        noise = random.Random(1).randbytes(3 * BLOCK)
        for data in [b"", b"\0", TEXT[: BLOCK - 1], TEXT[:BLOCK], TEXT[: BLOCK + 1], TEXT, noise]:
            packed = self.pack(stdin=data)
            self.assertLessEqual(len(packed), len(data) * 1.001 + 64)
            self.assert_same(self.unpack("-", stdin=packed), data)

    def test_the_bytes_depend_on_neither_threads_nor_the_way_in(self) -> None:
        packed = self.pack("-c", self.write("a", TEXT), "--threads", "1", "--device", "host")
        self.assert_same(self.pack("--threads", "3", stdin=TEXT), packed)
        self.assert_same(self.pack("-d", "--threads", "3", stdin=packed), TEXT)

    def test_tar_can_use_it(self) -> None:
        self.write("a", TEXT)
        script = 'tar -I "$0 pack" -cf a.tar.cleat a && tar -I "$0 pack" -xOf a.tar.cleat'
        self.assert_same(self.output_of(self.shell(script)), TEXT)

    def test_the_sample_opens(self) -> None:
        packed, dictionary = str(SAMPLES / "version-1.cleat"), str(SAMPLES / "version-1.dictionary")
        whole = self.unpack("-c", packed, "-D", dictionary)
        self.assertEqual(len(whole), int(self.unpack("-l", packed).splitlines()[1].split()[1]))
        self.assert_same(self.unpack("--range", "19000:", packed, "-D", dictionary), whole[19000:])

    def test_a_list_has_a_row_for_each_file_and_their_sum(self) -> None:
        text, empty = self.pack(stdin=TEXT), self.pack()
        listed = self.pack("-l", self.write("a", text + text), self.write("b", empty))
        _, first, second, total = (line.split() for line in listed.decode().splitlines())
        ratio = f"{len(TEXT) / len(text):.3f}"
        self.assertEqual(first[:5], [str(2 * len(text)), str(2 * len(TEXT)), ratio, "2", "20"])
        self.assertEqual(second, [str(len(empty)), "0", "0.000", "1", "0", "0", "none", "b"])
        self.assertEqual(total[:2], [str(2 * len(text) + len(empty)), str(2 * len(TEXT))])
        self.assert_refused(self.cleat("unpack", "-l", stdin=text), "not a regular file")
        self.assertEqual(self.unpack("-t", "a", "b"), b"")


class Ranges(PackTest):
    def test_a_file_and_a_pipe_give_the_same_part(self) -> None:
        packed = self.pack(stdin=TEXT) + self.pack(stdin=b"end")
        whole, name = TEXT + b"end", self.write("a.cleat", packed)
        size = len(whole)
        spans = [(0, 0), (0, 1), (BLOCK - 1, 2), (BLOCK, BLOCK), (5, size - 6), (size - 5, 99), (size, 1)]
        cases = {f"{start}:{length}": whole[start : start + length] for start, length in spans}
        cases |= {"64K:4kib": whole[BLOCK : BLOCK + 4096], "512000B:": whole[512000:]}
        cases |= {"500KB:": whole[512000:], "1:16000000T": whole[1:]}
        for text, part in cases.items():
            self.assert_same(self.unpack("--range", text, name, "--threads", "1"), part)
            self.assert_same(self.unpack("--range", text, stdin=packed), part)
        for source in [name, "-"]:
            self.assert_refused(self.cleat("unpack", "--range", f"{size + 1}:0", source, stdin=packed), "past the end")
        self.assertEqual(self.files(), [name])

    def test_standard_input_is_read_from_where_it_stands(self) -> None:
        self.write("a", b"title\n" + self.pack(stdin=TEXT))
        self.assertEqual(self.output_of(self.shell('{ read -r; "$0" unpack --range 70000:9; } <a')), TEXT[70000:70009])

    def test_only_the_blocks_that_hold_it_are_read(self) -> None:
        packed = self.pack(stdin=TEXT)
        name = self.write("a.cleat", flipped(packed, len(packed) // 2))
        result = self.cleat("unpack", "--range", "520K:4K", name, "--verbose")
        self.assertEqual(result.stdout, TEXT[520 << 10 : 524 << 10])
        self.assertLess(int(re.findall(rb"(\d+) bytes to 4096", result.stderr)[0]), len(packed) // 4)
        self.assert_refused(self.cleat("unpack", "--range", "0:", name, "-o", "out"), "block 4", "damaged")
        self.assertEqual(self.files(), [name])

    def test_what_is_no_range_is_refused(self) -> None:
        for text in ["", "5", ":5", "-1:5", "1:-5", "1-5", "1:2:3", "1.5K:1", "1X:1", f"{2**64}:1", "99999999T:1"]:
            self.assert_refused(self.cleat("unpack", f"--range={text}"), "START:LENGTH")


class Dictionaries(PackTest):
    def test_words_give_the_same_output_however_they_were_saved(self) -> None:
        words = b"\n".join(sorted(set(TEXT.split()))).decode() + "\n"
        packed = self.pack("--dict", self.write("words", words.encode()), stdin=TEXT)
        self.assertLess(len(packed), len(TEXT) // 2)
        self.assert_same(self.unpack(stdin=packed), TEXT)
        self.assert_same(self.unpack("--dict", "words", stdin=packed), TEXT)
        self.match("-f", "words", "--save", "matcher")
        for name in [self.write("wide", words.replace("\n", "\r\n\r\n").encode("utf-16")), "matcher"]:
            self.assert_same(self.pack("--dict", name, stdin=TEXT), packed)
        self.assertEqual(self.unpack(stdin=self.pack("--dict", self.write("none", b""), stdin=b"text")), b"text")
        self.assert_refused(self.cleat("pack", "--dict", self.write("packed", packed)), "extract the words")

    def test_small_inputs_share_a_saved_dictionary(self) -> None:
        self.pack("--train", *(self.write(f"{seed}", prose(20000, seed)) for seed in range(8)), "-o", "dict")
        self.pack("--train", "-o", "other", stdin=TEXT.upper())
        small = prose(1000, 99)
        packed = self.pack("-D", "dict", stdin=small)
        self.assertLess(len(packed), len(self.pack(stdin=small)) // 2)
        self.assertEqual(self.unpack("-D", "dict", stdin=packed), small)
        self.assertEqual(self.match("--dict", "dict", "-ve", "#", stdin=packed).rstrip(), small.rstrip())
        self.assertRegex(self.pack("-l", self.write("a.cleat", packed)), rb"needs:[0-9a-f]{8} ")
        self.assert_refused(self.cleat("unpack", stdin=packed), "needs the shared dictionary", "--dict")
        self.assert_refused(self.cleat("match", "-e", "a", stdin=packed), "needs the shared dictionary", "--dict")
        self.assert_refused(self.cleat("unpack", "-D", "other", stdin=packed), "wrong dictionary")

    def test_a_damaged_dictionary_is_not_taken_for_words(self) -> None:
        saved = self.pack("--train", "-c", stdin=TEXT)
        for damaged in [flipped(saved, 2), flipped(saved, 500), saved[:-1], saved[:5]]:
            self.assert_refused(self.cleat("pack", "--dict", self.write("dict", damaged)), "dict: ")
        for arguments in [["match", "-f"], ["unpack", "-c"], ["sort"]]:
            self.assert_refused(self.cleat(*arguments, self.write("dict", saved)), "a dictionary that cleat pack saved")
        self.assert_refused(self.cleat("pack", "--train", "-o", "empty"), "nothing to train on")
        self.assertEqual(self.files(), ["dict"])


class Matching(PackTest):
    def test_every_report_is_that_of_the_text(self) -> None:
        # Enough packed bytes for threads to share, if they were text.
        text = TEXT + random.Random(2).randbytes(1 << 20) + TEXT
        packed = self.pack(stdin=text) + self.pack()
        self.write("text", text)
        self.write("packed", packed)
        words = ["-f", self.write("words", b"\n".join(TEXT.split()[:3])), "--threads", "2"]
        for flags in ["-nb", "-c", "-cv", "-ob", "-m2 -A1", "--tally", "--count-matches"]:
            expected = self.match(*words, *flags.split(), "text")
            self.assert_same(self.match(*words, *flags.split(), "packed"), expected)
            self.assert_same(self.match(*words, *flags.split(), stdin=packed), expected)
        self.assertEqual(self.match(*words, "-l", "packed", "text", "packed"), b"packed\ntext\npacked\n")

    def test_damage_is_reported_and_the_other_files_are_searched(self) -> None:
        packed = self.pack(stdin=TEXT)
        self.write("good", self.pack(stdin=b"a#b\n"))
        for damaged, cause in [
            (flipped(packed, len(packed) // 2), "block 4"),
            (flipped(packed, 3), "first bytes are damaged"),
            (packed[:-20], "cut short"),
            (packed[:3], "cut short"),
        ]:
            result = self.cleat("match", "-e", "#", self.write("bad.cleat", damaged), "good")
            self.assert_complains(result, "bad.cleat: .*" + cause)
            self.assertEqual(result.stdout, b"good:a#b\n")

    def test_text_that_only_resembles_packed_data_is_text(self) -> None:
        self.assertEqual(self.match("-e", "CLE", stdin=b"\x89CLE"), b"\x89CLE\n")
        self.assertEqual(self.match("-e", "plain", self.write("a.cleat", b"plain text\n")), b"plain text\n")

    def test_a_live_pipe_is_answered_frame_by_frame(self) -> None:
        frame = self.pack(stdin=b"one line\n")
        for arguments in [["match", "-e", "line"], ["unpack"]]:
            with subprocess.Popen([COMMAND, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
                assert child.stdin and child.stdout
                for _ in range(2):
                    os.write(child.stdin.fileno(), frame[:3])
                    time.sleep(0.05)
                    os.write(child.stdin.fileno(), frame[3:])
                    self.assertEqual(child.stdout.readline(), b"one line\n")
            self.assertEqual(child.returncode, 0)


if __name__ == "__main__":
    unittest.main()
