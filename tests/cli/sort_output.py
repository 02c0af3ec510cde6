"""Where cleat sort writes, and what is left when it cannot."""

from __future__ import annotations

import os
import pty
import select
import signal
import subprocess
import unittest

from command import COMMAND, CommandTest, lines

LONG = lines(range(200_000))


class Files(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in", b"2\n1\n")
        self.write("out", b"old\n")

    def assert_untouched(self) -> None:
        self.assertEqual((self.files(), self.read("out")), (["in", "out"], b"old\n"))

    def test_the_input_may_be_the_output_and_keeps_its_mode(self) -> None:
        (self.folder / "in").chmod(0o640)
        self.assertEqual(self.sort("in", "-o", "in"), b"")
        self.assertEqual((self.read("in"), (self.folder / "in").stat().st_mode & 0o777), (b"1\n2\n", 0o640))
        self.assert_untouched()

    def test_a_new_file_follows_the_umask_and_may_have_the_longest_name(self) -> None:
        self.output_of(self.shell(f'umask 027; "$0" sort in -o {"n" * 255}'))
        self.assertEqual((self.folder / ("n" * 255)).stat().st_mode & 0o777, 0o640)

    def test_links_are_followed_even_to_nothing(self) -> None:
        (self.folder / "links").mkdir()
        for target in ["out", "new"]:
            (self.folder / "links" / target).symlink_to(f"../{target}")
            self.sort("in", "-o", f"links/{target}")
            self.assertTrue((self.folder / "links" / target).is_symlink())
            self.assertEqual(self.read(target), b"1\n2\n")

    def test_devices_descriptors_and_fifos_are_written_directly(self) -> None:
        self.assertEqual(self.sort("in", "-o", "/dev/null"), b"")
        for script in [
            '"$0" sort in -o -',
            '"$0" sort in -o /dev/stdout',
            '"$0" sort <(cat in) -o >(cat)',
            'mkfifo fifo; cat fifo & "$0" sort in -o fifo; wait; test -p fifo',
        ]:
            self.assertEqual(self.output_of(self.shell(script)), b"1\n2\n")
        self.output_of(self.shell('"$0" sort in -o /dev/stdout >> out'))
        self.assertEqual(self.read("out"), b"old\n1\n2\n")

    def test_bad_input_leaves_the_output_as_it_was(self) -> None:
        for name in ["out", "new"]:
            self.assert_refused(self.cleat("sort", "-o", name, stdin=b"30\n-4\n12o0\n7\n"), ":3:")
        self.assert_untouched()

    def test_a_failed_write_leaves_the_output_as_it_was(self) -> None:
        self.write("in", LONG)
        self.assert_refused(self.shell('ulimit -f 500; "$0" sort --device host in -o out'), "out", "unchanged")
        self.assert_untouched()

    def test_a_full_disk_is_named(self) -> None:
        for script in ['"$0" sort in > /dev/full', '"$0" sort in -o /dev/full', '"$0" --help > /dev/full']:
            self.assert_refused(self.shell(script), "No space left")

    def test_a_signal_leaves_the_output_as_it_was(self) -> None:
        for number in [signal.SIGTERM, signal.SIGUSR1]:
            with subprocess.Popen([COMMAND, "sort", "-o", "out"], stdin=subprocess.PIPE, cwd=self.folder) as child:
                assert child.stdin
                child.stdin.write(LONG)  # more than a pipe holds, so the command is under way
                child.stdin.flush()
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
            self.assert_untouched()

    def test_impossible_paths_are_named(self) -> None:
        self.assert_refused(self.cleat("sort", "missing", "-o", "out"), "missing", "No such file")
        self.assert_refused(self.cleat("sort", ".", "-o", "out"), "directory")
        self.assert_refused(self.cleat("sort", "in", "-o", "missing/out"), "missing/out", "No such file")
        self.assert_refused(self.cleat("sort", "in", "-o", "."), "directory")
        self.assert_refused(self.cleat("sort", "in", "-o", ""), "empty")
        self.assert_refused(self.shell('"$0" sort -o out <&-'), "standard input")
        self.assert_untouched()

    def test_a_closed_error_stream_does_not_end_up_in_the_output(self) -> None:
        self.output_of(self.shell('"$0" sort --verbose -o out < in 2>&-'))
        self.assertEqual(self.read("out"), b"1\n2\n")

    def test_a_closed_pipe_ends_the_command_quietly(self) -> None:
        self.write("in", LONG)
        self.assertEqual(self.output_of(self.shell('"$0" sort in | head -1')), b"0\n")


class Terminal(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)

    def read_until(self, ending: bytes) -> bytes:
        shown = b""
        while ending not in shown:
            self.assertTrue(select.select([self.screen], [], [], 60)[0], shown)
            shown += os.read(self.screen, 4096)
        return shown

    def test_long_work_shows_progress_and_wipes_it(self) -> None:
        pipe = subprocess.PIPE
        with subprocess.Popen([COMMAND, "sort"], stdin=pipe, stdout=pipe, stderr=self.terminal) as child:
            self.read_until(b"cleat: reading")
            self.assertEqual(child.communicate(b"2\n1\n")[0], b"1\n2\n")
        self.read_until(b"  \r")

    def test_raw_keys_are_shown_as_text(self) -> None:
        subprocess.run([COMMAND, "sort", "--type", "u8"], input=b"\2\1", stdout=self.terminal, check=True)
        self.assertEqual(self.read_until(b"2\r\n"), b"1\r\n2\r\n")


if __name__ == "__main__":
    unittest.main()
