"""Rebuilds the fixes of a model from the JSON of `export --fixes` alone, and compares them with the edited IFC."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Entry = dict[str, Any]
WITHIN = 0.001
# Two shapes match if they reach equally far in each of these directions.
WAYS = np.array([way for way in np.ndindex(3, 3, 3) if way != (1, 1, 1)], dtype=float) - 1
WAYS /= np.linalg.norm(WAYS, axis=1)[:, None]
CIRCLE = np.array([(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau, 180)])
ARC_STEPS = 90


def definitions(model: Any) -> dict[str, str]:
    """By GlobalId, all that places and shapes each service. Insulation is left out."""
    found = {}
    for product in model.by_type("IfcDistributionElement"):
        shape = model.traverse(product.Representation, max_levels=2) if product.Representation else []
        found[product.GlobalId] = str([*model.traverse(product.ObjectPlacement), *shape])
    return found


def meshes(model: Any, ids: set[str]) -> dict[str, Points]:
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    settings.set("mesher-angular-deflection", 0.2)
    products = [product for product in model.by_type("IfcDistributionElement") if product.GlobalId in ids]
    shapes: Any = ifcopenshell.geom.iterate(
        settings, model, 2, include=products, geometry_library="hybrid-cgal-simple-opencascade"
    )
    return {shape.guid: np.array(shape.geometry.verts).reshape(-1, 3) for shape in shapes}


def unit(way: Points) -> Points:
    return way / np.linalg.norm(way)


def reach(points: Points, ways: Points = WAYS) -> Points:
    return np.asarray((points @ ways.T).max(axis=0))


def ring(section: Entry, at: Points, axis: Points) -> Points:
    """The outline of a section, square to `axis`."""
    sides = np.array([section["width"] or section["diameter"], section["height"] or section["diameter"]])
    radius = 0.0 if section["shape"] == "rectangular" else sides.min() / 2
    flat = np.sign(CIRCLE + 1e-9) * (sides / 2 - radius) + CIRCLE * radius
    across = np.array(section["across"])
    return np.asarray(at + flat @ np.array([across, np.cross(axis, across)]))


def turned(points: Points, pivot: Points, axis: Points, angle: float) -> Points:
    arms = points - pivot
    along = np.outer(arms @ axis, axis)
    return np.asarray(pivot + along + (arms - along) * math.cos(angle) + np.cross(axis, arms) * math.sin(angle))


def fitting_shape(fitting: Entry) -> Points:
    first, second = fitting["ports"]
    start, inward = np.array(first["at"]), -np.array(first["outward"])
    outward = np.array(second["outward"])
    rings = [ring(first, start, inward), ring(second, np.array(second["at"]), outward)]
    if fitting["kind"] == "mitre":
        normal = inward + outward
        rings.append(rings[0] + np.outer((fitting["corner"] - rings[0]) @ normal / (inward @ normal), inward))
    elif fitting["kind"] == "elbow":
        axis = unit(np.cross(inward, outward))
        pivot = start + np.cross(axis, inward) * fitting["radius"]
        rings += [
            turned(rings[0], pivot, axis, angle) for angle in np.linspace(0, math.radians(fitting["angle"]), ARC_STEPS)
        ]
    return np.concatenate(rings)


def check_corners(straight: Entry, fittings: list[Entry]) -> None:
    """Where a straight stops follows from its corner, and from the elbow there."""
    for corner, end in zip([straight["start"], straight["end"]], straight["ends"]):
        for fitting in fittings:
            if fitting["corner"] and math.dist(fitting["corner"], corner) < 1e-5 and fitting["radius"]:
                taken = fitting["radius"] * math.tan(math.radians(fitting["angle"]) / 2)
                assert abs(math.dist(corner, end) - taken) < WITHIN, straight


def straight_shape(straight: Entry, like: Points | None, before: Entry | None) -> Points:
    """A straight of the model that only moves keeps its flanges and facets, which go with the nearer end."""
    ends = np.array(straight["ends"])
    axis = unit(np.subtract(straight["end"], straight["start"]))
    sizes = ("width", "height", "diameter", "across")
    if like is not None and before is not None and all(straight[size] == before[size] for size in sizes):
        old = np.array(before["ends"])
        share = (like - old[0]) @ (old[1] - old[0]) / np.sum((old[1] - old[0]) ** 2)
        return np.asarray(like + np.outer(1 - share, ends[0] - old[0]) + np.outer(share, ends[1] - old[1]))
    return np.concatenate([ring(straight, end, axis) for end in ends])


def moved_shape(move: Entry, points: Points) -> Points:
    for axis, degrees in zip(np.eye(3), move.get("turn", [])):
        points = turned(points, np.array(move["about"]), axis, math.radians(degrees))
    return np.asarray(points + move["by"])


def id_of(entry: Entry) -> str:
    return str(entry["element"]["id"])


def of_file(fixes: list[Entry], key: str, name: str) -> Iterator[Entry]:
    for fix in fixes:
        for entry in fix[key]:
            if Path((entry.get("element") or entry["like"]["element"])["file"]).name == name:
                yield entry


def check_flexible(flexible: Entry, old: Points, new: Points) -> None:
    """The file gives only how its ends move, so the rim at each is looked for."""
    for end, by in zip(flexible["ends"], flexible["ends_by"]):
        distances = np.linalg.norm(old - end, axis=1)
        for corner in old[distances < distances.min() + WITHIN] + by:
            assert np.linalg.norm(new - corner, axis=1).min() < WITHIN, flexible


def compare(fixes: list[Entry], source: Path, edited: Path) -> tuple[int, float]:
    """Returns how many elements were rebuilt, and the furthest that one is from the edited model's."""
    entries = {
        key: list(of_file(fixes, key, source.name))
        for key in ["before", "after", "fittings", "moves", "flexibles", "removes"]
    }
    models = [ifcopenshell.open(path) for path in (source, edited)]
    differing = {own for own, _ in definitions(models[0]).items() ^ definitions(models[1]).items()}
    named = {id_of(entry) for listed in entries.values() for entry in listed if entry.get("element")}
    old, new = (meshes(model, differing | named) for model in models)
    before = {id_of(straight): straight for straight in entries["before"]}
    rebuilt = {own: points for own, points in old.items() if own not in before}
    added = [fitting_shape(fitting) for fitting in entries["fittings"]]
    was_cut = {own["like"]["element"]["id"] for own in entries["after"] + entries["fittings"] if "like" in own}
    for straight in entries["after"]:
        check_corners(straight, entries["fittings"])
        if straight["element"]:
            own = id_of(straight)
            is_whole = own not in was_cut and len(old[own]) == len(new[own])
            rebuilt[own] = straight_shape(straight, old[own] if is_whole else None, before[own])
        elif straight["ends"][0] != straight["ends"][1]:
            added.append(straight_shape(straight, None, None))
    for move in entries["moves"]:
        if id_of(move) in old:
            rebuilt[id_of(move)] = moved_shape(move, old[id_of(move)])
    for flexible in entries["flexibles"]:
        check_flexible(flexible, rebuilt.pop(id_of(flexible)), new.pop(id_of(flexible)))
    for removed in entries["removes"]:
        rebuilt.pop(id_of(removed), None)

    errors = {own: float(np.abs(reach(points) - reach(new.pop(own))).max()) for own, points in rebuilt.items()}
    assert len(added) == len(new), f"{len(added)} new parts in the JSON, and {len(new)} in {edited.name}"
    reaches = {own: reach(points) for own, points in new.items()}
    for wanted in map(reach, added):
        error, own = min((float(np.abs(wanted - other).max()), own) for own, other in reaches.items())
        errors[own] = error
        del reaches[own]
    wrong = {own: error for own, error in errors.items() if error > WITHIN}
    assert not wrong, f"{len(wrong)} elements differ: {sorted(wrong.items(), key=lambda item: -item[1])[:8]}"
    return sum(len(entries[key]) for key in ["after", "fittings", "moves", "flexibles"]), max(
        errors.values(), default=0.0
    )
