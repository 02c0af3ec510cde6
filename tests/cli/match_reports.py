"""What the command reports beyond grep, and what it refuses."""

from __future__ import annotations

import json
import random
import unittest

from command import CommandTest

WORDS = ["-e", "aa", "-e", "a", "-e", "z", "-e", "aa", "-e", "ab"]
TEXT = b"aaab\n-\nab a"


class Reports(CommandTest):
    def objects(self, *arguments: str, stdin: bytes = TEXT) -> list[object]:
        return [json.loads(line) for line in self.match("--json", *arguments, stdin=stdin).splitlines()]

    def test_matches_are_counted_leftmost_longest_or_all(self) -> None:
        self.assertEqual(self.match("--count-matches", *WORDS, stdin=TEXT), b"4\n")
        self.assertEqual(self.match("--count-matches", "--overlapping", *WORDS, stdin=TEXT), b"9\n")
        self.assertEqual(self.match("--count-matches", "-m1", *WORDS, stdin=TEXT), b"2\n")
        self.assertEqual(self.match("--count-matches", "-w", *WORDS, self.write("t", TEXT), "t"), b"t:2\nt:2\n")

    def test_no_match_counts_zero_and_exits_with_one(self) -> None:
        for words in (["-e", "z"], ["-f", "/dev/null"]):
            result = self.cleat("match", "--count-matches", *words, stdin=TEXT)
            self.assertEqual((result.returncode, result.stdout), (1, b"0\n"))

    def test_overlapping_matches_come_by_start_and_then_end(self) -> None:
        self.assertEqual(self.match("-ob", "--overlapping", *WORDS, stdin=b"aab"), b"0:a\n0:aa\n1:a\n1:ab\n")

    def test_a_tally_has_each_distinct_word_in_the_order_of_the_list(self) -> None:
        self.write("t", TEXT)
        self.assertEqual(self.match("--tally", *WORDS, "t", "t"), b"2\taa\n2\ta\n0\tz\n4\tab\n")
        self.assertEqual(self.match("--tally", "--overlapping", *WORDS, "t"), b"2\taa\n5\ta\n0\tz\n2\tab\n")
        self.assertEqual(self.match("--tally", "-i", "-e", "AB", "-e", "ab", "t"), b"2\tAB\n")

    def test_json_holds_any_bytes(self) -> None:
        name = self.write('a"b', b"\nx \\Q\t\xff\0\xc3\xa9")
        found = self.objects("-f", self.write("words", b"-\n\\Q\t\xff\0\xc3\xa9"), "--color=always", name)
        text = "\\Q\t\ufffd\0é"
        self.assertEqual(
            found, [{"file": name, "line": 2, "start": 3, "end": 10, "index": 1, "word": text, "text": text}]
        )

    def test_json_holds_any_file_name(self) -> None:
        name = self.write('\udcff\n\\"}\x1b%s', b"a")
        self.assertEqual(self.objects("-l", "-e", "a", name), [{"file": "\ufffd" + name[1:]}])

    def test_json_of_summaries(self) -> None:
        name = "(standard input)"
        self.assertEqual(self.objects("-vc", *WORDS), [{"file": name, "count": 1}])
        self.assertEqual(self.objects("-l", *WORDS), [{"file": name}])
        self.assertEqual(self.objects("--tally", "-e", "b"), [{"index": 0, "word": "b", "count": 2}])

    def test_a_file_shared_among_threads_counts_as_a_whole(self) -> None:
        rng = random.Random(1)
        parts = [bytes(rng.choices(b"ab\n", weights=[9, 9, 1], k=997)) for _ in range(50)]
        mebibyte = b"".join(rng.choices(parts, k=1100))[: 2**20 - 1]
        # Lines that end just before, at, and just after a cut, and one that swallows a whole span.
        text = mebibyte + b"\n" + mebibyte + b"b\n" + b"aab" * 800_000 + b"\n" + mebibyte + b"aab"
        self.write("text", text)
        for threads in ("1", "4"):
            count = ["--threads", threads, "-e", "aab", "text"]
            self.assertEqual(int(self.match("--count-matches", *count)), text.count(b"aab"))
            self.assertEqual(int(self.match("-vc", *count)), sum(b"aab" not in line for line in text.split(b"\n")))

    def test_a_device_gives_the_same_output(self) -> None:
        if self.cleat("devices", "--device", "opencl-cpu").returncode:
            self.skipTest("no OpenCL driver for the CPU")
        for flags in (["-c"], ["-nv"], ["-ob"], ["--tally", "--overlapping"]):
            on_host = self.match(*flags, *WORDS, stdin=TEXT)
            self.assertEqual(self.match("--device", "opencl-cpu", *flags, *WORDS, stdin=TEXT), on_host)

    def test_misuse_names_its_cause(self) -> None:
        self.assert_refused(self.cleat("match", "word", "file"), "-e WORD")
        cases = ["-m x", "-A -1", "--color=blue", "--overlapping", "-v --tally", "--json -C1", "-E"]
        for case in cases:
            self.assert_refused(self.cleat("match", "-e", "a", *case.split()), case.split()[0].split("=")[0])

    def test_an_unreadable_file_is_named_and_the_rest_are_searched(self) -> None:
        result = self.cleat("match", "-e", "-", "absent", ".", self.write("t", TEXT))
        self.assertEqual((result.returncode, result.stdout), (2, b"t:-\n"))
        self.assertRegex(result.stderr, rb"\Acleat: absent: No such.*\ncleat: \.: Is a directory.*\n\Z")
        self.assertEqual(self.cleat("match", "-s", "-e", "-", "absent", ".").stderr, b"")

    def test_the_output_is_not_searched(self) -> None:
        self.assert_refused(self.shell(f'"$0" match -e a {self.write("t", TEXT)} >> t'), "also the output")
        self.assertEqual(self.read("t"), TEXT)

    def test_a_full_disk_is_an_error(self) -> None:
        self.assert_refused(self.shell('echo a | "$0" match -e a > /dev/full'), "standard output")


if __name__ == "__main__":
    unittest.main()
