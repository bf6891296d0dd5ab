"""The plumb64 that the add-on starts: the one in its own folder, unless the preferences name another."""

import os
import shlex
import stat
import sys
from pathlib import Path

import bpy

from .client import Problem


def own_program() -> str:
    path = Path(__file__).with_name("bin") / ("plumb64.exe" if sys.platform == "win32" else "plumb64")
    if not path.is_file():
        raise Problem("This add-on was made for another system. Install the zip for this one.")
    # Blender unpacks a zip without its files' permissions.
    if not os.access(path, os.X_OK):
        try:
            path.chmod(path.stat().st_mode | stat.S_IXUSR)
        except OSError as why:
            raise Problem(f"{path} cannot be made executable ({why.strerror}).") from why
    return str(path)


def words_of(source: str) -> list[str]:
    """Quotes group words, and a backslash is only itself, as in a Windows path."""
    splitter = shlex.shlex(source, posix=True)
    splitter.whitespace_split, splitter.commenters, splitter.escape, splitter.quotes = True, "", "", '"'
    try:
        return list(splitter)
    except ValueError as why:
        raise Problem("Source, in the add-on's preferences, has a quotation mark that is not closed.") from why


def serve_command() -> list[str]:
    preferences = bpy.context.preferences.addons[__package__].preferences
    program = bpy.path.abspath(preferences.binary) or own_program()
    return [program, "serve", "--no-explore", *words_of(preferences.source)]
