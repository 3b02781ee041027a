//! A viewpoint as a `.bcfv` file.

use super::Version;
use super::xml::{DECLARATION, field, is_global_id, wrap};
use crate::review::framing::FIELD_OF_VIEW;
use crate::review::viewpoint::{Bitmap, Colouring, Viewpoint};
use rustc_hash::FxHashMap;

/// The fields of view that 2.1 can hold.
const FIELDS_OF_VIEW_2_1: [f64; 2] = [45.0, 60.0];
/// For a viewpoint from 2.1, which does not give the shape of its view. Its one angle holds both ways.
const USUAL_ASPECT: f64 = 1.0;
pub const HINTS: [&str; 3] = ["SpacesVisible", "SpaceBoundariesVisible", "OpeningsVisible"];

/// By GlobalId, the element's id in its authoring tool.
pub type Tags<'a> = FxHashMap<&'a str, &'a str>;

/// Makes a viewpoint one that `version` can hold. Returns whether it now shows something else.
/// `overview` is the camera for one that has none.
pub fn fit(view: &mut Viewpoint, version: Version, overview: &Viewpoint) -> bool {
    let before = (view.has_camera(), view.field_of_view);
    match version {
        Version::V2_1 => {
            view.field_of_view =
                view.field_of_view.map(|angle| angle.clamp(FIELDS_OF_VIEW_2_1[0], FIELDS_OF_VIEW_2_1[1]))
        }
        Version::V3_0 if !view.has_camera() => {
            view.eye = overview.eye;
            view.direction = overview.direction;
            view.up = overview.up;
        }
        Version::V3_0 => {}
    }
    before != (view.has_camera(), view.field_of_view)
}

fn vector(name: &str, [x, y, z]: [f64; 3]) -> String {
    format!("<{name}><X>{x}</X><Y>{y}</Y><Z>{z}</Z></{name}>\n")
}

fn components(ids: &[String], tags: &Tags) -> String {
    let component = |id: &String| {
        if is_global_id(id) {
            let tag = field("AuthoringToolId", tags.get(id.as_str()).unwrap_or(&""));
            format!("<Component IfcGuid=\"{id}\">{}</Component>\n", tag.trim_end())
        } else {
            wrap("Component", field("AuthoringToolId", id).trim_end())
        }
    };
    ids.iter().map(component).collect()
}

fn what_is_shown(view: &Viewpoint, version: Version, tags: &Tags) -> String {
    let hint = |(name, is_on): (&str, bool)| format!(" {name}=\"{is_on}\"");
    let hints = view
        .hints
        .map(|hints| format!("<ViewSetupHints{}/>\n", HINTS.into_iter().zip(hints).map(hint).collect::<String>()));
    let hints = hints.unwrap_or_default();
    let (before, within) = if version == Version::V3_0 { ("", hints.as_str()) } else { (hints.as_str(), "") };
    let colour = |Colouring { colour, elements }: &Colouring| {
        let is_colour = matches!(colour.len(), 6 | 8) && colour.bytes().all(|digit| digit.is_ascii_hexdigit());
        let list = Some(components(elements, tags)).filter(|list| is_colour && !list.is_empty())?;
        let list = if version == Version::V3_0 { wrap("Components", &list) } else { list };
        Some(format!("<Color Color=\"{}\">\n{list}</Color>\n", colour.to_uppercase()))
    };
    let exceptions = wrap("Exceptions", &components(&view.exceptions, tags));
    [
        before,
        &wrap("Selection", &components(&view.selected, tags)),
        &format!("<Visibility DefaultVisibility=\"{}\">{within}{exceptions}</Visibility>\n", !view.hides_the_rest),
        &wrap("Coloring", &view.colouring.iter().filter_map(colour).collect::<String>()),
    ]
    .concat()
}

fn camera(view: &Viewpoint, version: Version) -> String {
    if !view.has_camera() {
        return String::new();
    }
    let (name, lens) = match view.height {
        Some(height) => ("OrthogonalCamera", field("ViewToWorldScale", &height.to_string())),
        None => ("PerspectiveCamera", field("FieldOfView", &view.field_of_view.unwrap_or(FIELD_OF_VIEW).to_string())),
    };
    let aspect = view.aspect.unwrap_or(USUAL_ASPECT).to_string();
    let parts = [
        vector("CameraViewPoint", view.eye),
        vector("CameraDirection", view.direction),
        vector("CameraUpVector", view.up),
        lens,
        field("AspectRatio", if version == Version::V3_0 { &aspect } else { "" }),
    ];
    wrap(name, &parts.concat())
}

/// `bitmap_files` names the file of each of the viewpoint's bitmaps.
pub fn visinfo(view: &Viewpoint, bitmap_files: &[String], version: Version, tags: &Tags) -> String {
    let pairs = |name: &str, [first, second]: [&str; 2], list: &[[[f64; 3]; 2]]| -> String {
        list.iter().map(|&[a, b]| wrap(name, &(vector(first, a) + &vector(second, b)))).collect()
    };
    let bitmap = |(bitmap, file): (&Bitmap, &String)| {
        let ending = bitmap.picture.ending();
        let format =
            if version == Version::V3_0 { field("Format", ending) } else { field("Bitmap", &ending.to_uppercase()) };
        let place = vector("Location", bitmap.location) + &vector("Normal", bitmap.normal) + &vector("Up", bitmap.up);
        wrap("Bitmap", &[format, field("Reference", file), place, field("Height", &bitmap.height.to_string())].concat())
    };
    let bitmaps: String = view.bitmaps.iter().zip(bitmap_files).map(bitmap).collect();
    let body = [
        wrap("Components", &what_is_shown(view, version, tags)),
        camera(view, version),
        wrap("Lines", &pairs("Line", ["StartPoint", "EndPoint"], &view.lines)),
        wrap("ClippingPlanes", &pairs("ClippingPlane", ["Location", "Direction"], &view.planes)),
        if version == Version::V3_0 { wrap("Bitmaps", &bitmaps) } else { bitmaps },
    ];
    format!("{DECLARATION}<VisualizationInfo Guid=\"{}\">\n{}</VisualizationInfo>\n", view.guid, body.concat())
}
