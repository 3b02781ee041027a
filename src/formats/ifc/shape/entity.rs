//! Reading one geometric entity: its attributes in metres and radians, or a fault that names it.

use crate::formats::ifc::axes::{axes, frame, vector};
use crate::formats::ifc::lite::class_named;
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::units::Units;
use crate::formats::ifc::value::{Number, Value};
use crate::geometry::modelling::{CHORD, Flaw};
use crate::geometry::{Affine, Vec3};
use crate::model::length::LONGEST;
use std::cell::{Cell, RefCell};
use std::f64::consts::TAU;

/// The deepest that entities may refer to each other. Shapes mapped to their own limit need about half of it.
const MAX_DEPTH: u32 = 200;
/// The most entities that one element is made from, counting each use. It stops a shape that multiplies.
const MAX_READS: u32 = 20_000_000;

/// What could not be made.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub entity: u32,
    /// In upper case.
    pub kind: String,
    pub cause: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} #{} {}", class_named(&self.kind).name, self.entity, self.cause)
    }
}

pub type Made<T> = Result<T, Fault>;

/// The reading of one element.
pub struct Source<'a> {
    pub step: &'a StepFile,
    pub units: Units,
    reads: Cell<u32>,
    /// Those that the shape was made in spite of.
    pub faults: RefCell<Vec<Fault>>,
    /// What was made as IFC says, though its exporter may have meant more.
    pub doubts: RefCell<Vec<Fault>>,
}

impl<'a> Source<'a> {
    pub fn new(step: &'a StepFile, units: Units) -> Self {
        Self { step, units, reads: Cell::new(0), faults: RefCell::default(), doubts: RefCell::default() }
    }

    pub fn entity(&self, id: u32) -> Made<Entity<'_>> {
        let root = Entity { source: self, id, kind: "", values: Default::default(), depth: 0, chord: CHORD };
        root.open(id)
    }

    pub fn is_exhausted(&self) -> bool {
        self.reads.get() > MAX_READS
    }

    /// Notes a fault, so that the rest of the shape can still be checked.
    pub fn survive<T>(&self, made: Made<T>) -> Option<T> {
        made.map_err(|fault| self.faults.borrow_mut().push(fault)).ok()
    }
}

pub struct Entity<'a> {
    pub source: &'a Source<'a>,
    pub id: u32,
    /// The type name, in upper case.
    pub kind: &'a str,
    /// Parsed on first use, since meshes are read another way.
    values: std::cell::OnceCell<Value>,
    depth: u32,
    /// How close chords must keep to its curves. It is less within something that will be enlarged.
    pub chord: f64,
}

