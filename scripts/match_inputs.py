"""Writes the texts and word lists of the matching benchmarks: match_inputs.py FOLDER

Each of english, dna and logs gets NAME.txt, and NAME-COUNT.words for several counts. They are the same on every run.
English needs Debian's dict-gcide, wamerican and wamerican-huge.
"""

import gzip
import random
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

COUNTS = (10, 1000, 100_000)
TEXT_BYTES = 40_000_000
PROBE_BASES = 20

Files = Iterator[tuple[str, bytes]]


def as_lines(words: list[bytes]) -> bytes:
    return b"\n".join(words) + b"\n"


def spread(words: list[bytes], count: int) -> list[bytes]:
    return [words[int((i + 0.5) * len(words) / count)] for i in range(count)]


def plain_words(list_name: str) -> list[bytes]:
    return re.findall(rb"(?m)^[a-z]{4,}$", Path("/usr/share/dict", list_name).read_bytes())


def english() -> Files:
    for count in COUNTS:
        source = "american-english-huge" if count > 1000 else "american-english"
        yield f"english-{count}.words", as_lines(spread(plain_words(source), count))
    yield "english-all.words", Path("/usr/share/dict/american-english").read_bytes()
    yield "english.txt", gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes())


def dna() -> Files:
    """Reads of 150 bases, one a line, and probes cut from the same sequence."""
    rng = random.Random(1)
    bases = rng.randbytes(TEXT_BYTES).translate(b"ACGT" * 64)
    for count in (*COUNTS, 1_000_000):
        starts = rng.sample(range(len(bases) - PROBE_BASES), count)
        yield f"dna-{count}.words", as_lines([bases[start : start + PROBE_BASES] for start in starts])
    yield "dna.txt", as_lines([bases[start : start + 150] for start in range(0, len(bases), 150)])


def logs() -> Files:
    """A web server's log, and block lists of addresses, users and paths, of which about half occur."""
    rng = random.Random(2)
    names = plain_words("american-english")
    addresses = [b"%d.%d.%d.%d" % tuple(rng.randbytes(4)) for _ in range(300_000)]
    users = [b"%s%d" % (rng.choice(names), rng.randrange(100)) for _ in range(300_000)]
    paths = [b"/api/v2/%s/%x" % (rng.choice(names[::300]), rng.getrandbits(24)) for _ in range(300_000)]
    agents = (b"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", b"curl/8.5.0", b"okhttp/4.12")
    for count in COUNTS:
        yield f"logs-{count}.words", as_lines(rng.sample(addresses + users + paths, count))
    lines = [
        b'%s - %s [14/Mar/2025:%02d:%02d:%02d +0000] "GET %s HTTP/1.1" %d %d "%s"'
        % (
            *(rng.choice(addresses), rng.choice(users), i // 14400, i // 240 % 60, i // 4 % 60, rng.choice(paths)),
            *(rng.choice((200, 200, 200, 304, 404)), rng.randrange(50_000), rng.choice(agents)),
        )
        for i in range(290_000)
    ]
    yield "logs.txt", as_lines(lines)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    makers: list[Callable[[], Files]] = [english, dna, logs]
    for make in makers:
        # The text comes last, so it stands for the whole set.
        if (folder / f"{make.__name__}.txt").exists():
            continue
        for name, content in make():
            draft = folder / f"{name}.part"
            draft.write_bytes(content)
            draft.replace(folder / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
