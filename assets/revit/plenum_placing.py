"""Finding a model's elements in Revit, and how its export was placed.

An IFC export can be about any of six origins, some of them turned to true north. So nothing is assumed: the turn and
the shift are fitted to where known elements are.
"""

import math
import re
import uuid
from dataclasses import dataclass, replace
from itertools import combinations

from plenum_model import ZERO, Model, Pair, Refused, Vector, mean

# An element that is further than this from where its export had it has moved.
IN_PLACE = 0.01
# Two landmarks must be this far apart in plan to give a turn.
LEAST_BASE = 0.5
IFC_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$"
GLOBAL_ID_LENGTH = 22
GUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


@dataclass(frozen=True)
class Placement:
    """From a model's coordinates to Revit's."""

    radians: float
    shift: Vector

    def way(self, way: Vector) -> Vector:
        cosine, sine = math.cos(self.radians), math.sin(self.radians)
        return Vector(way.x * cosine - way.y * sine, way.x * sine + way.y * cosine, way.z)

    def point(self, point: Vector) -> Vector:
        return self.way(point) + self.shift


AS_EXPORTED = Placement(0.0, ZERO)


@dataclass(frozen=True)
class Reference:
    file: str
    global_id: str
    tag: str
    name: str

    def __str__(self) -> str:
        return f"element {self.tag or self.name}"


@dataclass(frozen=True)
class Loaded:
    """An element as its export had it."""

    reference: Reference
    # The ends of a straight, or else the middles of the bottom and the top of its box.
    ends: Pair
    is_straight: bool
    ports: tuple[Vector, ...]
    # The ports of a flexible duct say nothing about where its middle is.
    is_bowed: bool = False
    # How far the sides of its box are turned from Revit's axes.
    radians: float = 0.0

    def placed(self, placement: Placement) -> "Loaded":
        ends = (placement.point(self.ends[0]), placement.point(self.ends[1]))
        ports = tuple(placement.point(port) for port in self.ports)
        return replace(self, ends=ends, ports=ports, radians=placement.radians)


def upright_through(box: Pair) -> Pair:
    middle = mean(box)
    return (replace(middle, z=box[0].z), replace(middle, z=box[1].z))


def global_id(export_id: str) -> str:
    """IFC writes the 128 bits of a GUID in base 64. A stored id is whatever somebody has typed."""
    if not GUID.fullmatch(export_id):
        return export_id
    bits = uuid.UUID(export_id).int
    return "".join(IFC_DIGITS[bits >> 6 * place & 63] for place in reversed(range(GLOBAL_ID_LENGTH)))


def find(model: Model, reference: Reference) -> int:
    element = model.find(reference.tag)
    if element is None:
        raise Refused(f"{reference} is not in this model")
    if reference.global_id not in map(global_id, model.export_ids(element)):
        raise Refused(f"{reference} has another GlobalId, so it is not the one that was checked")
    return element


def is_in(model: Model, reference: Reference) -> bool:
    try:
        find(model, reference)
    except Refused:
        return False
    return True


def box_in_revit(model: Model, element: int, loaded: Loaded) -> Pair | None:
    """Along the axes of its export."""
    back = Placement(-loaded.radians, ZERO)
    corners = [back.way(corner) for corner in model.corners(element)]
    if not corners:
        return None
    parts = [[corner.x for corner in corners], [corner.y for corner in corners], [corner.z for corner in corners]]
    return (Vector(*map(min, parts)), Vector(*map(max, parts)))


def ends_in_revit(model: Model, element: int, loaded: Loaded) -> Pair | None:
    if loaded.is_straight:
        return model.line(element)
    box = box_in_revit(model, element, loaded)
    if box is None:
        return None
    bottom, top = upright_through(box)
    turn = Placement(loaded.radians, ZERO)
    return (turn.way(bottom), turn.way(top))


def matching_points(model: Model, element: int, loaded: Loaded, within: float = IN_PLACE) -> list[Pair]:
    """Each point of the export with the same point in Revit, as far as the two agree. Empty for what has moved."""
    found = ends_in_revit(model, element, loaded)
    if found is None:
        return []
    if loaded.is_straight and found[0].distance(loaded.ends[0]) > found[1].distance(loaded.ends[0]):
        found = (found[1], found[0])
    pairs = list(zip(loaded.ends, found))
    if loaded.is_straight or loaded.is_bowed:
        return pairs if all(old.distance(now) < within for old, now in pairs) else []
    # A family can have more solids than were exported, such as the room for a door to swing.
    pairs += [(old, port.at) for port in model.ports(element) for old in loaded.ports]
    return [(old, now) for old, now in pairs if old.distance(now) < within]


def least_squares(pairs: list[Pair]) -> Placement:
    middles = [mean(pair[side] for pair in pairs) for side in (0, 1)]
    arms = [((old - middles[0]).in_plan(), (now - middles[1]).in_plan()) for old, now in pairs]
    turn = Placement(math.atan2(sum(a.cross(b).z for a, b in arms), sum(a.dot(b) for a, b in arms)), ZERO)
    return replace(turn, shift=middles[1] - turn.way(middles[0]))


def guesses(sightings: list[tuple[Pair, Pair]]) -> list[Placement]:
    """One for each two landmarks, from their middles, since a straight can have its ends in either order."""
    found = []
    for both in combinations(sightings, 2):
        middles = [(mean(old), mean(now)) for old, now in both]
        if (middles[0][0] - middles[1][0]).in_plan().length() >= LEAST_BASE:
            found.append(least_squares(middles))
    return found


def fit(model: Model, landmarks: list[Loaded]) -> Placement:
    """Landmarks that have moved since are outvoted. Too few to give a turn can only confirm Revit's own origin."""
    present = [(find(model, own.reference), own) for own in landmarks if is_in(model, own.reference)]
    sightings = [(own.ends, now) for element, own in present if (now := ends_in_revit(model, element, own))]

    def agreeing(placement: Placement) -> list[list[Pair]]:
        matches = (matching_points(model, element, own.placed(placement)) for element, own in present)
        return [pairs for pairs in matches if pairs]

    best = AS_EXPORTED
    votes: list[list[Pair]] = []
    for guess in guesses(sightings):
        if len(votes) < len(present) and len(own_votes := agreeing(guess)) > len(votes):
            best, votes = guess, own_votes
    if len(votes) >= 2 and 2 * len(votes) > len(present):
        rest = least_squares([pair for pairs in votes for pair in pairs])
        return Placement(best.radians + rest.radians, rest.point(best.shift))
    if not present or 2 * len(agreeing(AS_EXPORTED)) > len(present):
        return AS_EXPORTED
    raise Refused(f"its {len(present)} landmarks do not agree on where it stands")
