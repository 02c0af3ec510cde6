"""cleat sort on text, as people save it."""

from __future__ import annotations

import math
import random
import struct
import unittest

from command import CommandTest, lines

CLEAN = "30\n-4\n1200\n7\n"
SORTED = b"-4\n7\n30\n1200\n"
MANY = 150_000  # lines that span several chunks


class Layouts(CommandTest):
    def test_every_spelling_of_a_file_gives_the_same_result(self) -> None:
        for text in [
            CLEAN,
            "\ufeff30\r\n-4\r\n1200\r\n7",
            "30\r-4\r1200\r7\r",
            '  +30\n\n\t-4 \n"1200"\n007\n\n',
            "30\u00a0\n\u22124\n\ufeff1200\n'7'\n\x1a",
            ',,\n30,,\n-4;\n1200,\n;7\n""\n',
            "30, -4, 1200, 7\n",
            "\n30,-4,1200,7\n\n",
            "30 -4\t1200;7",
            "[30, -4, 1200, 7]\n",
            '"30","-4","1200","7"\n',
        ]:
            with self.subTest(text):
                self.assertEqual(self.sort(self.write("in.txt", text.encode())), SORTED)

    def test_wide_encodings_are_decoded(self) -> None:
        for mark, encoding in [("\ufeff", "utf-16"), ("", "utf-16"), ("\ufeff", "utf-32")]:
            for order in ["-le", "-be"]:
                data = (mark + CLEAN.replace("\n", "\r\n")).encode(encoding + order)
                self.assertEqual(self.sort(stdin=data), SORTED)
                self.assertEqual(self.sort("--type", "i16", stdin=data), SORTED)

    def test_empty_input_gives_empty_output(self) -> None:
        for data in [b"", b"\n \n", b"\xef\xbb\xbf", b"\xff\xfe"]:
            self.assertEqual(self.sort("-u", stdin=data), b"")

    def test_a_title_is_skipped_with_a_notice(self) -> None:
        for title, named in [("Stock count 2025\n\nunits\n", b"lines 1 to 3"), ("\nInformation\n", b"line 2")]:
            result = self.cleat("sort", stdin=(title + CLEAN).encode())
            self.assertEqual((result.returncode, result.stdout), (0, SORTED))
            self.assertIn(named, result.stderr)

    def test_a_title_is_not_lost_by_sorting_in_place(self) -> None:
        data = b"units\n2\n1\n"
        self.write("in.txt", data)
        self.assert_refused(self.cleat("sort", "in.txt", "-o", "./in.txt"), "title", "units")
        self.assert_refused(self.shell('"$0" sort -o in.txt < in.txt'), "title")
        self.assertEqual(self.read("in.txt"), data)

    def test_unclear_text_is_refused_by_line_and_cause(self) -> None:
        for text, *words in [
            ("2,5\n1,25\n10,0\n", ":1:", "comma", "--decimal-comma"),
            ("30\n1,200\n7\n", ":2:", '"1,200"', "comma"),
            ('30\n"1,200"\n', ":2:", "comma"),
            ("1,200\n", "comma"),
            ("-1,234,567.5\n", "comma"),
            ("1.234,5\n", "comma"),
            ("1,5; 2,5\n", "--decimal-comma"),
            ("1,200, 3,400\n", "comma"),
            (",5\n3\n", ":1:", "--decimal-comma"),
            ("1\u00a0200\n", "not a number"),
            ("3 40\n1 20\n2 30\n", ":1:", "2 columns"),
            ("3,40,5\n1,20,6\n", ":1:", "3 columns"),
            ("5\n1\t20\n", ":2:", "2 columns"),
            ("30\n-4\n12o0\n7\n", ":3:", '"12o0"'),
            ("30\r\n\r\n-\r\n", ":3:"),
            ("3\ntotal\n", ":2:", "total"),
            ("1, 2, x3, 4\n", ":1:", '"x3, 4"'),
            ("apple,3\npear,4\n", ":1:", "apple", "columns"),
            ("$5\n3\n", ":1:"),
            ("(5)\n3\n", ":1:"),
            ("\u20135\n3\n", ":1:"),
            ("\uff11\uff12\n3\n", ":1:", "ASCII"),
            ("0x10\n", "0x10"),
            ("2025-01-02\n", "not a number"),
            ("100\n200\n3\x000\n", ":3:", "\\x00"),
            ("1\n1e999\n", ":2:", "out of range"),
            ("1\n1e-999\n", ":2:", "out of range"),
            ("9007199254740993\n0.5\n", ":1:", "rounded as f64", "--type f64"),
            ("-1\n18446744073709551615\n", ":2:", "rounded as f64"),
            ("18446744073709551617\n", ":1:", "rounded as f64"),
        ]:
            with self.subTest(text):
                self.assert_refused(self.cleat("sort", self.write("in.txt", text.encode())), "in.txt", *words)

    def test_a_message_quotes_only_well_formed_utf8(self) -> None:
        for damaged in [b"\xed\xa0\x80", b"\xe0\x80\x80", b"\xf4\x90\x80\x80", b"\xc2\x9b"]:
            self.assert_refused(self.cleat("sort", stdin=b"1\n2\xc3\xa9" + damaged), f'"2é\\x{damaged[0]:02X}')

    def test_decimal_commas_are_read_and_written(self) -> None:
        for data in [b"2,5\n1,25\n10,0\n", b"2,5; 1,25; 10\n", b"2,5, 1,25, 10,0"]:
            self.assertEqual(self.sort("--decimal-comma", stdin=data), b"1,25\n2,5\n10,0\n")
        self.assert_refused(self.cleat("sort", "--decimal-comma", stdin=b"1\n1.200\n"), ":2:", "point")
        self.assert_refused(self.cleat("sort", "--decimal-comma", stdin=b"1,200,300\n"), "comma")


