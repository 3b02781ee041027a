//! Writing STEP entities.

use crate::geometry::{Pose, Soup, Vec3};
use crate::model::length::round_to;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The longest that an `IfcLabel` may be.
const LONGEST_LABEL: usize = 255;

/// A reference to an entity, which displays as `#number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ref(pub u32);

impl std::fmt::Display for Ref {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A STEP real, which always has a point.
pub fn real(value: f64) -> String {
    let text = if value.abs() < 1e3 { round_to(value, 12) } else { round_to(value, 7) }.to_string();
    if text.contains('.') { text } else { text + "." }
}

/// Writes letters beyond ASCII as STEP escapes, which read the same whatever the file's encoding.
pub fn escaped(text: &str) -> String {
    let escape = |letter: char| match u32::from(letter) {
        ..0x80 => letter.to_string(),
        code @ ..0x1_0000 => format!("\\X2\\{code:04X}\\X0\\"),
        code => format!("\\X4\\{code:08X}\\X0\\"),
    };
    text.chars().map(escape).collect()
}

/// A STEP string, of no more than a label's length.
pub fn quoted(text: &str) -> String {
    let plain: String = text.chars().filter(|letter| !letter.is_control()).take(LONGEST_LABEL).collect();
    format!("'{}'", escaped(&plain.replace('\\', "\\\\").replace('\'', "''")))
}

/// A STEP list.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

/// Numbers and collects new entities. Lengths go in as metres.
pub struct Writer {
    pub text: String,
    last_id: u32,
    unit: f64,
    line_end: &'static str,
    shared: FxHashMap<String, Ref>,
}

impl Writer {
    pub fn new(last_id: u32, unit: f64, line_end: &'static str) -> Self {
        Self { text: String::new(), last_id, unit, line_end, shared: FxHashMap::default() }
    }

    pub fn add(&mut self, entity: impl std::fmt::Display) -> Ref {
        self.last_id += 1;
        write!(self.text, "#{}={entity};{}", self.last_id, self.line_end).expect("a string takes any text");
        Ref(self.last_id)
    }

    /// A number for an entity that is written some other way.
    pub fn reserve(&mut self) -> Ref {
        self.last_id += 1;
        Ref(self.last_id)
    }

    /// As [`Writer::add`], but writes equal entities only once.
    pub fn share(&mut self, entity: String) -> Ref {
        self.shared.get(&entity).copied().unwrap_or_else(|| {
            let id = self.add(&entity);
            self.shared.insert(entity, id);
            id
        })
    }

    pub fn length(&self, metres: f64) -> String {
        real(round_to(metres / self.unit, 8))
    }

    fn coordinates(&self, parts: &[f64]) -> String {
        list(parts.iter().map(|&part| self.length(part)))
    }

    /// A point of two or three coordinates.
    pub fn point(&mut self, parts: &[f64]) -> Ref {
        self.add(format!("IFCCARTESIANPOINT({})", self.coordinates(parts)))
    }

    pub fn direction(&mut self, parts: &[f64]) -> Ref {
        self.share(format!("IFCDIRECTION({})", list(parts.iter().map(|&part| real(part)))))
    }

    pub fn axes(&mut self, pose: &Pose) -> Ref {
        let origin = self.point(&pose.translation.to_array());
        let [z, x] = [Vec3::Z, Vec3::X].map(|axis| self.direction(&(pose.rotation * axis).to_array()));
        self.add(format_args!("IFCAXIS2PLACEMENT3D({origin},{z},{x})"))
    }

    pub fn placement(&mut self, parent: Option<Ref>, pose: &Pose) -> Ref {
        let axes = self.axes(pose);
        self.add(format_args!("IFCLOCALPLACEMENT({},{axes})", parent.map_or("$".into(), |parent| parent.to_string())))
    }

    /// An `IfcTriangulatedFaceSet`, which IFC2X3 lacks. Since IFC4X1 a list of points has a second attribute, for tags.
    pub fn face_set(&mut self, soup: &Soup, has_tags: bool) -> Ref {
        let points = list(soup.vertices.iter().map(|vertex| self.coordinates(&vertex.to_array())));
        let points = self.add(format_args!("IFCCARTESIANPOINTLIST3D({points}{})", if has_tags { ",$" } else { "" }));
        let faces = list(soup.triangles.iter().map(|triangle| list(triangle.map(|i| i + 1))));
        self.add(format_args!("IFCTRIANGULATEDFACESET({points},$,$,{faces},$)"))
    }

    pub fn faceted_brep(&mut self, soup: &Soup) -> Ref {
        let points: Vec<Ref> = soup.vertices.iter().map(|vertex| self.point(&vertex.to_array())).collect();
        let mut faces = Vec::new();
        for triangle in &soup.triangles {
            let ring = self.add(format_args!("IFCPOLYLOOP({})", list(triangle.map(|i| points[i as usize]))));
            let bound = self.add(format_args!("IFCFACEOUTERBOUND({ring},.T.)"));
            faces.push(self.add(format_args!("IFCFACE(({bound}))")));
        }
        let shell = self.add(format_args!("IFCCLOSEDSHELL({})", list(faces)));
        self.add(format_args!("IFCFACETEDBREP({shell})"))
    }
}
