//! Writing the openings as a model of provisions for voids, which an architect can link in.

use super::writer::{Ref, Writer, list, quoted, real};
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::receipt::Receipt;
use crate::geometry::{Pose, Quat, Vec3};
use crate::model::length::Units;
use crate::model::{Building, File, MapConversion, global_id};
use crate::review::Ledger;
use crate::review::openings::Entry;
use std::collections::BTreeMap;
use std::path::Path;

const DESCRIPTION: &str = "Provisions for voids from Plenum";
const RECEIPT: &str = ".plenum-openings";

#[derive(Clone, Copy, PartialEq)]
enum Schema {
    Ifc2x3,
    Ifc4,
    Ifc4x3,
}

/// Writes them to `path`, which may be an untouched earlier file of this kind and no other model.
pub fn save(building: &Building, ledger: &Ledger, entries: &[Entry], path: &Path) -> Result<()> {
    if building.files.iter().any(|file| files::same_file(&file.path, path)) {
        return Err(Error::file(path, "it is one of the open models; choose another name"));
    }
    Receipt::read(path.with_file_name(RECEIPT)).write(&[(path, text(building, ledger, entries).as_bytes())])
}

/// In the schema and the coordinates of the model that has most of the hosts.
pub fn text(building: &Building, ledger: &Ledger, entries: &[Entry]) -> String {
    let hosted = |index: &usize| {
        let count = entries.iter().filter(|entry| building.element(entry.opening.host).file as usize == *index).count();
        (!building.files[*index].is_typed(), count)
    };
    let no_model = File::typed(Default::default(), Default::default());
    let model = (0..building.files.len()).rev().max_by_key(hosted).map_or(&no_model, |index| &building.files[index]);
    let mut author = Author::new(model);
    let mut by_storey = BTreeMap::<_, Vec<Ref>>::new();
    for entry in entries {
        // A provision keeps its GlobalId for as long as its oldest penetration lasts.
        let oldest = entry.records.first().map(|&index| ledger.records[index].stable_key());
        let key = format!("{} {}", oldest.unwrap_or_else(|| entry.mark.clone()), entry.opening.repeat);
        by_storey
            .entry(building.floors.sort_key(&entry.storey))
            .or_default()
            .push(author.provision(building, entry, &key));
    }
    for ((_, name), provisions) in by_storey {
        let entry = entries.iter().find(|entry| entry.storey == name && entry.is_above_storey);
        let level = entry.map(|entry| entry.opening.obb.center - Vec3::Z * entry.elevation);
        author.storey(name, level, provisions);
    }
    author.finish()
}

struct Author {
    writer: Writer,
    schema: Schema,
    /// The site stands where the model has it. Revit brings a far model home by its site.
    site_from_world: Pose,
    /// Keeps the ids of two buildings' provisions apart.
    salt: String,
    /// Only IFC2X3 needs an owner history.
    owner: String,
    context: Ref,
    ground: Ref,
    building: Ref,
    storeys: Vec<Ref>,
}

impl Author {
    fn new(model: &File) -> Self {
        let schema = match model.model.schema.to_uppercase() {
            name if name.starts_with("IFC2X") => Schema::Ifc2x3,
            name if name.starts_with("IFC4X3") => Schema::Ifc4x3,
            _ => Schema::Ifc4,
        };
        let georeference = &model.model.georeference;
        let mut writer = Writer::new(0, 1.0, "\n");
        let as_pose =
            |system: &MapConversion| Pose::from_parts(system.origin.into(), Quat::from_rotation_z(system.angle));
        let world = writer.axes(&georeference.world_system.as_ref().map_or(Pose::IDENTITY, as_pose));
        let context = writer.add(format_args!("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{world},$)"));
        let site = georeference.site();
        let ground = writer.placement(None, &site);
        let owner = if schema == Schema::Ifc2x3 { owner_history(&mut writer).to_string() } else { "$".into() };
        let mut author = Self {
            writer,
            schema,
            site_from_world: (model.world_from_file() * site).inverse(),
            salt: model.key.clone(),
            owner,
            context,
            ground,
            building: Ref(0),
            storeys: Vec::new(),
        };
        author.begin_project(georeference.map.as_ref());
        author
    }

