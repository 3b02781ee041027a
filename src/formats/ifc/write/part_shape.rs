//! The body of a new part: an extrusion for a straight, and a mesh for a fitting.

use super::writer::{Ref, Writer, list};
use crate::formats::ifc::step::StepFile;
use crate::geometry::{Pose, Solid, Soup, Vec2};
use crate::model::{Contour, Part, PartKind, Profile};

/// The type of the representation, and its one item. `frame` is the part's place in the world, at its first port.
pub(in crate::formats::ifc) fn body(
    writer: &mut Writer,
    step: &StepFile,
    part: &Part,
    solid: &Solid,
    frame: &Pose,
) -> (&'static str, Ref) {
    if part.kind == PartKind::Straight {
        let profile = profile(writer, &part.ports[0].profile);
        let start = writer.axes(&Pose::IDENTITY);
        let (way, length) = frame.inverse_transform_point(part.ports[1].center).normalize_and_length();
        let way = writer.direction(&way.to_array());
        let extrusion = format!("IFCEXTRUDEDAREASOLID({profile},{start},{way},{})", writer.length(length));
        return ("SweptSolid", writer.add(extrusion));
    }
    let vertices = solid.vertices().map(|vertex| frame.inverse_transform_point(vertex)).collect();
    mesh(writer, step, &Soup { vertices, triangles: solid.shape.triangles.to_vec() })
}

/// A mesh as the file's schema has them.
pub(in crate::formats::ifc) fn mesh(writer: &mut Writer, step: &StepFile, soup: &Soup) -> (&'static str, Ref) {
    if step.is_ifc2x3() {
        ("Brep", writer.faceted_brep(soup))
    } else {
        ("Tessellation", writer.face_set(soup, step.schema().starts_with("IFC4X")))
    }
}

fn profile(writer: &mut Writer, profile: &Profile) -> Ref {
    let middle = writer.share("IFCCARTESIANPOINT((0.,0.))".into());
    let centred = writer.share(format!("IFCAXIS2PLACEMENT2D({middle},$)"));
    let [width, height, radius] = [profile.width, profile.height, profile.width / 2.0].map(|size| writer.length(size));
    let outline = |inset: f64| profile.outline(profile.steps(), inset);
    let entity = match (profile.contour, profile.wall) {
        (Contour::Round, None) if profile.is_circle() => format!("IFCCIRCLEPROFILEDEF(.AREA.,$,{centred},{radius})"),
        (Contour::Round, Some(wall)) if profile.is_circle() => {
            format!("IFCCIRCLEHOLLOWPROFILEDEF(.AREA.,$,{centred},{radius},{})", writer.length(wall))
        }
        (Contour::Round, None) => format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{})", ring(writer, outline(0.0))),
        (Contour::Round, Some(wall)) => {
            let [outer, inner] = [0.0, wall].map(|inset| ring(writer, outline(inset)));
            format!("IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,{outer},({inner}))")
        }
        (Contour::Channel, Some(wall)) => {
            let corners = outline(0.0).into_iter().chain(outline(wall).into_iter().rev()).collect();
            format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{})", ring(writer, corners))
        }
        (Contour::Rectangle, Some(wall)) => {
            format!("IFCRECTANGLEHOLLOWPROFILEDEF(.AREA.,$,{centred},{width},{height},{},$,$)", writer.length(wall))
        }
        (Contour::Rectangle | Contour::Channel, None) => {
            format!("IFCRECTANGLEPROFILEDEF(.AREA.,$,{centred},{width},{height})")
        }
    };
    writer.share(entity)
}

fn ring(writer: &mut Writer, mut corners: Vec<Vec2>) -> Ref {
    const SAME_POINT: f64 = 1e-7;
    corners.dedup_by(|a, b| a.distance(*b) < SAME_POINT);
    let first = corners[0];
    corners.pop_if(|last| last.distance(first) < SAME_POINT);
    let points: Vec<Ref> = corners.iter().map(|corner| writer.point(&corner.to_array())).collect();
    writer.add(format_args!("IFCPOLYLINE({})", list(points.iter().chain(points.first()))))
}
