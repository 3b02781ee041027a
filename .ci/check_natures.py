"""Checks natures and openings on real models: check_natures.py PLENUM SHARED SCRATCH."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.guid
import ifcopenshell.util.placement
import ifcopenshell.util.unit
import ifcopenshell.validate
import program

SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
LEAST_BY_DESIGN = 0.95
MOST_CONFLICTS = {"buildings/hospital": 520}
FRAME = ("Beam", "Column")
# Words of the names in these models. Plenum itself judges by no name.
PLANT = ("Mechanical Equipment", "Elevator")
IN_WALLS = ("Receptacle", "Switch", "Outlet")
IN_CEILINGS = ("Light", "Diffuser", "Register", "Grill", "Dyfuzor")


def plenum(*words: object) -> Any:
    return json.loads(program.plenum(*words) or "null")


def has(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text for word in words)


def is_run_in_frame(a: dict[str, str], b: dict[str, str]) -> bool:
    return (has(a["class"], ("Segment", "Fitting")) or has(a["name"], PLANT)) and has(b["class"], FRAME)


def is_by_design(a: dict[str, str], b: dict[str, str]) -> bool:
    is_device = a["class"] in ("IfcFlowTerminal", "IfcAirTerminal")
    return (
        (is_device and has(a["name"], IN_WALLS) and "Wall" in b["class"])
        or (is_device and has(a["name"], IN_CEILINGS) and b["class"] == "IfcCovering")
        or (has(a["class"], (*FRAME, "Member")) and has(b["class"], ("Wall", "Slab")))
    )


def check_natures(name: str) -> None:
    report = plenum("check", *sorted((SHARED / name).glob("*.ifc")), "--format", "json")
    sides = [(clash, a, b) for clash in report["clashes"] for a, b in [(clash["a"], clash["b"]), (clash["b"], clash["a"])]]
    in_frame = [clash["nature"] for clash, a, b in sides if is_run_in_frame(a, b)]
    by_design = [clash["nature"] for clash, a, b in sides if is_by_design(a, b)]
    quiet = len(by_design) - by_design.count("conflict")
    print(f"{name}: {report['stats']['natures']}, {len(report['issues'])} issues, {len(report['patterns'])} patterns")
    print(f"  conflicts: {in_frame.count('conflict')} of {len(in_frame)} in the frame; not: {quiet} of {len(by_design)} by design")
    assert set(in_frame) <= {"conflict"}
    assert quiet >= LEAST_BY_DESIGN * len(by_design)
    if name in MOST_CONFLICTS:
        assert report["stats"]["natures"]["conflict"] <= MOST_CONFLICTS[name]


def natures_of(changed: set[str], *files: Path) -> Counter[tuple[frozenset[str], str]]:
    """In an export one piece of a cut straight takes over its id, so the ids of what is added or removed are left out."""
    clashes = [clash for clash in plenum("check", *files, "--format", "json")["clashes"] if clash["status"] == "new"]
    return Counter((frozenset((clash["a"]["id"], clash["b"]["id"])) - changed, clash["nature"]) for clash in clashes)


def check_resolved_as_exported(name: str) -> None:
    project, edited = SCRATCH / f"{name}-natures.plenum", SCRATCH / f"{name}-natures"
    program.plenum("resolve", *sorted((SHARED / "buildings" / name).glob("*.ifc")), "-o", project)
    changes = plenum("export", project, "--ifc", edited, "--format", "json")["changes"]
    changed = {change["element"]["id"] for change in changes if change["change"] in ("added", "removed")}
    resolved, exported = natures_of(changed, project), natures_of(changed, *sorted(edited.glob("*.ifc")))
    print(f"{name}: {resolved.total()} clashes once resolved, and {exported.total()} in its export")
    assert resolved and resolved == exported


def cut(model: Any, host: Any, provision: Any) -> None:
    """Gives the host an opening of the provision's own shape and place. Provisions are in metres."""
    scale = 1 / ifcopenshell.util.unit.calculate_unit_scale(model)
    solid = provision.Representation.Representations[0].Items[0]
    frame = ifcopenshell.util.placement.get_local_placement(provision.ObjectPlacement)
    frame = frame @ ifcopenshell.util.placement.get_axis2placement(solid.Position)
    x, _, z, origin = (frame[:3, column] for column in range(4))
    directions = [model.createIfcDirection(way.tolist()) for way in (z, x)]
    axes = model.createIfcAxis2Placement3D(model.createIfcCartesianPoint((origin * scale).tolist()), *directions)
    area = solid.SweptArea
    if area.is_a("IfcCircleProfileDef"):
        profile = model.createIfcCircleProfileDef("AREA", None, None, area.Radius * scale)
    else:
        profile = model.createIfcRectangleProfileDef("AREA", None, None, area.XDim * scale, area.YDim * scale)
    item = model.createIfcExtrudedAreaSolid(profile, None, model.createIfcDirection((0.0, 0.0, 1.0)), solid.Depth * scale)
    context = host.Representation.Representations[0].ContextOfItems
    shape = model.createIfcProductDefinitionShape(None, None, [model.createIfcShapeRepresentation(context, "Body", "SweptSolid", [item])])
    opening = model.createIfcOpeningElement(
        ifcopenshell.guid.new(), ObjectPlacement=model.createIfcLocalPlacement(None, axes), Representation=shape
    )
    model.createIfcRelVoidsElement(ifcopenshell.guid.new(), RelatingBuildingElement=host, RelatedOpeningElement=opening)


