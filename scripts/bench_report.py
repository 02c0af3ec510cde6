"""Shows benchmark rows (see bench/report.h), read from standard input as JSON lines or as one JSON array.

usage: bench_report.py table | json | chart
"""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True)
class Row:
    fields: dict[str, Any]

    def text(self, name: str) -> str:
        return str(self.fields[name])

    def time(self, side: str) -> str:
        times = self.fields[side]
        return f"{figure(times['median'])} {self.text('unit')} ({figure(times['min'])}–{figure(times['max'])})"

    @property
    def speed(self) -> float:
        """How many times as fast as the peer Cleat is."""
        return float(self.fields["peer"]["median"]) / max(float(self.fields["cleat"]["median"]), 1e-12)

    @property
    def target(self) -> float:
        return float(self.fields["target"])


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def read_rows(lines: Iterator[str]) -> Iterator[Row]:
    for line in lines:
        if line.startswith("["):
            yield from map(Row, json.loads(line + "".join(lines)))
        elif line.strip():
            yield Row(json.loads(line))


def print_table(rows: Iterable[Row]) -> None:
    """Markdown, a row at a time, so that a long run shows its progress."""
    group = None
    for row in rows:
        if row.text("group") != group:
            group = row.text("group")
            print(f"\n{group}: median (least–most)\n")
            print(f"| {'work':34} | {'Cleat':26} | {'peer':52} | speed   | target      |")
            print("|" + "|".join("-" * width for width in (36, 28, 54, 9, 13)) + "|")
        verdict = f"{row.target:.3g} {'met' if row.speed >= row.target else 'MISSED'}" if row.target else ""
        peer = f"{row.text('peer_name')}: {row.time('peer')}"
        speed = f"{row.speed:.2f}×"
        print(f"| {row.text('work'):34} | {row.time('cleat'):26} | {peer:52} | {speed:>7} | {verdict:11} |", flush=True)


def print_json(rows: Iterable[Row]) -> None:
    print("[\n" + ",\n".join(json.dumps(row.fields) for row in rows) + "\n]")


def chart_group(rows: list[Row], top: int) -> Iterator[str]:
    """Each group has a scale of its own. The grey bar is the peer, and the tick the target."""
    left, width = 190, 440
    scale = width / max(1, *(max(row.speed, row.target) for row in rows))
    peers = ", ".join(dict.fromkeys(row.text("peer_name") for row in rows))
    yield f'<text x="12" y="{top}" font-weight="bold">{escape(rows[0].text("group"))}, beside {escape(peers)}</text>'
    for index, row in enumerate(rows):
        y = top + 10 + 22 * index
        yield f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{escape(row.text("work"))}</text>'
        yield f'<rect x="{left}" y="{y}" width="{row.speed * scale:.1f}" height="13" fill="#1f6fb5"/>'
        yield f'<rect x="{left}" y="{y + 13}" width="{scale:.1f}" height="4" fill="#aaa"/>'
        yield f'<rect x="{left + row.target * scale - 1:.1f}" y="{y - 1}" width="2" height="19" fill="#e8890c"/>'
        yield f'<text x="{left + max(row.speed, row.target) * scale + 6:.1f}" y="{y + 12}">{row.speed:.2f}×</text>'


def print_chart(rows: Iterable[Row]) -> None:
    """SVG, of the rows that have a target."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if row.target:
            groups.setdefault(row.text("group"), []).append(row)
    legend = "Speed as a multiple of the peer's. Blue: Cleat. Grey: the peer. Orange: the target."
    parts = [f'<text x="12" y="20">{legend}</text>']
    top = 48
    for members in groups.values():
        parts += chart_group(members, top)
        top += 34 + 22 * len(members)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{top - 14}" font-family="sans-serif"')
    print(' font-size="12">\n<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>", sep="\n")


def main() -> None:
    printers = {"table": print_table, "json": print_json, "chart": print_chart}
    if len(sys.argv) != 2 or sys.argv[1] not in printers:
        sys.exit(__doc__)
    printers[sys.argv[1]](read_rows(sys.stdin))


if __name__ == "__main__":
    main()
