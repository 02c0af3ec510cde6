"""cleat check, on whatever OpenCL device there is."""

import subprocess
import sys
import unittest

from command import COMMAND, CommandTest

BLUR = b"""\xef\xbb\xbf#include "own.h"
kernel __attribute__((reqd_work_group_size(4, 2, 1)))
void blur(global const float *in, local float4 *tile, global const cleat_strings *words, int width) {
    if (width = RADIUS) tile[0] = in[0];
}
kernel void idle() {}
"""


class CheckTest(CommandTest):
    def test_a_good_file_shows_its_warnings_arguments_and_limits(self) -> None:
        (self.folder / "my kernels").mkdir()
        self.write("my kernels/own.h", b"#include <cleat/strings.h>\n")
        output = self.output_of(self.cleat("check", self.write("my kernels/blur.cl", BLUR), "-D", "RADIUS=3")).decode()
        self.assertIn("my kernels/blur.cl:4:15", output)
        self.assertIn(
            "blur(global const float* in, local float4* tile, global const cleat_strings* words, int width)", output
        )
        self.assertIn("requires 4 x 2 x 1", output)
        self.assertRegex(output, r"kernel idle\(\)\n    work-group: at most [1-9]\d* items")

    def test_a_cached_build_prints_the_same(self) -> None:
        source = b"kernel void k(global int *a, int n) { if (n = 1) *a = n; }"
        first, second = (self.output_of(self.cleat("check", "-", stdin=source)) for _ in range(2))
        self.assertIn(b"warning", first)
        self.assertEqual(first, second)

    def test_an_error_is_quoted_with_its_file_and_line(self) -> None:
        result = self.cleat(
            "check", self.write("bad.cl", b"#include <cleat/strings.h>\nkernel void k() {\n  x %= 1;\n}")
        )
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"  x %= 1;\n", result.stdout)
        self.assertRegex(result.stderr.decode(), r"\Acleat: bad.cl did not compile [^\n]*bad.cl:3:3[^\n]*'x'\n\Z")

    def test_kernels_without_parameters_leave_the_others_described(self) -> None:
        source = b"kernel void a() {}\nkernel void b(void) {}\nkernel void c(global int *p) { *p = 1; }"
        for _ in ("compiled", "cached"):
            output = self.output_of(self.cleat("check", "-", stdin=source)).decode()
            for kernel in ("a()", "b()", "c(global int* p)"):
                self.assertIn(f"kernel {kernel}\n", output)

    def test_a_failure_after_the_compile_step_is_not_blamed_on_a_warning(self) -> None:
        self.write("own.h", b"#include <cleat/strings.h>\n")
        body = b"int absent(int);\nkernel void k(global int *a, int n) { if (n = 1) *a = absent(n); }"
        for source in (body, b'#include "own.h"\n' + body):
            result = self.cleat("check", self.write("unlinked.cl", source))
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr.decode(), "did not compile .*(absent|the link failed)")

    def test_misuse_is_refused(self) -> None:
        self.assert_refused(self.cleat("check"), "name a file")
        self.assert_refused(self.cleat("check", "absent.cl"), "absent.cl")
        self.assert_refused(self.cleat("check", self.write("wide.cl", "kernel".encode("utf-16"))), "UTF-16")
        self.assert_refused(self.cleat("check", "-", "--device", "host"), "no OpenCL device")


if __name__ == "__main__":
    if subprocess.run([COMMAND, "devices", "--device", "opencl"], capture_output=True, check=False).returncode:
        print("skipped: there is no OpenCL device")
        sys.exit(77)
    unittest.main()
