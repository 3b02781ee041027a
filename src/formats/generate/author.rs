//! One IFC4 file in the making.

use super::bay::STOREY_HEIGHT;
use crate::formats::ifc::write::writer::{Ref, Writer, list};
use crate::geometry::primitives::profile_axes;
use crate::geometry::{Mat3, Pose, Quat, Soup, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub const HEADER: &str = "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('Synthetic model from plenum generate'),'2;1');\n";

#[derive(Clone, Copy, Debug)]
pub enum Section {
    /// Width and height.
    Rectangle(f64, f64),
    /// Radius.
    Round(f64),
    /// Width and depth.
    Steel(f64, f64),
}

/// An element that has been written.
#[derive(Clone, Debug)]
pub struct Made {
    pub entity: Ref,
    pub id: String,
}

/// What an element is, apart from its shape.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub storey: usize,
    /// Empty for none.
    pub system: &'static str,
}

pub struct Author {
    pub writer: Writer,
    pub count: usize,
    name: &'static str,
    random: fastrand::Rng,
    context: Ref,
    /// Each storey, with what it contains.
    storeys: Vec<(Ref, Vec<Ref>)>,
    systems: BTreeMap<&'static str, Vec<Ref>>,
    maps: FxHashMap<String, Ref>,
    ports: BTreeMap<u32, Vec<Ref>>,
}

/// The frame at `origin` whose Z runs along `axis`, with X and Y as a profile has them.
fn frame_along(origin: Vec3, axis: Vec3) -> Pose {
    let [x, y] = profile_axes(axis);
    Pose::from_parts(origin, Quat::from_mat3(&Mat3::from_cols(x, y, axis)))
}

impl Author {
    pub fn new(name: &'static str, seed: u64, storeys: usize) -> Self {
        let mut writer = Writer::new(0, 1.0, "\n");
        let origin = writer.axes(&Pose::IDENTITY);
        let context = writer.add(format_args!("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{origin},$)"));
        let random = fastrand::Rng::with_seed(seed ^ xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
        let (systems, maps, ports) = Default::default();
        let mut author = Self { writer, count: 0, name, random, context, storeys: Vec::new(), systems, maps, ports };
        let units = ["IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)", "IFCSIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.)"]
            .map(|unit| author.writer.add(unit));
        let units = author.writer.add(format_args!("IFCUNITASSIGNMENT({})", list(units)));
        let project = author.rooted("IFCPROJECT", format_args!("'Hospital',$,$,$,$,({context}),{units}"));
        let ground = author.writer.placement(None, &Pose::IDENTITY);
        let building = author.rooted("IFCBUILDING", format_args!("'Hospital',$,$,{ground},$,$,.ELEMENT.,$,$,$"));
        for level in 0..storeys {
            let height = level as f64 * STOREY_HEIGHT;
            let place = author.writer.placement(Some(ground), &Pose::from_translation(Vec3::Z * height));
            let height = author.writer.length(height);
            let storey = author
                .rooted("IFCBUILDINGSTOREY", format_args!("'Level {}',$,$,{place},$,$,.ELEMENT.,{height}", level + 1));
            author.storeys.push((storey, Vec::new()));
        }
        author.relate("IFCRELAGGREGATES", project, list([building]));
        author.relate("IFCRELAGGREGATES", building, list(author.storeys.iter().map(|(storey, _)| storey)));
        author
    }

    fn global_id(&mut self) -> String {
        const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
        (0..22).map(|place| char::from(DIGITS[self.random.u8(..if place == 0 { 4 } else { 64 }) as usize])).collect()
    }

    /// An entity with a GlobalId. `rest` starts at its name.
    fn rooted(&mut self, class: &str, rest: std::fmt::Arguments) -> Ref {
        let id = self.global_id();
        self.writer.add(format_args!("{class}('{id}',$,{rest})"))
    }

    pub fn relate(&mut self, class: &str, first: impl std::fmt::Display, second: impl std::fmt::Display) {
        self.rooted(class, format_args!("$,$,{first},{second}"));
    }

    fn shape(&mut self, kind: &str, item: Ref) -> Ref {
        let body = self.writer.add(format_args!("IFCSHAPEREPRESENTATION({},'Body','{kind}',({item}))", self.context));
        self.writer.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({body}))"))
    }

    fn extrusion(&mut self, section: Section, length: f64) -> Ref {
        let size = |metres: f64| self.writer.length(metres);
        let profile = match section {
            Section::Rectangle(width, height) => {
                format!("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{},{})", size(width), size(height))
            }
            Section::Round(radius) => format!("IFCCIRCLEPROFILEDEF(.AREA.,$,$,{})", size(radius)),
            Section::Steel(width, depth) => {
                format!("IFCISHAPEPROFILEDEF(.AREA.,$,$,{},{},0.01,0.016,$,$,$)", size(width), size(depth))
            }
        };
        let profile = self.writer.share(profile);
        let up = self.writer.direction(&[0.0, 0.0, 1.0]);
        let solid = self.writer.add(format!("IFCEXTRUDEDAREASOLID({profile},$,{up},{})", self.writer.length(length)));
        self.shape("SweptSolid", solid)
    }

