"""Every call to Revit that the script makes. This module has not been run in Revit.

Its calls are checked against the type stubs of Revit 2025's API. Revit counts in feet.
"""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from Autodesk.Revit import DB, UI
from Autodesk.Revit.DB import Mechanical, Plumbing
from plenum_applying import UNTRIED, apply
from plenum_model import Pair, Port, Refused, Section, Vector
from System import Int64
from System.Collections.Generic import List

FOOT = 0.3048
SHAPES = {
    "round": DB.ConnectorProfileType.Round,
    "rectangular": DB.ConnectorProfileType.Rectangular,
    "oval": DB.ConnectorProfileType.Oval,
}
JOINING = (DB.ConnectorType.End, DB.ConnectorType.Curve)
# An element's id has had 64 bits since then.
OLDEST_REVIT = 2024


def way_of(way: DB.XYZ) -> Vector:
    return Vector(way.X, way.Y, way.Z)


def metres(point: DB.XYZ) -> Vector:
    return way_of(point) * FOOT


def feet(point: Vector) -> DB.XYZ:
    return DB.XYZ(point.x / FOOT, point.y / FOOT, point.z / FOOT)


def line_in_feet(ends: Pair) -> DB.Line:
    return DB.Line.CreateBound(feet(ends[0]), feet(ends[1]))


def id_of(element: int) -> DB.ElementId:
    return DB.ElementId(Int64(element))


class RollBackOnError(DB.IFailuresPreprocessor):
    """Keeps Revit from stopping at a dialog for each fix that fails."""

    # Python.NET makes a .NET class of it, whose name must be new each time that the module is loaded.
    __namespace__ = f"Plenum{uuid.uuid4().hex}"
    errors: ClassVar[list[str]] = []
    warnings: ClassVar[list[str]] = []

    def PreprocessFailures(self, failuresAccessor: DB.FailuresAccessor) -> DB.FailureProcessingResult:
        for failure in failuresAccessor.GetFailureMessages():
            if failure.GetSeverity() == DB.FailureSeverity.Warning:
                RollBackOnError.warnings.append(failure.GetDescriptionText())
            else:
                RollBackOnError.errors.append(failure.GetDescriptionText())
        if RollBackOnError.errors:
            return DB.FailureProcessingResult.ProceedWithRollBack
        failuresAccessor.DeleteAllWarnings()
        return DB.FailureProcessingResult.Continue