def check_openings(name: str, files: list[Path]) -> None:
    """The provisions must be valid, cover their own openings, and leave no penetration once they are cut."""
    folder = SCRATCH / f"openings-{name}"
    folder.mkdir()
    plenum("openings", *files, "-o", folder / "voids.ifc")
    voids: Any = ifcopenshell.open(folder / "voids.ifc")
    logger = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(voids, logger, express_rules=True)
    assert not logger.statements, logger.statements[0]

    openings = plenum("openings", *files, folder / "voids.ifc", "--format", "json")["openings"]
    provisions = {provision.Name: provision for provision in voids.by_type("IfcElement")}
    assert openings and len(provisions) == len(openings)
    assert {opening["provision"] for opening in openings} == {"covered"}
    for path in files:
        model: Any = ifcopenshell.open(path)
        for opening in openings:
            for host in opening["hosts"]:
                if host["file"] == str(path):
                    cut(model, model.by_guid(host["id"]), provisions[opening["mark"]])
        model.write(str(folder / path.name))
    left = plenum("check", *(folder / path.name for path in files), "--format", "json")
    pairs = {frozenset((clash["a"]["id"], clash["b"]["id"])) for clash in left["clashes"]}
    freed = [frozenset((opening["host"]["id"], service["id"])) for opening in openings for service in opening["services"]]
    print(f"{name}: {len(openings)} valid {voids.schema} provisions free {len(set(freed) - pairs)} of {len(freed)} penetrations")
    assert not left["skipped"] and pairs.isdisjoint(freed)


for real in ["clinic", "duplex-vent", "eneff", "bcf-testcase"]:
    check_natures(f"models/{real}")
for real in ["school", "hospital", "house"]:
    check_natures(f"buildings/{real}")
for real in ["school", "house"]:
    check_resolved_as_exported(real)
through = SHARED / "natures/through.ifc"
check_openings("through", [through])
(SCRATCH / "newest.ifc").write_text(through.read_text().replace("'IFC4'", "'IFC4X3_ADD2'"))
check_openings("newest", [SCRATCH / "newest.ifc"])
for real in ["duplex-vent", "eneff"]:
    check_openings(real, sorted((SHARED / "models" / real).glob("*.ifc")))
check_openings("clinic", [SHARED / "models/clinic" / name for name in ("architectural.ifc", "hvac.ifc")])
