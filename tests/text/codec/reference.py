"""A decoder that follows docs/format.md, and shares no code with the library. A broken rule is an AssertionError."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

RAW, CODED, DICTIONARY, SHARED, INDEX, END, MORE = range(1, 8)
BLOCK_BYTES = 65536


def crc_step(register: int) -> int:
    for _ in range(8):
        register = register >> 1 ^ (0x82F63B78 if register & 1 else 0)
    return register


CRC_STEPS = [crc_step(byte) for byte in range(256)]


def crc(data: bytes) -> int:
    register = 0xFFFFFFFF
    for byte in data:
        register = register >> 8 ^ CRC_STEPS[(register ^ byte) & 255]
    return register ^ 0xFFFFFFFF


class Dictionary:
    def __init__(self, stored: bytes) -> None:
        (count,) = struct.unpack_from("<I", stored)
        labels, shape = stored[4 : count - 252], stored[count - 252 :]
        assert 256 <= count <= 65536 and len(shape) == (2 * count - 256 + 7) // 8
        self.id = crc(stored)
        self.bits = 12 if count <= 4096 else 16
        self.tokens = [bytes([byte]) for byte in range(256)]
        parent = 0
        for bit in range(8 * len(shape)):
            if shape[bit // 8] >> bit % 8 & 1:
                self.tokens.append(self.tokens[parent] + bytes([labels[len(self.tokens) - 256]]))
            else:
                parent += 1
        assert len(self.tokens) == count and len(self.tokens[-1]) <= 16
        assert self.tokens == sorted(set(self.tokens), key=lambda token: (len(token), token))

    def tokens_of(self, payload: bytes) -> Iterator[bytes]:
        for bit in range(0, 8 * len(payload) - self.bits + 1, self.bits):
            code = int.from_bytes(payload[bit // 8 : bit // 8 + 2], "little") >> bit % 8 & (1 << self.bits) - 1
            yield self.tokens[code] if code < len(self.tokens) else b""


@dataclass(frozen=True)
class Record:
    kind: int
    number: int
    size: int
    head: bytes
    payload: bytes
    end: int


def read_record(data: bytes, start: int, dictionary: Dictionary | None = None) -> Record:
    checksum, kind_and_number, size = struct.unpack_from("<III", data, start)
    kind = kind_and_number & 255
    length = {RAW: (size >> 16) + 1, CODED: (size >> 16) + 1, SHARED: 0, END: 8, MORE: 8}.get(kind, size)
    end = start + 12 + (length + 3) // 4 * 4
    if kind == CODED:
        assert dictionary
        checksum ^= dictionary.id
    assert RAW <= kind <= MORE and end <= len(data) and crc(data[start + 4 : end]) == checksum
    return Record(kind, kind_and_number >> 8, size, data[start : start + 12], data[start + 12 :][:length], end)


def read_block(record: Record, dictionary: Dictionary | None) -> bytes:
    block = record.payload
    if record.kind == CODED and dictionary:
        block = b"".join(dictionary.tokens_of(record.payload))
        assert len(record.payload) < len(block)
    assert len(block) == (record.size & 0xFFFF) + 1
    return block


def read_frame(data: bytes, start: int, first_number: int, shared: Dictionary | None) -> tuple[bytes, Record]:
    """What the frame holds, and its last record."""
    assert data[start : start + 8] == b"\x89CLEATZ\x01"
    blocks: list[bytes] = []
    dictionary, heads, index_bytes, at = None, b"", 0, start + 8
    while True:
        record = read_record(data, at, dictionary)
        assert record.number == (first_number + len(blocks)) % 2**24
        if record.kind in (END, MORE):
            break
        assert not index_bytes
        if record.kind == DICTIONARY:
            dictionary = Dictionary(record.payload)
        elif record.kind == SHARED:
            assert shared and shared.id == record.size
            dictionary = shared
        elif record.kind == INDEX:
            assert record.payload == heads
            index_bytes = record.end - at
        else:
            blocks.append(read_block(record, dictionary))
        heads += record.head
        at = record.end
    assert all(len(block) == BLOCK_BYTES for block in blocks[:-1]) and len(blocks) <= 16384
    assert bool(index_bytes) == (len(blocks) > 1) and record.size == sum(map(len, blocks))
    assert struct.unpack("<II", record.payload) == (record.end - start, index_bytes)
    return b"".join(blocks), record


def unpack(data: bytes, shared: Dictionary | None = None) -> bytes:
    content, last = read_frame(data, 0, 0, shared)
    while last.kind == MORE or last.end < len(data):
        more, last = read_frame(data, last.end, last.number if last.kind == MORE else 0, shared)
        content += more
    return content


def load_dictionary(saved: bytes) -> Dictionary:
    record = read_record(saved, 8)
    assert saved[:8] == b"\x89CLEATD\x01" and (record.kind, record.number, record.end) == (DICTIONARY, 0, len(saved))
    return Dictionary(record.payload)


def load_table(saved: bytes) -> list[bytes]:
    record = read_record(saved, 8)
    assert saved[:8] == b"\x89CLEATT\x01" and saved[-4:] == struct.pack("<I", crc(saved[:-4]))
    dictionary = Dictionary(record.payload)
    count, total = struct.unpack_from("<QQ", saved, record.end)
    layout = struct.Struct(f"<{count}{'I' if total < 2**31 else 'Q'}")
    marks = layout.unpack_from(saved, record.end + 16)
    stored = saved[record.end + 16 + layout.size : -4]
    assert len(stored) == total
    rows = []
    for before, mark in zip((0, *marks), marks, strict=False):
        row = stored[before // 2 : mark // 2]
        rows.append(row if mark % 2 else b"".join(dictionary.tokens_of(row)))
    return rows
