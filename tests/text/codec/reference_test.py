"""The reference decoder reads the checked-in samples, and those that the library writes today."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import reference


class Samples(unittest.TestCase):
    def test_the_checksum_is_crc_32c(self) -> None:
        self.assertEqual(reference.crc(b"123456789"), 0xE3069283)

    def test_old_and_new_samples_follow_the_document(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            today = Path(name)
            subprocess.run([os.environ["CLEAT_WRITE_SAMPLES"], today], check=True)
            for folder in (Path(__file__).parent / "samples", today):
                shared = reference.load_dictionary((folder / "version-1.dictionary").read_bytes())
                content = reference.unpack((folder / "version-1.cleat").read_bytes(), shared)
                self.assertEqual(content, (today / "content").read_bytes())
                rows = reference.load_table((folder / "version-1.table").read_bytes())
                self.assertEqual(rows, (today / "lines").read_bytes().split(b"\n")[:-1])


if __name__ == "__main__":
    unittest.main()