impl<'a> Entity<'a> {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { entity: self.id, kind: self.kind.into(), cause: cause.into() }
    }

    pub fn unsupported(&self) -> Fault {
        self.fault("is of a kind that Plenum cannot use there")
    }

    /// Names this entity as the one with the flaw.
    pub fn blame<T>(&self, made: Result<T, Flaw>) -> Made<T> {
        made.map_err(|flaw| self.fault(flaw))
    }

    fn lacks(&self, what: &str, attribute: usize) -> Fault {
        self.fault(format!("lacks {what} as its attribute {}", attribute + 1))
    }

    pub fn at(&self, attribute: usize) -> &Value {
        self.values.get_or_init(|| self.source.step.get(self.id)).at(attribute)
    }

    /// Another entity, which this one needs.
    pub fn open(&self, id: u32) -> Made<Self> {
        let source = self.source;
        source.reads.set(source.reads.get().saturating_add(1));
        match source.step.type_of(id) {
            "" => Err(self.fault(format!("refers to #{id}, which is not in the file"))),
            _ if self.depth == MAX_DEPTH => Err(self.fault("is part of a cycle, or is nested too deep")),
            _ if source.is_exhausted() => Err(self.fault("is used more often than any real shape needs")),
            kind => Ok(Self { source, id, kind, values: Default::default(), depth: self.depth + 1, chord: self.chord }),
        }
    }

    pub fn follow(&self, attribute: usize) -> Made<Self> {
        self.open(self.at(attribute).reference().ok_or_else(|| self.lacks("a reference", attribute))?)
    }

    /// As [`Entity::follow`], for the next link of a chain that may be of any length.
    pub fn follow_chain(&self, attribute: usize) -> Made<Self> {
        self.follow(attribute).map(|next| Self { depth: self.depth, ..next })
    }

    pub fn follow_all(&self, attribute: usize) -> impl Iterator<Item = Made<Self>> + '_ {
        self.at(attribute).references().map(|id| self.open(id))
    }

    /// The entity, to be made finely enough for `map` to enlarge it.
    pub fn mapped_by(self, map: &Affine) -> Self {
        let axes = map.matrix3;
        let most = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3::length).into_iter().fold(0.0, f64::max);
        if (most - 1.0).abs() < 1e-9 { self } else { Self { chord: self.chord / most, ..self } }
    }

    pub fn metres(&self) -> f64 {
        self.source.units.metres()
    }

    pub fn length_or(&self, attribute: usize, absent: f64) -> f64 {
        self.at(attribute).number().map_or(absent, |number| number * self.metres())
    }

    /// A length that must be above zero.
    pub fn size(&self, attribute: usize) -> Made<f64> {
        let size = Some(self.length_or(attribute, 0.0)).filter(|&size| size > 0.0 && size < LONGEST);
        size.ok_or_else(|| self.lacks("a size above zero", attribute))
    }

    pub fn sizes<const N: usize>(&self, attributes: [usize; N]) -> Made<[f64; N]> {
        let mut sizes = [0.0; N];
        for (size, attribute) in sizes.iter_mut().zip(attributes) {
            *size = self.size(attribute)?;
        }
        Ok(sizes)
    }

    /// Radians in the unit of these angles. A file that names none means degrees if they are too large for radians.
    pub fn radians(&self, angles: &[f64]) -> f64 {
        let are_degrees = angles.iter().any(|angle| angle.abs() > TAU * 1.01);
        self.source.units.angle.unwrap_or(if are_degrees { TAU / 360.0 } else { 1.0 })
    }

    /// Zero if it is absent.
    pub fn angle(&self, attribute: usize) -> f64 {
        self.at(attribute).number().map_or(0.0, |angle| angle * self.radians(&[angle]))
    }

    /// True unless it is said to be false.
    pub fn flag(&self, attribute: usize) -> bool {
        self.at(attribute).text() != "F"
    }

    /// The point that one of its values refers to.
    pub fn point_in(&self, value: &Value) -> Made<Vec3> {
        let point = vector(self.source.step, value).map(|point| point * self.metres());
        point
            .filter(|point| point.abs().max_element() < LONGEST)
            .ok_or_else(|| self.fault("has a point that is unusable"))
    }

    pub fn point(&self, attribute: usize) -> Made<Vec3> {
        self.point_in(self.at(attribute))
    }

    pub fn points(&self, attribute: usize) -> Made<Vec<Vec3>> {
        self.at(attribute).items().iter().map(|value| self.point_in(value)).collect()
    }

    /// The points of the `IfcCartesianPointList` that is its first attribute.
    pub fn point_list(&self) -> Made<Vec<Vec3>> {
        let id = self.source.step.references(self.id).next();
        let list = self.open(id.ok_or_else(|| self.lacks("a reference", 0))?)?;
        let width = if list.kind == "IFCCARTESIANPOINTLIST2D" { 2 } else { 3 };
        let numbers = list.numbers::<f64>(0)?;
        if numbers.len() % width != 0 || !numbers.iter().all(|number| (number * self.metres()).abs() < LONGEST) {
            return Err(list.fault("has a point that is unusable"));
        }
        let point = |parts: &[f64]| Vec3::new(parts[0], parts[1], parts.get(2).copied().unwrap_or_default());
        Ok(numbers.chunks(width).map(|parts| point(parts) * self.metres()).collect())
    }

    pub fn numbers<T: Number>(&self, attribute: usize) -> Made<Vec<T>> {
        self.source.step.numbers(self.id, attribute).ok_or_else(|| self.lacks_numbers(attribute))
    }

    pub fn lacks_numbers(&self, attribute: usize) -> Fault {
        self.lacks("a list of numbers", attribute)
    }

    pub fn optional_direction(&self, attribute: usize) -> Option<Vec3> {
        vector(self.source.step, self.at(attribute))?.try_normalize()
    }

    pub fn direction(&self, attribute: usize) -> Made<Vec3> {
        self.optional_direction(attribute).ok_or_else(|| self.lacks("a direction", attribute))
    }

    /// An absent placement is the identity.
    pub fn axes(&self, attribute: usize) -> Affine {
        axes(self.source.step, self.metres(), self.at(attribute))
    }

    /// This entity as an `IfcCartesianTransformationOperator`, in two dimensions or three.
    pub fn operator(&self) -> Made<Affine> {
        let is_flat = self.kind.contains("2D");
        let z = if is_flat { None } else { self.optional_direction(4) };
        let [x, y] = [0, 1].map(|attribute| self.optional_direction(attribute));
        let x = if is_flat { x.or(y.map(|y| y.cross(Vec3::Z))) } else { x };
        let frame = frame(self.point(2)?, z, x);
        let scale = self.at(3).number().unwrap_or(1.0);
        let scale_at = |attribute: usize| self.at(attribute).number().unwrap_or(scale);
        let mut scales =
            if is_flat { Vec3::new(scale, scale_at(4), scale) } else { Vec3::new(scale, scale_at(5), scale_at(6)) };
        // In space the second axis defaults to Y, even where that makes a mirror image.
        if y.or((!is_flat).then_some(Vec3::Y)).is_some_and(|y| y.dot(frame.matrix3.y_axis) < -1e-9) {
            scales.y = -scales.y;
        }
        if scales.abs().min_element() == 0.0 {
            return Err(self.fault("has a scale of zero"));
        }
        Ok(frame * Affine::from_scale(scales))
    }
}
