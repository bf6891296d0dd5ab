"""Has mupen64plus's core run game.z64 and save game.st; its front end has no option for that."""

import ctypes
import threading
import time

OPEN, EXECUTE, STOP, SAVE = 1, 5, 6, 11
FRAMES: int = 0x3E6BBC

core = ctypes.CDLL("libmupen64plus.so.2")
core.DebugMemGetPointer.restype = ctypes.POINTER(ctypes.c_uint32)
with open("game.z64", "rb") as file:
    rom: bytes = file.read()
assert core.CoreStartup(0x20001, b".", b".", None, None, None, None) == 0
assert core.CoreDoCommand(OPEN, len(rom), rom) == 0
for plugin in (2, 3, 4, 1):
    core.CoreAttachPlugin(plugin, None)
game = threading.Thread(target=core.CoreDoCommand, args=(EXECUTE, 0, None))
game.start()
time.sleep(1)
# The image is in place once its frame counter has moved on from 5.
while not 5 < core.DebugMemGetPointer(1)[FRAMES // 4] < 100_000:
    time.sleep(0.1)
assert core.CoreDoCommand(SAVE, 1, b"game.st") == 0
time.sleep(1)
core.CoreDoCommand(STOP, 0, None)
game.join()
core.CoreShutdown()