class Revit:
    """The open document as a plenum_model.Model."""

    def __init__(self, document: DB.Document) -> None:
        self.document = document

    def element(self, element: int) -> DB.Element:
        return self.document.GetElement(id_of(element))

    def find(self, tag: str) -> int | None:
        return int(tag) if tag.isdecimal() and self.element(int(tag)) is not None else None

    def export_ids(self, element: int) -> list[str]:
        stored = self.element(element).get_Parameter(DB.BuiltInParameter.IFC_GUID)
        ids = [
            stored.AsString() if stored else None,
            DB.ExportUtils.GetExportId(self.document, id_of(element)).ToString(),
        ]
        return [own for own in ids if own]

    def line(self, element: int) -> Pair | None:
        location = self.element(element).Location
        if not isinstance(location, DB.LocationCurve):
            return None
        return (metres(location.Curve.GetEndPoint(0)), metres(location.Curve.GetEndPoint(1)))

    def meshes(self, geometry: DB.GeometryElement) -> Iterator[DB.Mesh]:
        """A light's beam is a solid too, which no export has."""
        beams = DB.ElementId(DB.BuiltInCategory.OST_LightingFixtureSource)
        for shape in geometry:
            style = self.document.GetElement(shape.GraphicsStyleId)
            if isinstance(style, DB.GraphicsStyle) and style.GraphicsStyleCategory.Id == beams:
                continue
            if isinstance(shape, DB.GeometryInstance):
                yield from self.meshes(shape.GetInstanceGeometry())
            elif isinstance(shape, DB.Solid):
                yield from (face.Triangulate() for face in shape.Faces)
            elif isinstance(shape, DB.Mesh):
                yield shape

    def corners(self, element: int) -> list[Vector]:
        options = DB.Options()
        options.DetailLevel = DB.ViewDetailLevel.Fine
        geometry = self.element(element).get_Geometry(options)
        meshes = self.meshes(geometry) if geometry is not None else []
        return [metres(corner) for mesh in meshes if mesh is not None for corner in mesh.Vertices]

    def is_pinned(self, element: int) -> bool:
        return self.element(element).Pinned

    def type_of(self, element: int) -> int:
        return int(self.element(element).GetTypeId().Value)

    def origin(self, element: int) -> Vector:
        location = self.element(element).Location
        if isinstance(location, DB.LocationPoint):
            return metres(location.Point)
        points = self.line(element) or self.corners(element)
        if not points:
            raise Refused(f"element {element} has no place")
        return points[0]

    def connectors(self, element: int) -> list[DB.Connector]:
        own = self.element(element)
        manager = None
        if isinstance(own, DB.MEPCurve):
            manager = own.ConnectorManager
        elif isinstance(own, DB.FamilyInstance) and own.MEPModel is not None:
            manager = own.MEPModel.ConnectorManager
        found: list[DB.Connector] = list(manager.Connectors) if manager else []
        return [
            one
            for one in found
            if one.ConnectorType == DB.ConnectorType.End and one.Domain != DB.Domain.DomainElectrical
        ]

    def connector(self, port: Port) -> DB.Connector:
        return next(one for one in self.connectors(port.owner) if one.Id == port.number)

    def partner(self, connector: DB.Connector) -> DB.Connector | None:
        """A connector also refers to its system, its insulation and its own element's other end."""
        others: list[DB.Connector] = list(connector.AllRefs) if connector.IsConnected else []
        for other in others:
            is_cover = isinstance(other.Owner, DB.InsulationLiningBase)
            if other.ConnectorType in JOINING and other.Owner.Id != connector.Owner.Id and not is_cover:
                return other
        return None

    def ports(self, element: int) -> list[Port]:
        ports = []
        for connector in self.connectors(element):
            shape = next((name for name, own in SHAPES.items() if own == connector.Shape), None)
            if shape is None:
                continue
            sides = [2.0 * connector.Radius] * 2 if shape == "round" else [connector.Width, connector.Height]
            axes = connector.CoordinateSystem
            section = Section(shape, sides[0] * FOOT, sides[1] * FOOT, way_of(axes.BasisX))
            other = self.partner(connector)
            partner = int(other.Owner.Id.Value) if other else None
            is_on_side = other is not None and other.ConnectorType == DB.ConnectorType.Curve
            ports.append(
                Port(element, connector.Id, metres(connector.Origin), way_of(axes.BasisZ), section, partner, is_on_side)
            )
        return ports

    def flexible(self, element: int) -> Mechanical.FlexDuct | Plumbing.FlexPipe:
        own = self.element(element)
        if not isinstance(own, (Mechanical.FlexDuct, Plumbing.FlexPipe)):
            raise Refused(f"element {element} is not flexible in Revit")
        return own

    def path(self, flexible: int) -> list[Vector]:
        return [metres(point) for point in self.flexible(flexible).Points]

    def disconnect(self, port: Port) -> None:
        connector = self.connector(port)
        if other := self.partner(connector):
            connector.DisconnectFrom(other)

    def connect(self, port: Port, other: Port) -> None:
        self.connector(port).ConnectTo(self.connector(other))

    def delete(self, element: int) -> None:
        dependents = self.element(element).GetDependentElements(DB.ElementClassFilter(DB.FamilyInstance))
        for other in map(self.document.GetElement, dependents):
            if isinstance(other, DB.FamilyInstance) and other.SuperComponent is None and other.Id != id_of(element):
                raise Refused(f"element {other.Id.Value} would be deleted with element {element}")
        self.document.Delete(id_of(element))

    def copy(self, element: int) -> int:
        copies = DB.ElementTransformUtils.CopyElement(self.document, id_of(element), DB.XYZ(0.0, 0.0, 1.0))
        # Its insulation is copied with it.
        kind = type(self.element(element))
        return next(int(copy.Value) for copy in copies if isinstance(self.document.GetElement(copy), kind))

    def move(self, element: int, by: Vector) -> None:
        DB.ElementTransformUtils.MoveElement(self.document, id_of(element), feet(by))
        self.document.Regenerate()

    def set_line(self, straight: int, ends: Pair) -> None:
        location = self.element(straight).Location
        if not isinstance(location, DB.LocationCurve):
            raise Refused(f"element {straight} is no straight in Revit")
        location.Curve = line_in_feet(ends)
        self.document.Regenerate()

    def set_path(self, flexible: int, points: list[Vector]) -> None:
        listed = List[DB.XYZ]()
        for point in points:
            listed.Add(feet(point))
        self.flexible(flexible).Points = listed
        self.document.Regenerate()

    def resize(self, duct: int, section: Section) -> None:
        own = self.element(duct)
        if not isinstance(own, Mechanical.Duct):
            raise Refused(f"element {duct} would need another size, and is no duct")
        if own.DuctType.Shape != SHAPES[section.shape]:
            types: list[Mechanical.DuctType] = list(
                DB.FilteredElementCollector(self.document).OfClass(Mechanical.DuctType)
            )
            fitting = [one for one in types if one.Shape == SHAPES[section.shape]]
            if not fitting:
                raise Refused(f"the model has no type of {section.shape} duct")
            own.DuctType = fitting[0]
        if section.shape == "round":
            own.get_Parameter(DB.BuiltInParameter.RBS_CURVE_DIAMETER_PARAM).Set(section.width / FOOT)
        else:
            own.get_Parameter(DB.BuiltInParameter.RBS_CURVE_WIDTH_PARAM).Set(section.width / FOOT)
            own.get_Parameter(DB.BuiltInParameter.RBS_CURVE_HEIGHT_PARAM).Set(section.height / FOOT)
        self.document.Regenerate()

    def rotate(self, element: int, axis: Pair, radians: float) -> None:
        DB.ElementTransformUtils.RotateElement(self.document, id_of(element), line_in_feet(axis), radians)
        self.document.Regenerate()

    def made(self, fitting: DB.FamilyInstance) -> int:
        self.document.Regenerate()
        return int(fitting.Id.Value)

    def new_elbow(self, port: Port, other: Port) -> int:
        return self.made(self.document.Create.NewElbowFitting(self.connector(port), self.connector(other)))

    def new_transition(self, port: Port, other: Port) -> int:
        return self.made(self.document.Create.NewTransitionFitting(self.connector(port), self.connector(other)))

    def new_takeoff(self, port: Port, host: int, of_type: int) -> int:
        trunk = self.element(host)
        if not isinstance(trunk, DB.MEPCurve):
            raise Refused(f"element {host} is no straight in Revit")
        takeoff = self.document.Create.NewTakeoffFitting(self.connector(port), trunk)
        if takeoff.GetTypeId() != id_of(of_type):
            takeoff.ChangeTypeId(id_of(of_type))
        return self.made(takeoff)

    def seat(self, terminal: int, host: int) -> None:
        if not Mechanical.MechanicalUtils.ConnectAirTerminalOnDuct(self.document, id_of(terminal), id_of(host)):
            raise Refused(f"Revit does not join element {terminal} to its duct")

    def insulation(self, element: int) -> list[DB.InsulationLiningBase]:
        ids = self.element(element).GetDependentElements(DB.ElementClassFilter(DB.InsulationLiningBase))
        return [own for own in map(self.document.GetElement, ids) if isinstance(own, DB.InsulationLiningBase)]

    def insulate(self, element: int, like: int) -> None:
        present = [type(cover) for cover in self.insulation(element)]
        for cover in self.insulation(like):
            if (
                isinstance(cover, (Mechanical.DuctInsulation, Mechanical.DuctLining, Plumbing.PipeInsulation))
                and type(cover) not in present
            ):
                type(cover).Create(self.document, id_of(element), cover.GetTypeId(), cover.Thickness)

    @contextmanager
    def transaction(self, name: str) -> Iterator[list[str]]:
        transaction = DB.Transaction(self.document, name)
        transaction.Start()
        RollBackOnError.errors.clear()
        RollBackOnError.warnings.clear()
        options = transaction.GetFailureHandlingOptions().SetFailuresPreprocessor(RollBackOnError())
        transaction.SetFailureHandlingOptions(options.SetClearAfterRollback(True))
        try:
            yield RollBackOnError.warnings
            if transaction.Commit() != DB.TransactionStatus.Committed:
                raise Refused("Revit refused it: " + "; ".join(RollBackOnError.errors))
        finally:
            if not transaction.HasEnded():
                transaction.RollBack()

    @contextmanager
    def one_undo(self, name: str, keep: bool) -> Iterator[None]:
        group = DB.TransactionGroup(self.document, name)
        group.Start()
        try:
            yield
            if keep:
                group.Assimilate()
        finally:
            if not group.HasEnded():
                group.RollBack()


