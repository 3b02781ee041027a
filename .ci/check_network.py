"""Scores the network and what fixes do to it: check_network.py PLENUM SHARED SCRATCH."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import ifcopenshell
from program import plenum

PLENUM = sys.argv[1]
SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
LEAST_SHARE_FOUND = 0.95
MOST_SHARE_HARMED = 0.01

Pair = frozenset[str]


def score(*words: str | Path) -> str:
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def pairs(entries: list[Any]) -> set[Pair]:
    return {frozenset((entry["a"]["id"], entry["b"]["id"])) for entry in entries}


def take_ports_out(source: Path, copy: Path) -> set[Pair]:
    """Returns the pairs that they joined."""
    model: Any = ifcopenshell.open(source)
    owners = {link.RelatingPort: link.RelatedElement for link in model.by_type("IfcRelConnectsPortToElement")}
    owners |= {port: nest.RelatingObject for nest in model.by_type("IfcRelNests") for port in nest.RelatedObjects}
    joined = set()
    for connection in model.by_type("IfcRelConnectsPorts"):
        ports = (connection.RelatingPort, connection.RelatedPort)
        joined.add(frozenset(owners[port].GlobalId for port in ports if port in owners))
    for kind in ["IfcRelConnectsPorts", "IfcRelConnectsPortToElement", "IfcRelNests", "IfcDistributionPort"]:
        for entity in model.by_type(kind):
            model.remove(entity)
    model.write(copy)
    return joined


def check_without_ports(folder: Path) -> None:
    """Each file is taken alone, since the services of a set can be alternatives for one room."""
    meeting: set[Pair] = set()
    found: set[Pair] = set()
    for source in sorted(folder.glob("*.ifc")):
        copy = SCRATCH / f"no-ports-{source.name}"
        if joined := take_ports_out(source, copy):
            near = json.loads(plenum("check", copy, "--all-pairs", "--clearance", "5mm", "--format", "json"))
            meeting |= joined & pairs(near["clashes"])
            found |= pairs(json.loads(plenum("network", copy, "--format", "json"))["joints"])
    print(f"{folder.name}: {len(meeting & found)} of {len(meeting)} joints come back without ports")
    assert meeting and len(meeting & found) >= LEAST_SHARE_FOUND * len(meeting)


def check_cases() -> None:
    *wrong, total = score(SHARED / "score-services", SHARED / "services/other", PLENUM).splitlines()
    print(f"services/other: {total}")
    assert not wrong, wrong


def check_harm(folder: Path) -> None:
    summary = score(SHARED / "score-build", folder, "--", PLENUM).splitlines()[-1]
    print(summary)
    counts = re.search(r"of (\d+) reworks, \d+ clean and (\d+) harmed", summary)
    assert counts and int(counts[1]) > 0 and int(counts[2]) <= MOST_SHARE_HARMED * int(counts[1])


for name in ["models/duplex-vent", "models/eneff", "buildings/house"]:
    check_without_ports(SHARED / name)
check_cases()
for name in ["school", "house"]:
    check_harm(SHARED / "buildings" / name)
