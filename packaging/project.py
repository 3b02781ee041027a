"""Where the project is, and what Cargo says of it."""

import functools
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@functools.cache
def metadata(target: str) -> Any:
    return json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target))
