"""Which files cleat pack and cleat unpack make, keep and leave alone."""

from __future__ import annotations

import os
import pty
import signal
import subprocess
import unittest

from command import COMMAND
from packing import BLOCK, PackTest, flipped, prose

TEXT = prose(2 * BLOCK + 77)


class Names(PackTest):
    def test_the_input_is_kept_and_its_mode_and_time_travel(self) -> None:
        self.write("a.txt", TEXT)
        os.chmod(self.folder / "a.txt", 0o440)
        os.utime(self.folder / "a.txt", ns=(10**18, 10**18 + 123456000))
        self.assertEqual(self.pack("a.txt"), b"")
        self.assertEqual(self.files(), ["a.txt", "a.txt.cleat"])
        self.assertLess(len(self.read("a.txt.cleat")), len(TEXT) // 2)
        os.remove(self.folder / "a.txt")
        self.assertEqual(self.unpack("a.txt.cleat"), b"")
        self.assertEqual(self.read("a.txt"), TEXT)
        for name in self.files():
            file = os.stat(self.folder / name)
            self.assertEqual((file.st_mode & 0o777, file.st_mtime_ns), (0o440, 10**18 + 123456000))

    def test_only_force_replaces_a_file_and_even_a_read_only_one(self) -> None:
        self.write("a", b"new")
        os.chmod(self.folder / self.write("a.cleat", b"old"), 0o444)
        self.assert_refused(self.cleat("pack", "a"), "a.cleat already exists", "-f")
        self.assert_refused(self.cleat("pack", "-o", "a.cleat"), "a.cleat already exists")
        self.assertEqual(self.read("a.cleat"), b"old")
        self.pack("-f", "a")
        self.write("a", b"other")
        self.assert_refused(self.cleat("unpack", "a.cleat"), "a already exists")
        self.unpack("-fkq", "a.cleat")
        self.assertEqual(self.read("a"), b"new")

    def test_a_link_where_the_output_belongs_is_replaced_and_not_followed(self) -> None:
        self.write("other", b"other")
        for name, target in [("a", "other"), ("b", "missing")]:
            os.symlink(target, self.folder / f"{name}.cleat")
            self.assert_refused(self.cleat("pack", self.write(name, b"text")), "already exists")
            self.pack("-f", name)
            self.assertEqual(self.unpack("-c", f"{name}.cleat"), b"text")
        self.assertEqual((self.files(), self.read("other")), (["a", "a.cleat", "b", "b.cleat", "other"], b"other"))
        os.mkdir(self.folder / "other.cleat")
        self.assert_refused(self.cleat("pack", "-f", "other"), "Is a directory")

    def test_an_input_is_never_the_output(self) -> None:
        self.write("a", b"text")
        self.write("words", b"word\n")
        for script in ["pack -f a -o a", "pack -c a >>a", "pack -fo a <a", "pack -f words a -o a"]:
            self.assert_refused(self.shell(f'"$0" {script}'), "is also an input")
        self.assert_refused(self.cleat("pack", "-f", "--train", "a", "-o", "a"), "is also an input")
        self.assert_refused(self.cleat("pack", "-f", "a", "--dict", "words", "-o", "words"), "is also an input")
        self.assertEqual((self.read("a"), self.read("words")), (b"text", b"word\n"))

    def test_an_output_that_cannot_be_named_is_asked_for(self) -> None:
        for name in ["a.bin", ".cleat"]:
            self.write(name, self.pack(stdin=b"x"))
            self.assert_refused(self.cleat("unpack", name), "does not end in .cleat", "-o")
            self.assertEqual(self.unpack("-c", name), b"x")
        self.assert_refused(self.cleat("pack", "/dev/null"), "not a regular file", "-o")

    def test_a_file_named_like_standard_input_is_a_file(self) -> None:
        self.write("-.cleat", self.pack(stdin=b"x"))
        self.assertEqual(self.unpack("--", "-.cleat"), b"")
        self.assertEqual(self.read("-"), b"x")

    def test_the_other_files_are_done_after_one_fails(self) -> None:
        for name in ["a", "b", "b.cleat", "c", "n" * 253]:
            self.write(name, name.encode())
        os.mkdir(self.folder / "folder")
        result = self.cleat("pack", "a", "missing", "b", "folder", "n" * 253, "c")
        self.assert_complains(result, "missing: No such", "b.cleat already", "folder is a folder", "too long")
        for name in "abc":
            os.remove(self.folder / name)
        self.assert_complains(self.cleat("unpack", "a.cleat", "b.cleat", "c.cleat"), "b.cleat: this is not packed")
        self.assertEqual((self.read("a"), self.read("c")), (b"a", b"c"))
        self.assertNotIn("b", self.files())

    def test_inputs_with_one_output_are_joined_or_it_is_not_made(self) -> None:
        names = [self.write("a", TEXT), self.write("b", b""), self.write("c", b"end")]
        self.pack(*names, "-o", "all.cleat")
        self.assertEqual(self.read("all.cleat"), self.pack("-c", *names))
        self.assertEqual(self.unpack("-c", "all.cleat", "all.cleat"), 2 * (TEXT + b"end"))
        self.assert_refused(self.cleat("pack", "a", "missing", "-o", "part.cleat"), "missing")
        self.assertEqual(self.files(), ["a", "all.cleat", "b", "c"])

    def test_rm_removes_only_what_has_become_a_whole_file(self) -> None:
        self.write("a", TEXT)
        self.assert_refused(self.cleat("pack", "--rm", "-c", "a"), "--rm")
        self.assert_refused(self.cleat("pack", "--rm", "a", "-o", "/dev/null"), "a is kept")
        self.pack("--rm", "a")
        self.assert_refused(self.cleat("unpack", "--rm", "--range", "0:1", "a.cleat", "-o", "b"), "--rm")
        self.write("b.cleat", self.read("a.cleat")[:-1])
        self.assert_refused(self.cleat("unpack", "--rm", "a.cleat", "b.cleat"), "cut short")
        self.assertEqual((self.files(), self.read("a")), (["a", "b.cleat"], TEXT))

    def test_misuse_is_named(self) -> None:
        for arguments, cause in [
            ("-c -o x", "one output"),
            ("-t -l", "exclude"),
            ("-t -o x", "leave out -o"),
            ("--train", "needs -o"),
            ("--range 0:1", "for unpacking"),
            ("--dict a --dict b", "one file"),
            ("--dict -", "both"),
            ("--dict missing", "cannot open missing"),
            ("--device nonesuch", "nonesuch"),
        ]:
            self.assert_refused(self.cleat("pack", *arguments.split()), cause)


class Failures(PackTest):
    def test_damage_leaves_no_file_and_an_old_one_as_it_was(self) -> None:
        packed = self.pack(stdin=TEXT)
        self.write("old", b"old")
        for damaged, cause in [
            (flipped(packed, len(packed) - 3000), "block 1"),
            (packed[:-20], "cut short"),
            (b"", "empty"),
            (packed[:7] + b"\2" + packed[8:], "version 2"),
            (packed + b"trailing bytes", "not packed data"),
            (b"\x28\xb5\x2f\xfd" + bytes(9), "compressed with zstd"),
        ]:
            self.write("a.cleat", damaged)
            for arguments in [[], ["-t"], ["-fo", "old"]]:
                self.assert_refused(self.cleat("unpack", "a.cleat", *arguments), "a.cleat", cause)
            self.assertEqual((self.files(), self.read("old")), (["a.cleat", "old"], b"old"))

    def test_a_full_disk_leaves_no_file(self) -> None:
        self.write("a", TEXT)
        self.assert_refused(self.shell('ulimit -f 8; "$0" pack a'), "cannot write to a.cleat")
        self.assert_refused(self.cleat("pack", "a", "-o", "/dev/full"), "No space")
        self.assertEqual(self.files(), ["a"])

    def start_reading(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Returns once the command has taken more than a pipe holds, and so has opened its output."""
        child = subprocess.Popen([COMMAND, *arguments], stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder)
        assert child.stdin
        child.stdin.write(self.pack(stdin=TEXT) * 8)
        child.stdin.flush()
        return child

    def test_a_signal_leaves_no_file_and_an_old_one_as_it_was(self) -> None:
        self.write("old", b"old")
        for command, name, number in [("pack", "new", signal.SIGTERM), ("unpack", "old", signal.SIGKILL)]:
            with self.start_reading(command, "-fo", name) as child:
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
            self.assertEqual((self.files(), self.read("old")), (["old"], b"old"))

    def test_a_file_that_appears_meanwhile_is_not_replaced(self) -> None:
        with self.start_reading("unpack", "-o", "out") as child:
            self.write("out", b"theirs")
            self.assertIn(b"File exists", child.communicate()[1])
        self.assertEqual((child.returncode, self.files(), self.read("out")), (2, ["out"], b"theirs"))


class Terminals(PackTest):
    def on_terminal(self, script: str) -> tuple[subprocess.CompletedProcess[bytes], bytes]:
        """Runs a script in which $T is a terminal, and also returns what that shows."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        result = self.shell(f"T={os.ttyname(terminal)}; {script}")
        os.write(terminal, b"<end>")
        shown = b""
        while not shown.endswith(b"<end>"):
            shown += os.read(screen, 4096)
        return result, shown.removesuffix(b"<end>")

    def test_binary_data_reaches_a_terminal_only_by_force(self) -> None:
        self.write("a", b"text")
        self.write("zero.cleat", self.pack(stdin=b"\0"))
        for arguments in ["pack -c a >$T", "pack <a >$T", "pack a -o $T", "unpack -c zero.cleat >$T", "unpack <$T"]:
            result, shown = self.on_terminal(f'"$0" {arguments}')
            self.assert_refused(result, "terminal", "-f")
            self.assertEqual(shown, b"")
        self.assertIn(b"CLEATZ", self.on_terminal('"$0" pack -cf a >$T')[1])
        self.assertEqual(self.on_terminal('"$0" pack <a | "$0" unpack >$T')[1], b"text")

    def test_a_terminal_sees_progress_and_a_summary_unless_quiet(self) -> None:
        shown = self.on_terminal('{ echo text; sleep 1.5; } | "$0" pack -o a.cleat 2>$T')[1]
        self.assertRegex(shown, rb"(?s)cleat: packing.*\rcleat: standard input: 5 bytes to \d+, ratio")
        self.assertIn(b"a.cleat: sound, 5 bytes", self.on_terminal('"$0" unpack -t a.cleat 2>$T')[1])
        self.assertEqual(self.on_terminal('"$0" unpack -q a.cleat 2>$T')[1], b"")


if __name__ == "__main__":
    unittest.main()
