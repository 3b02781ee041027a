"""Reads Plenum's BCF and edited IFC with other programs: check_exports.py PLENUM SHARED SCRATCH."""

import collections
import json
import sys
import zipfile
from pathlib import Path
from typing import Any

import bcf.bcfxml
import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.validate
import numpy
import numpy.typing
from ifcopenshell.util.element import get_container, get_type
from ifcopenshell.util.system import (
    get_connected_from,
    get_connected_to,
    get_element_systems,
    get_ports,
)
from lxml import etree
from program import plenum

SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
SCHEMAS = {".bcf": "markup", ".bcfv": "visinfo", ".version": "version", ".xml": "extensions", ".bcfp": "project"}
# Projects keep boxes to 0.1 mm, so rounding takes half of this.
MOST_ERROR_M = 0.0001
MOST_CHORD_ERROR_M = 0.001
# The schema's rules take minutes on larger models, so those get only its types and counts checked.
MOST_ITEMS_FOR_RULES = 5000


def validate(path: Path, version: str) -> None:
    """Checks each file against its schema. A markup of 2.1 may use only the words that its own archive lists."""
    schemas = SHARED / "bcf" / version / "schemas"
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if schema := "documents" if name == "documents.xml" else SCHEMAS.get(Path(name).suffix):
                rules = etree.XMLSchema(etree.parse(schemas / f"{schema}.xsd"))
                if version == "2.1" and schema == "markup":
                    extended = etree.fromstring(archive.read("extensions.xsd"), base_url=str(schemas / "extensions.xsd"))
                    rules = etree.XMLSchema(extended)
                rules.assertValid(etree.fromstring(archive.read(name)))


def pictures(path: Path) -> set[bytes]:
    opened: Any = bcf.bcfxml.load(path)
    views = [view for topic in opened.topics.values() for view in topic.viewpoints.values()]
    return {view.snapshot for view in views if view.snapshot}


def check_samples(project: Path) -> None:
    """Each sample's topics are imported, and go out again in both versions with their snapshots."""
    samples = sorted(SHARED.glob("bcf/*/samples/*.bcf"))
    for sample in samples:
        copy = project.with_name("sample.plenum")
        copy.write_bytes(project.read_bytes())
        imported = json.loads(plenum("review", copy, "--import", sample, "--format", "json"))["imports"][0]
        with zipfile.ZipFile(sample) as archive:
            topics = {name for name in archive.namelist() if name.endswith("markup.bcf")}
        assert imported["other_topics"] == len(topics), sample
        for version in ["2.1", "3.0"]:
            path = SCRATCH / "again.bcf"
            plenum("check", copy, "--bcf-version", version, "--group", "storey", "--max-pictures", 0, "-o", path)
            validate(path, version)
            with zipfile.ZipFile(path) as archive:
                assert topics <= set(archive.namelist()), sample
            assert pictures(sample) == pictures(path), sample
    print(f"{len(samples)} samples import, and are valid when exported again")


def check_bcf() -> None:
    project = SCRATCH / "review.plenum"
    plenum("check", *sorted((SHARED / "models/bcf-testcase").glob("*.ifc")), "--save", project)
    plenum("review", project, "--clash", 1, "--comment", "<b>&", "--assignee", "Ducts", "--due", "2027-01-31")
    for version, group in [("2.1", "none"), ("3.0", "cause")]:
        path = SCRATCH / f"{version}.bcf"
        plenum("check", project, "--bcf-version", version, "--group", group, "-o", path)
        validate(path, version)
        opened: Any = bcf.bcfxml.load(path)
        topics = list(opened.topics.values())
        views = [view for topic in topics for view in topic.viewpoints.values()]
        assert topics and len(views) == len(topics) and all(view.snapshot and view.get_selected_guids() for view in views)
        print(f"BCF {version}: {len(topics)} topics are valid and open in bcf-client")
    check_samples(project)


def box(element: ifcopenshell.entity_instance) -> numpy.typing.NDArray[numpy.float64]:
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    shape: Any = ifcopenshell.geom.create_shape(settings, element)
    points = numpy.array(shape.geometry.verts).reshape(-1, 3)
    return numpy.concatenate([points.min(axis=0), points.max(axis=0)])


def check_ifc(source: Path, kind: str, by: str, must_stretch: bool) -> None:
    """Moves the first element of the kind that can take the move, and finds it and its run again."""
    original: Any = ifcopenshell.open(source)
    for index, element in enumerate(original.by_type(kind)):
        project = SCRATCH / f"{source.stem}-{index}.plenum"
        plenum("move", source, "--element", element.GlobalId, "--by", by, "-o", project, statuses=(0, 2))
        moves = json.loads(project.read_text())["moves"] if project.exists() else []
        if moves and (not must_stretch or any("stretch" in move for move in moves)):
            break
    else:
        raise AssertionError(f"nothing in {source.name} took the move")
    plenum("export", project, "--ifc", SCRATCH / source.stem)
    edited = ifcopenshell.open(SCRATCH / source.stem / source.name)
    worst = 0.0
    for move in moves:
        guid = move["element"]["id"]
        # Two meshers facet a circle differently, so what they disagree on before the move is allowed after it.
        facets = abs(box(original.by_guid(guid)) - move["element"]["box"]).max()
        worst = max(worst, abs(box(edited.by_guid(guid)) - move["to"]).max() - (facets if facets > MOST_ERROR_M else 0))
    stretched = sum("stretch" in move for move in moves)
    print(f"{source.name}: {len(moves)} moved, {stretched} stretched, at most {worst * 1000:.3f} mm from where Plenum has them")
    assert worst <= MOST_ERROR_M
    assert_no_new_faults(original, edited)


