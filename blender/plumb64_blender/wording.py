"""plumb64's messages are for a terminal. Here they name the panel's buttons in place of its commands and flags."""

import re

FROM_CURSOR = "the cursor button beside Explore"
POINT = r"-?\d+(?:\.\d+)? -?\d+(?:\.\d+)? -?\d+(?:\.\d+)?"
MORE_NUMBERS = r"(?:, \d+)+(?: and \d+ more)?"
FOR_A_TERMINAL = (
    r"(?:`(?:fix|flip|set|undo|level|enter|overlay|record|report|check|explore)\b"
    r"|--(?:fix|scale|near|game|scene|as|speed|with)\b)"
)

# In order. The last ones take out what has no counterpart in Blender.
SWAPS = [
    (r"`flip[^`]*`[^.]* mends it, as does Flip Normals in Blender", "Mend turns it over, as does Flip Normals"),
    (r"`set [^`]*` clears the flag", "turn off Ignore Actor Collision in its material"),
    (r"Its cause is `([\w-]+)`, on triangles? \d+(?:" + MORE_NUMBERS + ")?", r"Its cause: \1 faces"),
    (r"start the walk with --from X Y Z", f"put the 3D cursor on a floor and press {FROM_CURSOR}"),
    (r"give --from X Y Z", f"walk a part of it, with {FROM_CURSOR}"),
    (r"--from(?: X Y Z)?", FROM_CURSOR),
    (r"`explore` finds them", "Explore finds them"),
    (r"`warp`", "Warp to Cursor"),
    (r"`mend`", "Mend"),
    (r"`replay`", "Show Me"),
    (r"load it first", "turn on Live first"),
    (r"; name any other with --pid, or try `plumb64 demo`", ""),
    (r"Choose one with --pid", "Close all but one"),
    (r", or with ares use --gdb| \(see --scale\)|, or try `[^`]*`", ""),
    (r"Use (--retroarch or --gdb)", r"Type \1 as the Source, in the add-on's preferences"),
    (r"a wall, triangle \d+,", "a wall"),
    (r"\b[Tt]riangles \d+" + MORE_NUMBERS, "some faces"),
    (r"\b[Tt]riangle \d+(?: of the game)?", "a face"),
    (r"\bvertex \d+", "a vertex"),
    (r"(?:, and is|,)? at " + POINT + r"(?:,(?= is ))?", ""),
    (r"; [^;.]*" + FOR_A_TERMINAL + r"(?:[^;.)]|\.\w)*", ""),
    (r"(?<=\.) [^.]*" + FOR_A_TERMINAL + r"(?:[^.]|\.\w)*\.?", ""),
    (r"`([\w-]+)`", r"\1"),
]
PATTERNS = [(re.compile(pattern), replacement) for pattern, replacement in SWAPS]


def sentence(words: str) -> str:
    line = " ".join(words.split())
    for pattern, replacement in PATTERNS:
        line = pattern.sub(replacement, line)
    line += "." if line[-1:].isalnum() or line.endswith((")", '"')) else ""
    return line if line.startswith("plumb64") else line[:1].upper() + line[1:]
