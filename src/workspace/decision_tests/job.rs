//! A job on disk, with models that are written from lists of boxes.

use crate::formats::bcf::{self, Version};
use crate::formats::ifc::Loader;
use crate::geometry::{Quat, Vec3};
use crate::review::listing::groups::Grouping;
use crate::review::{Cause, Choice, Comment, Entry, Record, Status};
use crate::testing::write;
use crate::workspace::{Draft, Workspace};
use std::path::{Path, PathBuf};

/// The ducts are this far apart along X.
pub const PITCH: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Part {
    pub class: &'static str,
    pub id: String,
    pub tag: String,
    pub min: Vec3,
    pub max: Vec3,
}

impl Part {
    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by, ..self.clone() }
    }

    pub fn widened(&self, width: f64) -> Self {
        Self { max: self.max.with_x(self.min.x + width), ..self.clone() }
    }

    /// The part before the cut across Y, which keeps the id, and the part after it.
    pub fn cut_at(&self, y: f64, new_id: &str) -> [Self; 2] {
        let after = Self { id: new_id.into(), tag: new_id.into(), min: self.min.with_y(y), ..self.clone() };
        [Self { max: self.max.with_y(y), ..self.clone() }, after]
    }
}

/// It runs along Y, 100 mm up into its beam.
pub fn duct(index: usize) -> Part {
    let min = Vec3::new(PITCH * index as f64, -4.0, 2.7);
    Part {
        class: "IFCDUCTSEGMENT",
        id: format!("duct{index}"),
        tag: format!("10{index}"),
        min,
        max: min + Vec3::new(0.4, 6.0, 0.4),
    }
}

pub fn beam(index: usize) -> Part {
    let min = Vec3::new(PITCH * index as f64 - 1.0, 0.0, 3.0);
    Part {
        class: "IFCBEAM",
        id: format!("beam{index}"),
        tag: format!("20{index}"),
        min,
        max: min + Vec3::new(2.4, 0.3, 0.5),
    }
}

pub fn three(part: impl Fn(usize) -> Part) -> Vec<Part> {
    (0..3).map(part).collect()
}

pub fn global_id(id: &str) -> String {
    format!("0{id:_>21}")
}

pub fn model(parts: &[Part]) -> String {
    model_on_map(parts, None)
}

/// With a `map`, the file's own origin is there and its axes are turned by that many degrees.
pub fn model_on_map(parts: &[Part], map: Option<(Vec3, f64)>) -> String {
    let mut text = "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','2026-01-05T09:00:00',(''),(''),'','','');\n\
        FILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;\n#1=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n#2=IFCUNITASSIGNMENT((#1));\n\
        #3=IFCCARTESIANPOINT((0.,0.,0.));\n#4=IFCAXIS2PLACEMENT3D(#3,$,$);\n#5=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#4,$);\n\
        #6=IFCPROJECT('0Project00000000000000',$,'Job',$,$,$,$,(#5),#2);\n#7=IFCDIRECTION((0.,0.,1.));\n#8=IFCLOCALPLACEMENT($,#4);\n"
        .to_owned();
    let (origin, degrees) = map.unwrap_or_default();
    let (sin, cos) = degrees.to_radians().sin_cos();
    text += &format!("#9=IFCDIRECTION(({cos:.12},{:.12},0.));\n", -sin);
    if map.is_some() {
        let Vec3 { x, y, z } = origin + Vec3::new(500_000.0, 5_400_000.0, 0.0);
        text += &format!(
            "#10=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$);\n#11=IFCMAPCONVERSION(#5,#10,{x:.6},{y:.6},{z:.6},{cos:.12},{sin:.12},$);\n"
        );
    }
    for (index, part) in parts.iter().enumerate() {
        let [a, b, c, d, e, f, g] = std::array::from_fn(|step| 100 + index * 10 + step);
        let size = part.max - part.min;
        let foot =
            Quat::from_rotation_z(-degrees.to_radians()) * (part.min.midpoint(part.max).with_z(part.min.z) - origin);
        text += &format!(
            "#{a}=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{:.6},{:.6});\n#{b}=IFCCARTESIANPOINT(({:.6},{:.6},{:.6}));\n\
            #{c}=IFCAXIS2PLACEMENT3D(#{b},#7,#9);\n#{d}=IFCEXTRUDEDAREASOLID(#{a},#{c},#7,{:.6});\n\
            #{e}=IFCSHAPEREPRESENTATION(#5,'Body','SweptSolid',(#{d}));\n#{f}=IFCPRODUCTDEFINITIONSHAPE($,$,(#{e}));\n\
            #{g}={}('{}',$,'part',$,$,#8,#{f},'{}',$);\n",
            size.x,
            size.y,
            foot.x,
            foot.y,
            foot.z,
            size.z,
            part.class,
            global_id(&part.id),
            part.tag
        );
    }
    text + "ENDSEC;\nEND-ISO-10303-21;\n"
}

