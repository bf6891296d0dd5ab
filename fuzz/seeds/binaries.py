"""Writes small binary seeds into the corpus folder: an object, the starts of save states, and ROMs."""

import struct
import sys
from pathlib import Path

corpus = Path(sys.argv[1])
scene: bytes = Path("tests/golden/scenes/courtyard-broken.zscene").read_bytes()


def yaz0(plain: bytes) -> bytes:
    groups = (b"\xff" + plain[at : at + 8] for at in range(0, len(plain), 8))
    return b"Yaz0" + struct.pack(">I8x", len(plain)) + b"".join(groups)


def rom(stored: bytes, packed: bool) -> bytes:
    rows = [0, 0x40, 0, 0, 0x40, 0x40, 0x40, 0, 0x40, 0xA0, 0x40, 0, 0xA0, 0xC0, 0xA0, 0]
    rows += [0x1000, 0x1000 + len(scene), 0xC0, 0xC0 + len(stored) if packed else 0, 0, 0, 0, 0]
    return struct.pack(">I60x24I2I24x", 0x80371240, *rows, 0x1000, 0x1000 + len(scene)) + stored


(corpus / "binary/object").write_bytes(scene[0x40:0x800] + scene[0x800:].replace(b"\x02\x00", b"\x06\x00"))
(corpus / "binary/mupen64plus").write_bytes(b"M64+SAVE" + bytes(0x500))
(corpus / "binary/project64").write_bytes(b"\xc8\xa6\xd8\x23" + struct.pack("<I", 0x400) + bytes(0x2500))
(corpus / "rom/plain").write_bytes(rom(scene, False))
(corpus / "rom/packed").write_bytes(rom(yaz0(scene), True))
(corpus / "rom/yaz0").write_bytes(yaz0(scene[:64]))