    fn element(&mut self, label: Label, pose: &Pose, shape: Ref) -> Made {
        self.count += 1;
        let id = self.global_id();
        let place = self.writer.placement(None, pose);
        let tag = 100_000 + self.count;
        let rest = match label.class {
            "IFCCOVERING" if label.system.is_empty() => ".CEILING.",
            "IFCCOVERING" => ".INSULATION.",
            "IFCDOOR" => "$,$,$,$,$",
            _ => "$",
        };
        let entity = self
            .writer
            .add(format_args!("{}('{id}',$,'{}',$,$,{place},{shape},'{tag}',{rest})", label.class, label.name));
        self.storeys[label.storey].1.push(entity);
        if !label.system.is_empty() {
            self.systems.entry(label.system).or_default().push(entity);
        }
        Made { entity, id }
    }

    /// A section extruded from one point to another.
    pub fn prism(&mut self, label: Label, section: Section, [from, to]: [Vec3; 2]) -> Made {
        let shape = self.extrusion(section, from.distance(to));
        self.element(label, &frame_along(from, (to - from).normalize()), shape)
    }

    /// A copy of the shape called `key`, which `make` builds the first time.
    pub fn copy(&mut self, label: Label, pose: &Pose, key: String, make: impl FnOnce() -> Soup) -> Made {
        let item = self.maps.get(&key).copied().unwrap_or_else(|| {
            let (mesh, origin, zero) =
                (self.writer.face_set(&make(), false), self.writer.axes(&Pose::IDENTITY), self.writer.point(&[0.0; 3]));
            let body = self
                .writer
                .add(format_args!("IFCSHAPEREPRESENTATION({},'Body','Tessellation',({mesh}))", self.context));
            let map = self.writer.add(format_args!("IFCREPRESENTATIONMAP({origin},{body})"));
            let target = self.writer.add(format_args!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{zero},$,$)"));
            self.writer.add(format_args!("IFCMAPPEDITEM({map},{target})"))
        });
        self.maps.insert(key, item);
        let shape = self.shape("MappedRepresentation", item);
        self.element(label, pose, shape)
    }

    pub fn opening(&mut self, host: &Made, section: Section, [from, to]: [Vec3; 2]) -> Ref {
        let shape = self.extrusion(section, from.distance(to));
        let place = self.writer.placement(None, &frame_along(from, (to - from).normalize()));
        let opening = self.rooted("IFCOPENINGELEMENT", format_args!("'Opening',$,$,{place},{shape},$,.OPENING."));
        self.relate("IFCRELVOIDSELEMENT", host.entity, opening);
        opening
    }

    /// Joins two elements by a pair of ports at `point`.
    pub fn connect(&mut self, a: &Made, b: &Made, point: Vec3) {
        let place = self.writer.placement(None, &Pose::from_translation(point));
        let [first, second] = [a, b].map(|owner| {
            let port = self.rooted("IFCDISTRIBUTIONPORT", format_args!("$,$,$,{place},$,$,$,$"));
            self.ports.entry(owner.entity.0).or_default().push(port);
            port
        });
        self.relate("IFCRELCONNECTSPORTS", first, format_args!("{second},$"));
    }

    /// Numbered lines across X and lettered lines across Y.
    pub fn grid(&mut self, xs: &[f64], ys: &[f64]) {
        let right = xs[xs.len() - 1] + 2.0;
        let top = ys[ys.len() - 1] + 2.0;
        let mut axis = |name: String, ends: [[f64; 2]; 2]| {
            let ends = ends.map(|end| self.writer.point(&end));
            let line = self.writer.add(format_args!("IFCPOLYLINE({})", list(ends)));
            self.writer.add(format_args!("IFCGRIDAXIS('{name}',{line},.T.)"))
        };
        let letters = |index: usize| char::from(b'A' + (index % 26) as u8).to_string().repeat(index / 26 + 1);
        let numbered = list(xs.iter().enumerate().map(|(i, &x)| axis((i + 1).to_string(), [[x, -2.0], [x, top]])));
        let lettered = list(ys.iter().enumerate().map(|(j, &y)| axis(letters(j), [[-2.0, y], [right, y]])));
        let place = self.writer.placement(None, &Pose::IDENTITY);
        let grid = self.rooted("IFCGRID", format_args!("'Grid',$,$,{place},$,{numbered},{lettered},$,$"));
        self.storeys[0].1.push(grid);
    }

    /// The file's name and text.
    pub fn finish(mut self) -> (String, String) {
        for (storey, contents) in
            std::mem::take(&mut self.storeys).into_iter().filter(|(_, contents)| !contents.is_empty())
        {
            self.relate("IFCRELCONTAINEDINSPATIALSTRUCTURE", list(contents), storey);
        }
        for (name, members) in std::mem::take(&mut self.systems) {
            let system = self.rooted("IFCDISTRIBUTIONSYSTEM", format_args!("'{name}',$,$,$,$"));
            self.relate("IFCRELASSIGNSTOGROUP", list(members), format_args!("$,{system}"));
        }
        for (owner, ports) in std::mem::take(&mut self.ports) {
            self.relate("IFCRELNESTS", Ref(owner), list(ports));
        }
        let name = format!("{}.ifc", self.name);
        let header = format!(
            "{HEADER}FILE_NAME('{name}','2026-01-01T00:00:00',(''),(''),'Plenum','Plenum','');\nFILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;\n"
        );
        (name, header + &self.writer.text + "ENDSEC;\nEND-ISO-10303-21;\n")
    }
}