pub struct Job {
    pub folder: tempfile::TempDir,
    pub path: PathBuf,
}

impl Job {
    /// Three ducts in `hvac.ifc`, through three beams in `steel.ifc`.
    pub fn new() -> Self {
        Self::of(&[("hvac.ifc", model(&three(duct))), ("steel.ifc", model(&three(beam)))])
    }

    pub fn of(models: &[(&str, String)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let job = Self { path: folder.path().join("job.plenum"), folder };
        let paths: Vec<PathBuf> = models.iter().map(|(name, text)| job.write(name, text)).collect();
        crate::testing::open(&paths).save(&job.path).unwrap();
        job
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        std::fs::create_dir_all(self.folder.path().join(name).parent().unwrap()).unwrap();
        write(self.folder.path(), name, text)
    }

    pub fn open(&self) -> Workspace {
        self.open_after(|_| {})
    }

    pub fn open_after(&self, change: impl FnOnce(&mut Draft)) -> Workspace {
        let mut draft = Draft::of_files(std::slice::from_ref(&self.path)).unwrap();
        change(&mut draft);
        Workspace::open(draft, &Loader::default()).unwrap()
    }

    pub fn save(&self, mut workspace: Workspace) -> Workspace {
        workspace.settle();
        workspace.save(&self.path).unwrap();
        workspace
    }

    /// Opens it, changes it and saves it.
    pub fn change(&self, change: impl FnOnce(&mut Workspace)) -> Workspace {
        let mut workspace = self.open();
        change(&mut workspace);
        self.save(workspace)
    }

    /// Swaps in a new export of the model with this key, and saves.
    pub fn replace(&self, key: &str, text: &str) -> Workspace {
        let path = self.write(&format!("{key}-{:x}.ifc", xxhash_rust::xxh3::xxh3_64(text.as_bytes())), text);
        self.save(self.open_after(|draft| draft.replace(Path::new(key), &path).unwrap()))
    }

    /// Approves the first clash, and gives the second a comment and the third an assignee.
    pub fn reviewed(self) -> Self {
        self.change(|workspace| {
            workspace.decide(0, Choice::Status(Status::Approved));
            workspace.comment(1, "Sleeve it");
            workspace.decide(2, Choice::Assignee("Steel".into()));
        });
        self
    }
}

impl Workspace {
    /// The index of the record of the clash that is now at this beam.
    pub fn index_at(&self, place: usize) -> usize {
        let is_there = |record: &Record| {
            let is_live = record.both().is_some() && !matches!(record.status, Status::Missing | Status::Resolved);
            is_live
                && beam(place).min.x < record.seen.point[0]
                && record.seen.point[0] < beam(place).max.x
                && record.seen.point[2] < 4.0
        };
        let found: Vec<usize> =
            self.ledger().listed().filter(|(_, record)| is_there(record)).map(|(index, _)| index).collect();
        assert_eq!(found.len(), 1, "at beam {place}: {:#?}", self.overview());
        found[0]
    }

    pub fn at(&self, place: usize) -> &Record {
        &self.ledger().records[self.index_at(place)]
    }

    pub fn overview(&self) -> Vec<String> {
        let line = |record: &Record| {
            format!("{} {} {} {:?}", record.number, record.status.name(), record.a.id, record.seen.point)
        };
        self.ledger().listed().map(|(_, record)| line(record)).collect()
    }

    pub fn decide(&mut self, place: usize, choice: Choice) {
        let index = self.index_at(place);
        let entry = Entry::now("Reviewer", choice, Cause::Decision);
        self.editor().review("Decide", &[index], |ledger| _ = ledger.decide_on(index, entry));
        self.settle();
    }

    pub fn comment(&mut self, place: usize, text: &str) {
        let index = self.index_at(place);
        self.editor().review("Comment", &[index], |ledger| {
            ledger.records[index].decided.comments.push(Comment::now("Reviewer", text))
        });
    }

    pub fn bcf(&self, version: Version) -> Vec<u8> {
        let listed = self.ledger().listed().map(|(index, _)| index);
        bcf::write(&crate::formats::Report { most_pictures: 0, ..self.work().report(listed, Grouping::None) }, version)
            .unwrap()
    }

    /// Fails unless the three clashes have their numbers and what [`Job::reviewed`] gave them.
    #[track_caller]
    pub fn assert_reviewed(&self) {
        assert_eq!([0, 1, 2].map(|place| self.at(place).number), [1, 2, 3], "{:#?}", self.overview());
        assert_eq!(self.at(0).status, Status::Approved);
        assert_eq!((self.at(1).decided.comments.len(), self.at(2).decided.assignee.as_str()), (1, "Steel"));
    }
}
