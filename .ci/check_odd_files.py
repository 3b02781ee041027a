"""Holds the shared odd files to the answers in their README: check_odd_files.py PLENUM SHARED SCRATCH."""

import json
import sys
import zipfile
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.validate
import numpy
from ifcopenshell.util.placement import get_local_placement
from ifcopenshell.util.unit import calculate_unit_scale
from program import plenum

ODD = Path(sys.argv[2]).resolve() / "odd-files"
SCRATCH = Path(sys.argv[3]).resolve() / "odd-files"
SCRATCH.mkdir(exist_ok=True)


def depths(name: str) -> list[float]:
    report = json.loads(plenum("check", ODD / name, "--format", "json"))
    assert not report["warnings"], report["warnings"]
    return [clash["depth"] for clash in report["clashes"]]


def valid(path: Path) -> Any:
    model = ifcopenshell.open(path)
    logger = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, logger, express_rules=True)
    assert not logger.statements, (path, logger.statements)
    return model


def edited(name: str, command: str, *words: str) -> Any:
    project = SCRATCH / f"{name}.plenum"
    plenum(command, ODD / name, *words, "-o", project)
    plenum("export", project, "--ifc", SCRATCH / "edited")
    return valid(SCRATCH / "edited" / name)


def check_ports(name: str) -> None:
    """Two connected ports have one axis, and it leads from the source's element to the sink's."""
    model = edited(name, "resolve", "--allow", "offsets")
    owners = {link.RelatingPort: link.RelatedElement for link in model.by_type("IfcRelConnectsPortToElement")}
    owners |= {port: nest.RelatingObject for nest in model.by_type("IfcRelNests") for port in nest.RelatedObjects}
    connections = model.by_type("IfcRelConnectsPorts")
    assert len(connections) > 2
    for connection in connections:
        source, sink = connection.RelatingPort, connection.RelatedPort
        assert (source.FlowDirection, sink.FlowDirection) == ("SOURCE", "SINK"), connection
        onward = next(port for port in owners if owners[port] == owners[sink] and port != sink)
        leaving, entering, beyond = (get_local_placement(port.ObjectPlacement) for port in (source, sink, onward))
        assert numpy.allclose(leaving[:3, 2], entering[:3, 2], atol=1e-6), connection
        assert numpy.dot(entering[:3, 2], beyond[:3, 3] - entering[:3, 3]) > 0, connection


def check_site() -> None:
    source, path = ODD / "voids-on-a-placed-site.ifc", SCRATCH / "voids.ifc"
    plenum("openings", source, "-o", path)
    models = [valid(source), valid(path)]
    sites = [get_local_placement(model.by_type("IfcSite")[0].ObjectPlacement) for model in models]
    for site, model in zip(sites, models):
        site[:3, 3] *= calculate_unit_scale(model)
    assert numpy.allclose(sites[0], sites[1], rtol=0, atol=1e-6)
    provision = get_local_placement(models[1].by_type("IfcBuildingElementProxy")[0].ObjectPlacement)
    assert numpy.linalg.norm(provision[:3, 3] - sites[1][:3, 3]) < 100


def check_document() -> None:
    project, path = SCRATCH / "document.plenum", SCRATCH / "document.bcf"
    plenum("check", ODD / "section-sign.ifc", "--save", project)
    plenum("review", project, "--import", ODD / "with-a-document-2.1.bcf")
    plenum("check", project, "--bcf-version", "3.0", "-o", path)
    with zipfile.ZipFile(ODD / "with-a-document-2.1.bcf") as sent, zipfile.ZipFile(path) as back:
        assert sent.read("sketch.txt") in [back.read(name) for name in back.namelist() if name.startswith("Documents/")]
        assert b"sketch.txt" in back.read("documents.xml")
        assert b"<AspectRatio>1<" in back.read(next(name for name in sent.namelist() if name.endswith(".bcfv")))


assert depths("section-sign.ifc") == [0.05]
assert len(depths("complex-property.plenum")) == 1
assert all(depth < 1 for depth in depths("unit-as-complex-instance.ifc"))
check_ports("ports.ifc")
check_ports("ports-2x3.ifc")
edited("conveyor-4x3.ifc", "resolve", "--allow", "offsets")
edited("material-usage.ifc", "delete", "--element", "straight 2")
edited("last-of-a-system-2x3.ifc", "delete", "--element", "duct")
check_site()
check_document()
print("All the odd files are right")
