#!/usr/bin/env python3
"""Builds Plenum and packs it for download, with its icon, its manual and the licences of all that it links.

docs/releasing.md lists what this needs.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from licences import write_licences
from manual import write_manual
from project import ROOT, metadata

PLATFORMS = {
    "linux": "x86_64-unknown-linux-gnu",
    "windows": "x86_64-pc-windows-gnu",
    "macos": "aarch64-apple-darwin",
}


def build(target: str) -> Path:
    """Returns the folder that holds the program."""
    subprocess.run(["cargo", "build", "--release", "--locked", "--target", target], cwd=ROOT, check=True)
    return Path(metadata(target)["target_directory"], target, "release")


def version(target: str) -> str:
    return str(next(package["version"] for package in metadata(target)["packages"] if package["name"] == "plenum"))


def make_archive(platform: str, destination: Path, has_program: bool) -> Path:
    target = PLATFORMS[platform]
    name = f"plenum-{version(target)}-{platform}-{target.split('-')[0]}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        # These are quick and can fail, so they come before the long build.
        write_manual(folder / "manual")
        write_licences(folder / "licences", target)
        shutil.copy(ROOT / "assets/icon.png", folder / "plenum.png")
        if platform == "linux":
            shutil.copy(ROOT / "packaging/plenum.desktop", folder)
        if has_program:
            shutil.copy(build(target) / ("plenum.exe" if platform == "windows" else "plenum"), folder)
        kind = "zip" if platform == "windows" else "gztar"
        return Path(shutil.make_archive(str(destination / name), kind, scratch, name, owner="root", group="root"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="linux and windows, unless given")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder for the archives")
    parser.add_argument("--without-program", action="store_true", help="try the manual and the licences alone")
    arguments = parser.parse_args()
    try:
        for platform in arguments.platform or ["linux", "windows"]:
            print(make_archive(platform, arguments.output.resolve(), not arguments.without_program))
    except subprocess.CalledProcessError as error:
        sys.exit(f"`{' '.join(error.cmd)}` failed; docs/releasing.md lists what it needs")


if __name__ == "__main__":
    main()
