"""Counts work, so that no test has to time it."""

import gc
import sys


def calls_in(action):
    """Of Python functions. A generator counts each time that it goes on."""
    count = 0

    def note(frame, event, _):
        nonlocal count
        count += event == "call"

    was_collecting = gc.isenabled()
    gc.disable()  # Or the callbacks of what earlier tests left behind would count.
    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(None)
        if was_collecting:
            gc.enable()
    return count
