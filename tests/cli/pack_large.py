"""More than 4 GiB through cleat pack and cleat unpack, without the disk or the memory to hold it."""

from __future__ import annotations

import resource
import unittest

from packing import PackTest

SIZE = (4 << 30) + (1 << 16)


class Large(PackTest):
    def test_the_last_bytes_arrive_in_their_place(self) -> None:
        # With no tokens every block is raw, which is the quickest way to get this far.
        self.pack("--train", "-o", "dict", stdin=b"x")
        # Some systems count the interpreter into the peak of each child that it starts.
        most_kib = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss + (100 << 10)
        text = f"{{ dd if=/dev/zero bs=64K count={SIZE >> 16} status=none; printf end; }}"
        flags = "-D dict --device host --threads 1"
        script = f'{text} | "$0" pack {flags} | "$0" unpack {flags} --range {SIZE - 2}:'
        self.assertEqual(self.output_of(self.shell(script)), b"\0\0end")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, most_kib)


if __name__ == "__main__":
    unittest.main()
