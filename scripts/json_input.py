"""Writes json.txt for the codec's benchmark, from the english.txt and logs.txt beside it: json_input.py FOLDER

Each line is an event, with the fields of a line of the log and a few words of the text.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

EVENTS = 150_000
NOTE_WORDS = 6


def events(folder: Path) -> Iterator[str]:
    with (folder / "english.txt").open(encoding="latin-1") as english:
        words = english.read(10_000_000).split()
    for number, line in enumerate((folder / "logs.txt").read_text().split("\n")[:-1][:EVENTS]):
        address, _, user, time, _, _, path, _, status, size, agent = line.split(maxsplit=10)
        request = {"path": path, "status": int(status), "bytes": int(size), "agent": agent.strip('"')}
        note = " ".join(words[number * NOTE_WORDS : (number + 1) * NOTE_WORDS])
        event = {"id": number, "time": time[1:], "user": user, "address": address, "request": request, "note": note}
        yield json.dumps(event) + "\n"


def main(folder: Path) -> None:
    draft = folder / "json.txt.part"
    draft.write_text("".join(events(folder)))
    draft.replace(folder / "json.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