def run(application: UI.UIApplication, folder: Path) -> None:
    """Asks whether to apply the folder's fixes or only to try them, and writes the report beside them."""
    if int(application.Application.VersionNumber) < OLDEST_REVIT:
        UI.TaskDialog.Show("Plenum", f"This script needs Revit {OLDEST_REVIT} or later.")
        return
    if application.ActiveUIDocument is None:
        UI.TaskDialog.Show("Plenum", "Open the model that the fixes are for.")
        return
    question = UI.TaskDialog("Plenum")
    question.MainInstruction = f"Apply the fixes in {folder}?"
    question.MainContent = UNTRIED
    question.AddCommandLink(UI.TaskDialogCommandLinkId.CommandLink1, "Dry run: try them, and change nothing")
    question.AddCommandLink(UI.TaskDialogCommandLinkId.CommandLink2, "Apply them, as one step to undo")
    question.CommonButtons = UI.TaskDialogCommonButtons.Cancel
    answer = question.Show()
    if answer not in (UI.TaskDialogResult.CommandLink1, UI.TaskDialogResult.CommandLink2):
        return
    model = Revit(application.ActiveUIDocument.Document)
    try:
        report = apply(model, (folder / "fixes.json").read_text("utf-8"), answer == UI.TaskDialogResult.CommandLink1)
    except Refused as cause:
        UI.TaskDialog.Show("Plenum", f"Nothing was changed: {cause}.")
        return
    (folder / "report.txt").write_text(report.text(), "utf-8")
    UI.TaskDialog.Show("Plenum", f"{report.summary()}\nThe report is in {folder / 'report.txt'}.")
