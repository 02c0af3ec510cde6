"""More than 4 GiB through cleat pack and cleat unpack, without the disk or the memory to hold it."""

from __future__ import annotations

import resource
import unittest

from packing import PackTest

SIZE = (4 << 30) + 70001


class Large(PackTest):
    def test_the_last_bytes_arrive_in_their_place(self) -> None:
        with open(self.folder / "holes", "wb") as holes:
            holes.seek(SIZE - 3)
            holes.write(b"end")
        self.pack("--train", "holes", "-o", "dict")
        script = f'"$0" pack -cD dict holes | "$0" unpack -D dict --range {SIZE - 5}: --threads 1'
        self.assertEqual(self.output_of(self.shell(script)), b"\0\0end")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 400 << 10)


if __name__ == "__main__":
    unittest.main()
