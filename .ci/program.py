"""Runs the Plenum binary that a check is given as its first argument."""

import subprocess
import sys


def plenum(*words: object, statuses: tuple[int, ...] = (0, 1)) -> str:
    done = subprocess.run([sys.argv[1], *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode in statuses, done.stderr
    return done.stdout