def faults(model: ifcopenshell.file) -> collections.Counter[str]:
    """By the type of entity, how often the schema or one of its rules is broken."""
    logger = ifcopenshell.validate.json_logger()
    is_small = len(model.by_type("IfcRepresentationItem")) <= MOST_ITEMS_FOR_RULES
    ifcopenshell.validate.validate(model, logger, express_rules=is_small)
    return collections.Counter(str(fault.get("instance")).partition("=")[2].partition("(")[0] for fault in logger.statements)


def assert_no_new_faults(original: ifcopenshell.file, edited: ifcopenshell.file) -> None:
    new = faults(edited) - faults(original)
    assert not new, f"the edited copy has new faults: {dict(new)}"


def check_removal(source: Path, kinds: list[str]) -> None:
    """Deletes the first element of each kind. The rest must stay, and the copy be as valid as its source."""
    original: Any = ifcopenshell.open(source)
    project = SCRATCH / f"{source.stem}-less.plenum"
    choice = [word for kind in kinds for word in ("--element", original.by_type(kind)[0].GlobalId)]
    removed = set(json.loads(plenum("delete", source, *choice, "-o", project, "--format", "json"))["removed"])
    plenum("export", project, "--ifc", SCRATCH / project.stem)
    edited = ifcopenshell.open(SCRATCH / project.stem / source.name)
    before, after = (
        {element.GlobalId for element in model.by_type("IfcElement") if not element.is_a("IfcOpeningElement")}
        for model in (original, edited)
    )
    assert len(removed) >= len(kinds) and after == before - removed
    assert_no_new_faults(original, edited)
    print(f"{source.name}: {len(removed)} removed, {len(after)} kept, and no new schema fault")


def unconnected_ends(part: Any) -> int:
    return max(0, 2 - len(get_connected_to(part)) - len(get_connected_from(part)))


def check_new_parts(source: Path, name: str, kind: str, others: list[Path]) -> None:
    """Makes a fix of the kind for the element, and reads its parts back with their shape, storey, system and ports."""
    folder = SCRATCH / f"parts-{source.stem}"
    project = folder.with_suffix(".plenum")
    fixes = json.loads(plenum("suggest", source, *others, "--element", name, "--format", "json"))["fixes"]
    number, fix = next((number, fix) for number, fix in enumerate(fixes, 1) if fix["kind"] == kind)
    plenum("suggest", source, *others, "--element", name, "--take", number, "-o", project)
    plenum("export", project, "--ifc", folder)
    original: Any = ifcopenshell.open(source)
    edited: Any = ifcopenshell.open(folder / source.name)
    known = {element.GlobalId for element in original.by_type("IfcElement")}
    parts = [part for part in edited.by_type("IfcDistributionFlowElement") if part.GlobalId not in known]
    origin = original.by_guid(fix["element"])
    assert sum(part.is_a("IfcFlowFitting") for part in parts) == fix["fittings"] and len(parts) >= fix["added"] - 1
    for part in parts:
        storeys = [get_container(own) for own in (part, origin)]
        assert len({storey.GlobalId for storey in storeys if storey}) == 1 and all(storeys)
        assert len(get_element_systems(part)) == len(get_element_systems(origin))
        assert part.is_a("IfcFlowSegment") or get_type(part)
    assert not get_ports(origin) or sum(map(unconnected_ends, parts)) <= unconnected_ends(origin)
    lowest = min(box(part)[2] for part in parts)
    assert fix["move"][2] >= 0 or fix["underside"] - MOST_CHORD_ERROR_M <= lowest < box(origin)[2]
    assert_no_new_faults(original, edited)
    print(f"{source.name}, {edited.schema}: {fix['summary']} gives {len(parts)} parts, and no new schema fault")


def as_ifc4x3(source: Path) -> Path:
    """The puzzles use only entities that the two schemas share."""
    copy = SCRATCH / f"{source.stem}-4x3.ifc"
    copy.write_text(source.read_text().replace("('IFC4')", "('IFC4X3_ADD2')"))
    return copy


check_bcf()
check_new_parts(SHARED / "puzzles/dip-under-a-beam.ifc", "duct", "offset", [])
check_new_parts(as_ifc4x3(SHARED / "puzzles/flatten.ifc"), "duct", "resize", [])
HEATING = SHARED / "models/eneff/floor_heating.ifc"
check_new_parts(HEATING, "3FoZpxXi5ETPCRLvIKv4gq", "offset", sorted(set(HEATING.parent.glob("*.ifc")) - {HEATING}))
check_removal(SHARED / "models/bcf-testcase/mep.ifc", ["IfcFlowSegment", "IfcFlowFitting"])
check_removal(SHARED / "models/eneff/boiler_dhw_pipes.ifc", ["IfcPipeSegment", "IfcPipeFitting"])
check_removal(SHARED / "models/duplex/architecture.ifc", ["IfcWall", "IfcDoor", "IfcSlab"])
check_ifc(SHARED / "cases/mixed-units-1.ifc", "IfcElement", "0.1,0.2,-0.3", False)
check_ifc(SHARED / "cases/turned-site-1.ifc", "IfcElement", "0.1,0.2,-0.3", False)
check_ifc(SHARED / "models/bcf-testcase/mep.ifc", "IfcFlowSegment", "0.05,0.05,-0.05", True)
check_ifc(SHARED / "models/eneff/boiler_dhw_pipes.ifc", "IfcPipeSegment", "0,0,-0.05", True)
check_ifc(SHARED / "models/duplex-vent/ventilation.ifc", "IfcFlowSegment", "0,0,-0.05", True)
check_ifc(SHARED / "models/duplex/architecture.ifc", "IfcWallStandardCase", "0.1,0,0", False)
check_ifc(SHARED / "models/clinic/hvac.ifc", "IfcFlowSegment", "0,0,-0.05", True)