    fn begin_project(&mut self, map: Option<&MapConversion>) {
        let metre = self.writer.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)");
        let radian = self.writer.add("IFCSIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.)");
        let units = self.writer.add(format_args!("IFCUNITASSIGNMENT(({metre},{radian}))"));
        let project = self.rooted("IFCPROJECT", "", &format!("'Openings',$,$,$,$,({}),{units}", self.context));
        let site = self.rooted("IFCSITE", "", &format!("'Site',$,$,{},$,$,.ELEMENT.,$,$,$,$,$", self.ground));
        self.ground = self.writer.placement(Some(self.ground), &Pose::IDENTITY);
        self.building = self.rooted("IFCBUILDING", "", &format!("'Building',$,$,{},$,$,.ELEMENT.,$,$,$", self.ground));
        self.rooted("IFCRELAGGREGATES", "site", &format!("$,$,{project},({site})"));
        self.rooted("IFCRELAGGREGATES", "building", &format!("$,$,{site},({})", self.building));

        let Some(map) = map else { return };
        let [east, north, height] = map.origin.map(real);
        let [x, y, scale] = [map.angle.cos(), map.angle.sin(), map.scale[0]].map(real);
        if self.schema == Schema::Ifc2x3 {
            let lengths = [("Eastings", east), ("Northings", north), ("OrthogonalHeight", height)];
            let ratios = [("XAxisAbscissa", x), ("XAxisOrdinate", y), ("Scale", scale)];
            let lengths = lengths.map(|(name, value)| (name, format!("IFCLENGTHMEASURE({value})")));
            let ratios = ratios.map(|(name, value)| (name, format!("IFCREAL({value})")));
            self.properties(site, "", "ePSet_MapConversion", [lengths, ratios].concat());
            self.properties(
                site,
                "",
                "ePSet_ProjectedCRS",
                vec![("Name", format!("IFCLABEL({})", quoted(&map.system)))],
            );
        } else {
            let system = self.writer.add(format_args!("IFCPROJECTEDCRS({},$,$,$,$,$,{metre})", quoted(&map.system)));
            self.writer
                .add(format!("IFCMAPCONVERSION({},{system},{east},{north},{height},{x},{y},{scale})", self.context));
        }
    }

    /// An entity whose GlobalId follows from its class and `key`. `rest` starts at its name.
    fn rooted(&mut self, class: &str, key: &str, rest: &str) -> Ref {
        let id = global_id(&format!("{} {class} {key}", self.salt));
        self.writer.add(format!("{class}('{id}',{},{rest})", self.owner))
    }

    fn properties(&mut self, owner: Ref, key: &str, name: &str, values: Vec<(&str, String)>) {
        let add =
            |(name, value): (&str, String)| self.writer.add(format!("IFCPROPERTYSINGLEVALUE('{name}',$,{value},$)"));
        let properties = list(values.into_iter().map(add).collect::<Vec<_>>());
        let key = format!("{key} {name}");
        let set = self.rooted("IFCPROPERTYSET", &key, &format!("'{name}',$,{properties}"));
        self.rooted("IFCRELDEFINESBYPROPERTIES", &key, &format!("$,$,({owner}),{set}"));
    }

    fn shape(&mut self, size: Vec3, is_round: bool) -> Ref {
        let [width, height, radius, depth] =
            [size.x, size.y, size.x / 2.0, size.z].map(|size| self.writer.length(size));
        let middle = self.writer.share("IFCCARTESIANPOINT((0.,0.))".into());
        let centred = self.writer.share(format!("IFCAXIS2PLACEMENT2D({middle},$)"));
        let profile = self.writer.share(match is_round {
            true => format!("IFCCIRCLEPROFILEDEF(.AREA.,$,{centred},{radius})"),
            false => format!("IFCRECTANGLEPROFILEDEF(.AREA.,$,{centred},{width},{height})"),
        });
        let start = self.writer.axes(&Pose::from_translation(Vec3::NEG_Z * size.z / 2.0));
        let way = self.writer.direction(&[0.0, 0.0, 1.0]);
        let solid = self.writer.add(format_args!("IFCEXTRUDEDAREASOLID({profile},{start},{way},{depth})"));
        let body = self.writer.add(format!("IFCSHAPEREPRESENTATION({},'Body','SweptSolid',({solid}))", self.context));
        self.writer.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({body}))"))
    }

    fn provision(&mut self, building: &Building, entry: &Entry, key: &str) -> Ref {
        let opening = &entry.opening;
        let size = opening.size();
        let pose = self.site_from_world * Pose::from_parts(opening.obb.center, Quat::from_mat3(&opening.obb.axes));
        let place = self.writer.placement(Some(self.ground), &pose);
        let shape = self.shape(size, opening.is_round);
        let mark = quoted(&entry.mark);
        let purpose = quoted(&format!("For {}", entry.services_in_words(building, Units::Millimetres)));
        let (class, object_type, last, set) = match self.schema {
            Schema::Ifc2x3 => ("IFCBUILDINGELEMENTPROXY", "'PROVISIONFORVOID'", "$", "Pset_ProvisionForVoid"),
            Schema::Ifc4 => {
                ("IFCBUILDINGELEMENTPROXY", "$", ".PROVISIONFORVOID.", "Pset_BuildingElementProxyProvisionForVoid")
            }
            Schema::Ifc4x3 => ("IFCVIRTUALELEMENT", "$", ".PROVISIONFORVOID.", "Pset_ProvisionForVoid"),
        };
        let provision =
            self.rooted(class, key, &format!("{mark},{purpose},{object_type},{place},{shape},{mark},{last}"));

        let length = |metres: f64| format!("IFCPOSITIVELENGTHMEASURE({})", self.writer.length(metres));
        let label = |text: &str| format!("IFCLABEL({})", quoted(text));
        let shape_name = if self.schema == Schema::Ifc4x3 { "VoidShape" } else { "Shape" };
        let mut values = match opening.is_round {
            true => vec![(shape_name, label("Round")), ("Diameter", length(size.x))],
            false => vec![(shape_name, label("Rectangle")), ("Width", length(size.x)), ("Height", length(size.y))],
        };
        values.extend([("Depth", length(size.z)), ("System", label(&entry.systems(building)))]);
        self.properties(provision, key, set, values);
        let host = building.facts(opening.host);
        let review = vec![
            ("Status", label(entry.status.name())),
            ("Host", label(host.label())),
            ("HostGlobalId", label(&host.id)),
        ];
        self.properties(provision, key, "Plenum_Opening", review);
        provision
    }

    /// `level` is a point at the storey's elevation. Those with no storey stand in the building itself.
    fn storey(&mut self, name: &str, level: Option<Vec3>, provisions: Vec<Ref>) {
        let mut container = self.building;
        if !name.is_empty() {
            let height = level.map_or(0.0, |point| self.site_from_world.transform_point(point).z);
            let place = self.writer.placement(Some(self.ground), &Pose::from_translation(Vec3::Z * height));
            let rest = format!("{},$,$,{place},$,$,.ELEMENT.,{}", quoted(name), self.writer.length(height));
            container = self.rooted("IFCBUILDINGSTOREY", name, &rest);
            self.storeys.push(container);
        }
        self.rooted("IFCRELCONTAINEDINSPATIALSTRUCTURE", name, &format!("$,$,{},{container}", list(provisions)));
    }

    fn finish(mut self) -> String {
        if !self.storeys.is_empty() {
            self.rooted("IFCRELAGGREGATES", "storeys", &format!("$,$,{},{}", self.building, list(&self.storeys)));
        }
        let schema = match self.schema {
            Schema::Ifc2x3 => "IFC2X3",
            Schema::Ifc4 => "IFC4",
            Schema::Ifc4x3 => "IFC4X3_ADD2",
        };
        let now = jiff::Timestamp::now().strftime("%FT%T");
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('{DESCRIPTION}'),'2;1');\n\
             FILE_NAME('','{now}',(''),(''),'Plenum','Plenum','');\nFILE_SCHEMA(('{schema}'));\nENDSEC;\nDATA;\n\
             {}ENDSEC;\nEND-ISO-10303-21;\n",
            self.writer.text
        )
    }
}

fn owner_history(writer: &mut Writer) -> Ref {
    let person = writer.add("IFCPERSON($,'Unknown',$,$,$,$,$,$)");
    let maker = writer.add("IFCORGANIZATION($,'Plenum',$,$,$)");
    let user = writer.add(format_args!("IFCPERSONANDORGANIZATION({person},{maker},$)"));
    let program = writer.add(format!("IFCAPPLICATION({maker},'{}','Plenum','Plenum')", env!("CARGO_PKG_VERSION")));
    writer.add(format!("IFCOWNERHISTORY({user},{program},$,.ADDED.,$,$,$,{})", jiff::Timestamp::now().as_second()))
}
