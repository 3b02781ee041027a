"""Scores `plenum resolve` by its exports: check_resolve.py PLENUM SHARED SCRATCH."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ifcopenshell

PLENUM = sys.argv[1]
SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
SURVEY_ORIGIN_M = (5000.0, -7000.0, 30.0)
TURN_DEGREES = 37.0
MM_PER_FOOT = 304.8
LEAST_SHARE_GONE = 0.9

# Changes a puzzle's model, and its entry in expected.json to match.
Variation = Callable[[Any, dict[str, Any]], None]


def score(mode: str, folder: Path, *flags: str) -> str:
    words = [sys.executable, SHARED / "score-fixes", mode, folder, "--", PLENUM, *flags]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    print(done.stdout.strip())
    assert done.returncode == 0, done.stderr
    return done.stdout


def mirrored(model: Any, _puzzle: dict[str, Any]) -> None:
    """Every profile in the puzzles is its own mirror image, so only places and directions change."""
    for point in model.by_type("IfcCartesianPoint"):
        x, y, z = point.Coordinates
        point.Coordinates = (x, -y, z)
    for direction in model.by_type("IfcDirection"):
        x, y, z = direction.DirectionRatios
        direction.DirectionRatios = (x, -y, z)


def turned(model: Any, puzzle: dict[str, Any]) -> None:
    place = model.by_type("IfcSite")[0].ObjectPlacement.RelativePlacement
    place.Location.Coordinates = tuple(1000 * metres for metres in SURVEY_ORIGIN_M)
    place.RefDirection.DirectionRatios = (math.cos(math.radians(TURN_DEGREES)), math.sin(math.radians(TURN_DEGREES)), 0.0)
    puzzle["frame"] = [SURVEY_ORIGIN_M, TURN_DEGREES]


def in_feet(model: Any, _puzzle: dict[str, Any]) -> None:
    for point in model.by_type("IfcCartesianPoint"):
        point.Coordinates = tuple(length / MM_PER_FOOT for length in point.Coordinates)
    lengths = {"IfcRectangleProfileDef": ["XDim", "YDim"], "IfcCircleProfileDef": ["Radius"], "IfcExtrudedAreaSolid": ["Depth"]}
    for kind, names in lengths.items():
        for entity in model.by_type(kind):
            for name in names:
                setattr(entity, name, getattr(entity, name) / MM_PER_FOOT)
    units = model.by_type("IfcUnitAssignment")[0]
    millimetre, *others = units.Units
    factor = model.createIfcMeasureWithUnit(model.createIfcLengthMeasure(MM_PER_FOOT), millimetre)
    exponents = model.createIfcDimensionalExponents(1, 0, 0, 0, 0, 0, 0)
    units.Units = [model.createIfcConversionBasedUnit(exponents, "LENGTHUNIT", "FOOT", factor), *others]


def without_ports_or_systems(model: Any, _puzzle: dict[str, Any]) -> None:
    for kind in ["IfcRelConnectsPorts", "IfcRelNests", "IfcRelAssignsToGroup", "IfcDistributionPort", "IfcSystem"]:
        for entity in model.by_type(kind):
            model.remove(entity)


def check_puzzles(*variations: Variation) -> None:
    folder = SCRATCH / "-".join(["puzzles", *(variation.__name__ for variation in variations)])
    folder.mkdir()
    puzzles = json.loads((SHARED / "puzzles/expected.json").read_text())
    for puzzle in puzzles:
        model = ifcopenshell.open(SHARED / "puzzles" / f"{puzzle['name']}.ifc")
        for variation in variations:
            variation(model, puzzle)
        model.write(folder / f"{puzzle['name']}.ifc")
    (folder / "expected.json").write_text(json.dumps(puzzles))
    print(f"{folder.name}: ", end="")
    score("puzzles", folder)


def check_clinic() -> None:
    printed = score("model", SHARED / "models/clinic", "--with-equipment", "--with-terminals")
    counts = re.search(r"(\d+) of (\d+) obstructions", printed)
    assert counts and int(counts[1]) >= LEAST_SHARE_GONE * int(counts[2])


def check_building(name: str, least_gone: int, least_clean: float) -> None:
    words = [sys.executable, SHARED / "score-build", SHARED / "buildings" / name, "--", PLENUM, "--with-equipment", "--with-terminals"]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    print(done.stdout.strip())
    counts = re.search(r"\((\d+)%\).* of (\d+) reworks, (\d+) clean and 0 harmed", done.stdout)
    assert counts and int(counts[1]) >= least_gone and int(counts[3]) >= least_clean * int(counts[2]), done.stderr


score("puzzles", SHARED / "puzzles")
score("puzzles", SHARED / "services/puzzles")
score("puzzles", SHARED / "routes")
check_puzzles(mirrored, in_feet)
check_puzzles(turned, without_ports_or_systems)
for name in ["duplex-vent", "eneff", "bcf-testcase"]:
    score("model", SHARED / "models" / name, "--with-equipment")
check_clinic()
check_building("hospital", 75, 0.85)
check_building("school", 75, 0.85)