class Values(CommandTest):
    def test_floats_order_as_in_java(self) -> None:
        data = b"NaN\n0.0\n1e3\n-Infinity\n-0.0\n.5\ninf\n"
        self.assertEqual(self.sort(stdin=data), b"-inf\n-0.0\n0.0\n0.5\n1000.0\ninf\nnan\n")
        self.assertEqual(self.sort("-r", stdin=data), b"inf\n1000.0\n0.5\n0.0\n-0.0\n-inf\nnan\n")

    def test_unique_keeps_both_zeros_and_one_nan(self) -> None:
        data = b"0\nnan\n-0\n1.0\n-nan\n1\n0.0\n"
        for kind in ["f32", "f64"]:
            self.assertEqual(self.sort("-u", "--type", kind, stdin=data), b"-0.0\n0.0\n1.0\nnan\n")

    def test_a_given_float_type_rounds(self) -> None:
        self.assertEqual(self.sort("--type", "f64", stdin=b"9007199254740993\n0.5\n"), b"0.5\n9007199254740992.0\n")
        self.assertEqual(self.sort("--type", "f32", stdin=b"0.1\n16777217\n"), b"0.1\n16777216.0\n")
        self.assert_refused(self.cleat("sort", "--type", "f32", stdin=b"1e39\n"), "out of range for f32")

    def test_each_integer_type_takes_exactly_its_range(self) -> None:
        for bits in [8, 16, 32, 64]:
            for kind, low, high in [
                (f"i{bits}", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1),
                (f"u{bits}", 0, 2**bits - 1),
            ]:
                self.assertEqual(self.sort("--type", kind, stdin=lines([high, low])), lines([low, high]))
                for edge in [[high, low], [high, low - 1], [high + 1, low]][: 1 if bits == 64 else 3]:
                    self.assertEqual(self.sort(stdin=lines(edge)), lines(sorted(edge)))
                for beyond in [low - 1, high + 1]:
                    result = self.cleat("sort", "--type", kind, stdin=lines([1, beyond]))
                    self.assert_refused(result, ":2:", str(beyond), f"out of range for {kind}")

    def test_a_given_integer_type_takes_only_whole_numbers(self) -> None:
        self.assertEqual(self.sort("--type", "u32", stdin=b"1e3\n7.0\n-0\n"), b"0\n7\n1000\n")
        for value in ["1.5", "nan", "1e-30", "1.00000000000000000000000001"]:
            self.assert_refused(self.cleat("sort", "--type", "i64", stdin=lines([value])), value, "whole")


class LongFiles(CommandTest):
    def test_integers_of_every_length_match_sorted(self) -> None:
        generator = random.Random(1)
        for bits, offset in [(7, 0), (32, 0), (32, 1), (64, 0), (64, 1)]:
            values = [generator.getrandbits(bits) - (offset << bits - 1) >> i % bits for i in range(MANY)]
            self.assert_same(self.sort("--threads", "5", stdin=lines(values)), lines(sorted(values)))
            self.assert_same(self.sort("-ru", stdin=lines(values)), lines(sorted(set(values), reverse=True)))

    def test_floats_print_as_repr_does(self) -> None:
        generator = random.Random(2)
        values = [value for (value,) in struct.iter_unpack("d", generator.randbytes(MANY)) if math.isfinite(value)]
        values += [float(f"{generator.random():.{i % 18}f}e{i % 29 - 8}") for i in range(MANY // 3)]
        for spelling in ["%r", "%.17g", "%.18e"]:
            self.assert_same(self.sort(stdin=lines(spelling % value for value in values)), lines(sorted(values)))

    def test_the_type_widens_late_without_changing_a_value(self) -> None:
        values = [i % 1000 for i in range(MANY)] + [2**16 - 1] * MANY + [2**32 - 1] * MANY
        for last in [-1, 2**64 - 1]:
            self.assert_same(self.sort(stdin=lines([*values, last])), lines(sorted([*values, last])))
        floats = lines(sorted([-0.0, 0.5, *map(float, values)]))
        self.assert_same(self.sort(stdin=lines(["-0", *values, 0.5])), floats)
        self.assert_same(self.sort(stdin=lines([0.5, *values, "-0"])), floats)

    def test_a_conflict_between_distant_lines_is_found(self) -> None:
        for first, last in [(2**53 + 1, 0.5), (2**64 - 1, -1)]:
            self.assert_refused(self.cleat("sort", stdin=lines([first, *range(MANY), last])), ":1:", "f64")
            self.assert_refused(self.cleat("sort", stdin=lines([last, *range(MANY), first])), f":{MANY + 2}:", "f64")

    def test_the_first_bad_line_is_named_wherever_chunks_end(self) -> None:
        for shift in range(4):
            for ending, encoding in [("\r\n", "utf-8"), ("\r", "utf-8"), ("\r\n", "utf-16")]:
                data = (" " * shift + f"12{ending}" * 2 * MANY + f"x{ending}" * MANY).encode(encoding)
                self.assert_refused(self.cleat("sort", "--threads", "4", stdin=data), f":{2 * MANY + 1}:")

    def test_one_line_may_be_longer_than_a_chunk(self) -> None:
        line = ", ".join(map(str, reversed(range(MANY)))).encode()
        self.assert_same(self.sort(stdin=line), lines(range(MANY)))
        self.assert_refused(self.cleat("sort", "--type", "u32", stdin=b"\n" + line + b", -1"), ":2:", '"-1"')
        self.assert_refused(self.cleat("sort", stdin=line + b"\n" * 4 * MANY + b"1"), ":1:", "columns")


if __name__ == "__main__":
    unittest.main()
