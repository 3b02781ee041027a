"""Headroom, levels and placing on real models: check_firm_tests.py PLENUM SHARED SCRATCH."""

import json
import sys
from pathlib import Path
from typing import Any

from program import plenum

SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
HOSPITAL = SHARED / "buildings/hospital"


def as_json(*arguments: object) -> Any:
    return json.loads(plenum(*arguments, "--format", "json"))


def check_headroom() -> None:
    """The pendant lights in the duplex's hallways hang at about 1.9 m."""
    models = sorted((SHARED / "models/duplex").glob("*.ifc"))
    for height, has_conflicts in [(1.8, False), (2.3, True)]:
        rules = SCRATCH / "headroom.plenum"
        rules.write_text(json.dumps({"rules": [{"name": "Headroom", "headroom": height, "rooms": ["Hallway"]}]}))
        report = as_json("check", *models, "--rules", rules)
        found = [clash for clash in report["clashes"] if clash["rule"] == "Headroom"]
        assert bool(found) == has_conflicts and not report["warnings"], (height, found)
        assert all(clash["room"].startswith("Hallway") and clash["distance"] < height for clash in found), found
        assert all(clash["nature"] == "conflict" and "light" in clash["why"] for clash in found), found


def check_levels() -> None:
    levels = as_json("info", *sorted(HOSPITAL.glob("*.ifc")))["levels"]
    wanted = [(f"Level {number}", elevation) for number, elevation in enumerate([0, 6, 11, 16, 21, 26], start=1)]
    assert [(level["name"], level["elevation"]) for level in levels[:6]] == wanted, levels


def check_placing() -> None:
    """The structure is given back the placement that it came with."""
    text = (HOSPITAL / "structure.ifc").read_text()
    adrift = SCRATCH / "structure.ifc"
    adrift.write_text(text.replace("#3=IFCLOCALPLACEMENT($,#17343)", "#3=IFCLOCALPLACEMENT($,#2)"))
    project = SCRATCH / "adrift.plenum"
    others = [str(path) for path in sorted(HOSPITAL.glob("*.ifc")) if path.name != adrift.name]
    project.write_text(json.dumps({"models": [*others, str(adrift)]}))
    (model,) = as_json("align", project, "--model", adrift)["models"]
    best = model["suggestions"][0]
    assert model["adrift"] and best["rating"]["grade"] == "good", model
    assert max(abs(own - right) for own, right in zip(best["by"], [0, 0, -165.811], strict=True)) < 0.002, best
    assert abs(best["turn"] - 5) < 0.001, best
    (model,) = as_json("align", project, "--model", adrift, "--by", "0,0,-165.3", "--turn", 5)["models"]
    assert model["rating"]["grade"] != "good", model


check_headroom()
check_levels()
check_placing()
