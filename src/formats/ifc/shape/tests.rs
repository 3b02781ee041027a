//! Each kind of shape, held to its volume and its surface by formula. The item is always #100, in metres.

use crate::geometry::{Solid, Soup, Vec3};
use crate::testing::*;
use std::f64::consts::{PI, TAU};
use std::path::Path;

/// The manual's promise.
const WITHIN: f64 = 0.0005;

/// Lets a test write a point or a direction in place: `P(0.,0.,1.)` and `D(1.,0.)`, and any other entity as
/// `<CIRCLE(#4,1.)>`.
fn expanded(item: &str) -> String {
    let mut text = item.to_owned();
    for (short, long) in [("P(", "CARTESIANPOINT"), ("D(", "DIRECTION")] {
        let starts =
            |text: &str| text.match_indices(short).map(|(at, _)| at).find(|&at| text[..at].ends_with(['(', ',']));
        while let Some(at) = starts(&text) {
            let end = at + text[at..].find(')').unwrap();
            text.replace_range(at..=end, &format!("<{long}({})>", &text[at + 1..=end]));
        }
    }
    let mut entities = String::new();
    for id in 1000.. {
        let Some(end) = text.find('>') else { break };
        let start = text[..end].rfind('<').unwrap();
        entities += &format!("#{id}=IFC{};\n", &text[start + 1..end]);
        text.replace_range(start..=end, &format!("#{id}"));
    }
    format!("{entities}#100=IFC{text};")
}

fn model(item: &str) -> String {
    void_with(&expanded(item)).replace("'SweptSolid',(#23)", "'SweptSolid',(#100)").replace("(0.,0.,4.)", "(0.,0.,0.)")
}

fn made(item: &str) -> Solid {
    let (model, solids) =
        crate::formats::ifc::read(Path::new("a.ifc"), model(item).into(), &|_| {}).unwrap().into_solids();
    assert!(model.skipped.is_empty(), "{:?} in {item}", model.skipped);
    solids[0].clone()
}

/// Triangles that are all within [`WITHIN`] of a surface enclose its volume to within that much of a coat.
#[track_caller]
fn check(item: &str, volume: f64, area: f64) -> Solid {
    let solid = made(item);
    let mesh = solid.shape.mesh();
    let soup = Soup { vertices: mesh.vertices.to_vec(), triangles: mesh.indices.clone() };
    assert!(mesh.is_closed(), "{item} is open");
    let slack = (area * WITHIN * 0.7).min(volume * 0.02);
    assert!((soup.volume() - volume).abs() <= slack, "{item}: volume {} is not {volume}", soup.volume());
    assert!((soup.area() / area - 1.0).abs() < 0.004, "{item}: area {} is not {area}", soup.area());
    solid
}

#[track_caller]
fn check_profile(profile: &str, area: f64, perimeter: f64) -> Solid {
    check(&format!("EXTRUDEDAREASOLID(<{profile}>,#4,#7,2.)"), 2.0 * area, 2.0 * (area + perimeter))
}

/// `distance` gives how far a point is from the true surface.
#[track_caller]
fn assert_close(solid: &Solid, distance: impl Fn(Vec3) -> f64) {
    let samples = |[a, b, c]: [Vec3; 3]| [a, a.midpoint(b), b.midpoint(c), c.midpoint(a), (a + b + c) / 3.0];
    let worst = solid.triangles().flat_map(samples).map(|point| distance(point).abs()).fold(0.0, f64::max);
    assert!(worst <= WITHIN, "{worst} m off");
}

#[test]
fn plain_profiles() {
    check_profile("RECTANGLEPROFILEDEF(.AREA.,$,$,3.,2.)", 6.0, 10.0);
    check_profile("ROUNDEDRECTANGLEPROFILEDEF(.AREA.,$,$,3.,2.,1.)", 2.0 + PI, 2.0 + TAU);
    check_profile("RECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,3.,2.,0.5,$,0.5)", 3.0 + PI / 4.0, 12.0 + PI);
    check_profile("CIRCLEPROFILEDEF(.AREA.,$,$,1.)", PI, TAU);
    check_profile("CIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,1.,0.5)", 0.75 * PI, 3.0 * PI);
    check_profile("ELLIPSEPROFILEDEF(.AREA.,$,$,2.,1.)", TAU, 9.688_448);
    check_profile("TRAPEZIUMPROFILEDEF(.AREA.,$,$,5.,2.,4.,3.)", 14.0, 16.0);
    check_profile("CENTERLINEPROFILEDEF(.AREA.,$,<POLYLINE((P(0.,0.),P(2.,0.),P(2.,3.)))>,0.2)", 1.0, 10.4);
    let square = "<RECTANGLEPROFILEDEF(.AREA.,$,<AXIS2PLACEMENT2D(P(2.,0.),$)>,1.,1.)>";
    let mirrored = format!("<MIRROREDPROFILEDEF(.AREA.,$,{square},*,$)>");
    assert_near(
        check_profile(&format!("COMPOSITEPROFILEDEF(.AREA.,$,({square},{mirrored}),$)"), 2.0, 8.0).tight_bounds().min.x,
        -2.5,
        1e-9,
    );
    let stretch = "<CARTESIANTRANSFORMATIONOPERATOR2DNONUNIFORM($,$,P(0.,0.),2.,3.)>";
    check_profile(&format!("DERIVEDPROFILEDEF(.AREA.,$,{square},{stretch},$)"), 6.0, 10.0);
}

#[test]
fn steel_profiles() {
    // A fillet of radius r adds r² (1 − π/4) of area, and takes r (2 − π/2) off the outline.
    let [gain, cut] = [0.04 * (1.0 - PI / 4.0), 0.2 * (2.0 - PI / 2.0)];
    check_profile("ISHAPEPROFILEDEF(.AREA.,$,$,2.,4.,0.2,0.3,0.2,$,$)", 1.88 + 4.0 * gain, 15.6 - 4.0 * cut);
    check_profile(
        "ISHAPEPROFILEDEF(.AREA.,$,$,2.,4.,0.2,0.3,$,$,0.1)",
        1.88,
        15.6 + 3.6 * (1.0 / 0.1f64.cos() - 1.0 - 0.1f64.tan()),
    );
    check_profile("ASYMMETRICISHAPEPROFILEDEF(.AREA.,$,$,2.,4.,0.2,0.3,$,1.,0.5,$,$,$,$,$)", 1.74, 13.6);
    let angle = check_profile("LSHAPEPROFILEDEF(.AREA.,$,$,4.,2.,0.3,0.2,0.2,$)", 1.71 - gain, 12.0 - 3.0 * cut);
    let channel =
        check_profile("USHAPEPROFILEDEF(.AREA.,$,$,4.,2.,0.2,0.3,0.2,$,$)", 1.88 + 2.0 * gain, 15.6 - 2.0 * cut);
    let tee =
        check_profile("TSHAPEPROFILEDEF(.AREA.,$,$,4.,2.,0.2,0.3,0.2,$,$,$,$)", 1.34 + 2.0 * gain, 12.0 - 2.0 * cut);
    let lipped = check_profile("CSHAPEPROFILEDEF(.AREA.,$,$,4.,2.,0.2,0.7,$)", 1.72, 17.6);
    let zed = check_profile("ZSHAPEPROFILEDEF(.AREA.,$,$,4.,2.,0.2,0.3,$,$)", 1.88, 15.6);
    for (solid, [x, y]) in
        [(angle, [-0.9, -1.0]), (channel, [-0.9, 0.5]), (tee, [0.9, 1.9]), (lipped, [-0.9, 0.5]), (zed, [-1.5, 1.9])]
    {
        assert!(
            solid.contains(Vec3::new(x, y, 1.0)) && !solid.contains(Vec3::new(-x, if x == 0.9 { -y } else { y }, 1.0))
        );
    }
}

#[test]
fn profiles_of_curves() {
    let closed = |curve: &str| format!("ARBITRARYCLOSEDPROFILEDEF(.AREA.,$,<{curve}>)");
    let half_disc = [PI / 2.0, PI + 2.0];
    let list = "<CARTESIANPOINTLIST2D(((1.,0.),(0.,1.),(-1.,0.)))>";
    let arc = |trims: &str, same_sense: &str| {
        let chord = "<COMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,<POLYLINE((P(-1.,0.),P(1.,0.)))>)>";
        format!(
            "COMPOSITECURVE(({chord},<COMPOSITECURVESEGMENT(.CONTINUOUS.,{same_sense},<TRIMMEDCURVE(<CIRCLE(#4,1.)>,{trims},.PARAMETER.)>)>),.F.)"
        )
    };
    let spline = "RATIONALBSPLINECURVEWITHKNOTS(2,(P(1.,0.),P(1.,1.),P(0.,1.),P(-1.,1.),P(-1.,0.)),.UNSPECIFIED.,.F.,.F.,\
        (3,2,3),(0.,1.,2.),.UNSPECIFIED.,(1.,0.70710678,1.,0.70710678,1.))";
    for curve in [
        format!("INDEXEDPOLYCURVE({list},(IFCARCINDEX((1,2,3)),IFCLINEINDEX((3,1))),$)"),
        arc("(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(3.14159265359)),.T.", ".T."),
        arc("(IFCPARAMETERVALUE(180.)),(IFCPARAMETERVALUE(0.)),.F.", ".F."),
        arc("(P(-1.,0.)),(P(1.,0.)),.F.", ".T."),
        spline.into(),
    ] {
        let solid = check_profile(&closed(&curve), half_disc[0], half_disc[1]);
        assert_close(&solid, |point| {
            (1.0 - point.truncate().length()).abs().min(point.y.abs()).min(1.0 - (point.z - 1.0).abs())
        });
    }
    check_profile(
        "ARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,<POLYLINE((P(-2.,-2.),P(-2.,2.),P(2.,2.),P(2.,-2.)))>,(<CIRCLE(#4,1.)>))",
        16.0 - PI,
        16.0 + TAU,
    );
}

#[test]
fn round_things_are_within_half_a_millimetre_at_any_radius() {
    for radius in [0.004f64, 0.1, 3.0, 400.0] {
        let rod = made(&format!("EXTRUDEDAREASOLID(<CIRCLEPROFILEDEF(.AREA.,$,$,{radius:?})>,#4,#7,2.)"));
        assert_close(&rod, |point| (radius - point.truncate().length()).min(1.0 - (point.z - 1.0).abs()));
    }
    for radius in [0.01f64, 0.3, 4.0] {
        assert_close(&made(&format!("SPHERE(#4,{radius:?})")), |point| point.length() - radius);
        let ring = made(&format!("SWEPTDISKSOLID(<CIRCLE(#4,{:?})>,{radius:?},$,$,$)", radius * 1.5));
        assert_close(&ring, |point| (point.truncate().length() - radius * 1.5).hypot(point.z) - radius);
    }
    let small = "<SHAPEREPRESENTATION(#5,'Body','CSG',(<SPHERE(#4,0.01)>))>";
    let enlarged = made(&format!(
        "MAPPEDITEM(<REPRESENTATIONMAP(#4,{small})>,<CARTESIANTRANSFORMATIONOPERATOR3D($,$,#3,100.,$)>)"
    ));
    assert_close(&enlarged, |point| point.length() - 1.0);
}

#[test]
fn extrusions_and_revolutions() {
    let square = |side: f64| format!("<RECTANGLEPROFILEDEF(.AREA.,$,$,{side:?},{side:?})>");
    check(&format!("EXTRUDEDAREASOLID({},#4,D(0.,3.,-4.),5.)", square(1.0)), 4.0, 20.0);
    check(&format!("EXTRUDEDAREASOLIDTAPERED({},#4,#7,4.,{})", square(8.0), square(2.0)), 112.0, 168.0);
    let tube = |radius: f64| format!("<CIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,{radius:?},0.5)>");
    check(&format!("EXTRUDEDAREASOLIDTAPERED({},#4,#7,4.,{})", tube(4.0), tube(1.0)), 9.0 * PI, 49.5 * PI);
    let axis = "<AXIS1PLACEMENT(P(2.,0.,0.),#8)>";
    check(&format!("REVOLVEDAREASOLID({},#4,{axis},1.5)", square(1.0)), 3.0, 14.0);
    check(
        &format!("REVOLVEDAREASOLID(<CIRCLEPROFILEDEF(.AREA.,$,$,1.)>,#4,{axis},6.283185307)"),
        4.0 * PI * PI,
        8.0 * PI * PI,
    );
    let narrow = "<RECTANGLEPROFILEDEF(.AREA.,$,$,1.,0.9)>";
    check(&format!("REVOLVEDAREASOLIDTAPERED({},#4,{axis},1.5,{narrow})", square(1.0)), 2.85, 13.6);
}

#[test]
fn sweeps_along_curves() {
    let corner = "<POLYLINE((P(0.,0.,0.),P(3.,0.,0.),P(3.,2.,0.),P(3.,2.,2.)))>";
    let pipe = |length: f64| [0.25 * PI * length, PI * length + PI / 2.0];
    for (item, [volume, area]) in [
        (format!("SWEPTDISKSOLID({corner},0.5,$,$,$)"), pipe(7.0)),
        (format!("SWEPTDISKSOLID({corner},0.5,$,0.5,2.)"), pipe(3.5)),
        (format!("SWEPTDISKSOLIDPOLYGONAL({corner},0.5,$,$,$,1.)"), pipe(3.0 + PI)),
        ("SWEPTDISKSOLID(<CIRCLE(#4,2.)>,0.5,$,0.,1.5)".into(), pipe(3.0)),
        ("SWEPTDISKSOLID(<LINE(#3,<VECTOR(#9,2.)>)>,0.5,$,1.,3.)".into(), pipe(4.0)),
        (format!("SWEPTDISKSOLID({corner},0.5,0.3,0.,3.)"), [0.16 * PI * 7.0, 1.6 * PI * 7.0 + 0.32 * PI]),
    ] {
        check(&item, volume, area);
    }
    let flat = "<RECTANGLEPROFILEDEF(.AREA.,$,$,0.2,1.)>";
    let arc = "<TRIMMEDCURVE(<CIRCLE(#4,2.)>,(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(1.5)),.T.,.PARAMETER.)>";
    for (kind, reference, height) in [
        ("FIXEDREFERENCE", "#7", 0.2),
        ("SURFACECURVE", "<PLANE(#4)>", 0.2),
        ("SURFACECURVE", "<CYLINDRICALSURFACE(#4,2.)>", 1.0),
    ] {
        let solid = check(&format!("{kind}SWEPTAREASOLID({flat},$,{arc},$,$,{reference})"), 0.6, 7.6);
        assert_near(solid.tight_bounds().size().z, height, 1e-6);
        // Its end is square to the curve itself, and not to the last chord.
        assert_near(solid.tight_bounds().min.y, 0.0, 1e-5);
    }
}

#[test]
fn primitives_and_booleans() {
    check("BLOCK(#4,1.,2.,3.)", 6.0, 22.0);
    check("RECTANGULARPYRAMID(#4,6.,6.,4.)", 48.0, 96.0);
    check("RIGHTCIRCULARCYLINDER(#4,2.,1.)", TAU, 6.0 * PI);
    check("RIGHTCIRCULARCONE(#4,4.,3.)", 12.0 * PI, 24.0 * PI);
    check("CSGSOLID(<SPHERE(#4,1.)>)", 4.0 * PI / 3.0, 4.0 * PI);
    let with_block = |operator: &str, other: &str| format!("BOOLEANRESULT(.{operator}.,<BLOCK(#4,2.,2.,2.)>,{other})");
    check(&with_block("DIFFERENCE", "<SPHERE(#4,1.)>"), 8.0 - PI / 6.0, 24.0 - PI / 4.0);
    check(&with_block("INTERSECTION", "<SPHERE(#4,1.)>"), PI / 6.0, 1.25 * PI);
    check(&with_block("UNION", "<SPHERE(#4,1.)>"), 8.0 + 7.0 * PI / 6.0, 24.0 + 2.75 * PI);
    let plane = "<PLANE(<AXIS2PLACEMENT3D(P(0.,0.,0.5),$,$)>)>";
    check(&with_block("DIFFERENCE", &format!("<HALFSPACESOLID({plane},.T.)>")), 6.0, 20.0);
    check(&with_block("DIFFERENCE", &format!("<HALFSPACESOLID({plane},.F.)>")), 2.0, 12.0);
    let notch = "<POLYLINE((P(0.,0.),P(1.,0.),P(1.,1.),P(0.,1.),P(0.,0.)))>";
    check(&with_block("DIFFERENCE", &format!("<POLYGONALBOUNDEDHALFSPACE({plane},.F.,#4,{notch})>")), 6.5, 24.0);
}

fn faceted_shell(soup: &Soup) -> String {
    let point = |corner: Vec3| format!("P({:?},{:?},{:?})", corner.x, corner.y, corner.z);
    let face = |triangle: [Vec3; 3]| {
        format!("<FACE((<FACEOUTERBOUND(<POLYLOOP(({}))>,.T.)>))>", triangle.map(point).join(","))
    };
    format!("<CLOSEDSHELL(({}))>", soup.corners().map(face).collect::<Vec<_>>().join(","))
}

#[test]
fn meshes_and_faceted_breps() {
    let outer = faceted_shell(&block_soup([0.0; 3], [3.0; 3]));
    let void = block_soup([1.0; 3], [2.0; 3]);
    for void in [void.clone(), void.inside_out()] {
        let tank = check(&format!("FACETEDBREPWITHVOIDS({outer},({}))", faceted_shell(&void)), 26.0, 60.0);
        assert!(!tank.contains(Vec3::splat(1.5)));
    }
    check(&format!("SHELLBASEDSURFACEMODEL(({outer}))"), 27.0, 54.0);
    let points = "<CARTESIANPOINTLIST3D(((0.,0.,0.),(6.,0.,0.),(6.,6.,0.),(0.,6.,0.),(3.,3.,4.)))>";
    let faces = ["5,2,3,4", "5,4,1", "4,3,1", "3,2,1", "2,5,1"].map(|ring| format!("<INDEXEDPOLYGONALFACE(({ring}))>"));
    check(&format!("POLYGONALFACESET({points},$,({}),(5,4,3,2,1))", faces.join(",")), 48.0, 96.0);
    check(
        &format!("TRIANGULATEDFACESET({points},$,$,((1,3,2),(1,4,3),(1,2,5),(2,3,5),(3,4,5),(4,1,5)),$)"),
        48.0,
        96.0,
    );
    let mirror = "<CARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM(D(-1.,0.,0.),#8,#3,1.,#7,2.,3.)>";
    let shape = format!("<SHAPEREPRESENTATION(#5,'Body','Brep',(<FACETEDBREP({outer})>))>");
    let mirrored = check(&format!("MAPPEDITEM(<REPRESENTATIONMAP(#4,{shape})>,{mirror})"), 162.0, 198.0);
    assert!(mirrored.contains(Vec3::new(-2.9, 5.9, 8.9)));
}

/// An edge between two vertices along a curve, used forward or backward.
fn edge([from, to]: [&str; 2], curve: &str, is_forward: bool) -> String {
    let sense = if is_forward { "T" } else { "F" };
    format!("<ORIENTEDEDGE(*,*,<EDGECURVE(<VERTEXPOINT(P({from}))>,<VERTEXPOINT(P({to}))>,{curve},.T.)>,.{sense}.)>")
}

fn face(surface: &str, same_sense: &str, loops: &[&[String]]) -> String {
    let bounds: Vec<String> =
        loops.iter().map(|edges| format!("<FACEBOUND(<EDGELOOP(({}))>,.T.)>", edges.join(","))).collect();
    format!("<ADVANCEDFACE(({}),{surface},{same_sense})>", bounds.join(","))
}

fn brep(faces: &[String]) -> String {
    format!("ADVANCEDBREP(<CLOSEDSHELL(({}))>)", faces.join(","))
}

#[test]
fn breps_with_curved_faces() {
    let at = |z: f64| format!("<AXIS2PLACEMENT3D(P(0.,0.,{z:?}),$,$)>");
    let rim = |z: f64, is_forward| edge([&format!("1.,0.,{z:?}"); 2], &format!("<CIRCLE({},1.)>", at(z)), is_forward);
    let base = face("<PLANE(#4)>", ".F.", &[&[rim(0.0, false)]]);
    let lid = face(&format!("<PLANE({})>", at(2.0)), ".T.", &[&[rim(2.0, true)]]);
    let seam = |is_forward| edge(["1.,0.,0.", "1.,0.,2."], "<LINE(P(1.,0.,0.),<VECTOR(#7,1.)>)>", is_forward);
    let circle = "<ARBITRARYOPENPROFILEDEF(.CURVE.,$,<CIRCLE(#4,1.)>)>";
    for side in [
        face("<CYLINDRICALSURFACE(#4,1.)>", ".T.", &[&[rim(0.0, true)], &[rim(2.0, false)]]),
        face("<CYLINDRICALSURFACE(#4,1.)>", ".T.", &[&[rim(0.0, true), seam(true), rim(2.0, false), seam(false)]]),
        face(
            &format!("<SURFACEOFLINEAREXTRUSION({circle},#4,#7,1.)>"),
            ".T.",
            &[&[rim(0.0, true)], &[rim(2.0, false)]],
        ),
    ] {
        let rod = check(&brep(&[base.clone(), lid.clone(), side]), TAU, 6.0 * PI);
        assert_close(&rod, |point| (1.0 - point.truncate().length()).min(1.0 - (point.z - 1.0).abs()));
    }
    let dome = check(
        &brep(&[base.clone(), face("<SPHERICALSURFACE(#4,1.)>", ".T.", &[&[rim(0.0, true)]])]),
        TAU / 3.0,
        3.0 * PI,
    );
    assert_close(&dome, |point| (1.0 - point.length()).min(point.z));
    assert_near(dome.tight_bounds().max.z, 1.0, WITHIN);

    let slant = "<ARBITRARYOPENPROFILEDEF(.CURVE.,$,<POLYLINE((P(1.,0.,0.),P(0.,0.,0.75)))>)>";
    let cone = format!("<SURFACEOFREVOLUTION({slant},$,<AXIS1PLACEMENT(#3,#7)>)>");
    let to_apex = |is_forward| edge(["1.,0.,0.", "0.,0.,0.75"], "<POLYLINE((P(1.,0.,0.),P(0.,0.,0.75)))>", is_forward);
    for edges in [vec![rim(0.0, true)], vec![rim(0.0, true), to_apex(true), to_apex(false)]] {
        check(&brep(&[base.clone(), face(&cone, ".T.", &[&edges])]), PI / 4.0, 2.25 * PI);
    }

    // A quarter of a torus, as an elbow is.
    let mouths = ["<AXIS2PLACEMENT3D(P(2.,0.,0.),#8,#9)>", "<AXIS2PLACEMENT3D(P(0.,2.,0.),D(-1.,0.,0.),#8)>"];
    let mouth = |end: usize, is_forward| {
        edge([["2.5,0.,0.", "0.,2.5,0."][end]; 2], &format!("<CIRCLE({},0.5)>", mouths[end]), is_forward)
    };
    let caps = [0, 1].map(|end| face(&format!("<PLANE({})>", mouths[end]), ".T.", &[&[mouth(end, end == 1)]]));
    let wall = face("<TOROIDALSURFACE(#4,2.,0.5)>", ".T.", &[&[mouth(0, true)], &[mouth(1, false)]]);
    let elbow = check(&brep(&[caps.join(","), wall]), PI * PI / 4.0, PI * PI + PI / 2.0);
    assert_close(&elbow, |point| (0.5 - (point.truncate().length() - 2.0).hypot(point.z)).min(point.x).min(point.y));
}

#[test]
fn surfaces_swept_from_endless_lines_and_whole_circles() {
    let rim = |is_forward| edge(["1.,0.,0."; 2], "<CIRCLE(#4,1.)>", is_forward);
    let base = face("<PLANE(#4)>", ".F.", &[&[rim(false)]]);
    let turned = |curve: &str| {
        format!("<SURFACEOFREVOLUTION(<ARBITRARYOPENPROFILEDEF(.CURVE.,$,{curve})>,$,<AXIS1PLACEMENT(#3,#7)>)>")
    };
    let cone = turned("<LINE(P(1.,0.,0.),<VECTOR(D(-4.,0.,3.),1.)>)>");
    check(&brep(&[base.clone(), face(&cone, ".T.", &[&[rim(true)]])]), PI / 4.0, 2.25 * PI);
    let globe = turned("<CIRCLE(<AXIS2PLACEMENT3D(#3,D(0.,-1.,0.),D(0.,0.,-1.))>,1.)>");
    check(&brep(&[base, face(&globe, ".T.", &[&[rim(true)]])]), TAU / 3.0, 3.0 * PI);
}

#[test]
fn a_sphere_whose_loops_are_all_holes_keeps_the_rest() {
    let frame = |x: f64| format!("<AXIS2PLACEMENT3D(P({:?},0.,0.),D({x:?},0.,0.),#7)>", 0.8 * x);
    let rim = |x: f64, is_forward| {
        edge([&format!("{:?},0.,0.6", 0.8 * x); 2], &format!("<CIRCLE({},0.6)>", frame(x)), is_forward)
    };
    let flats = [1.0, -1.0].map(|x| face(&format!("<PLANE({})>", frame(x)), ".T.", &[&[rim(x, true)]]));
    let belt = face("<SPHERICALSURFACE(#4,1.)>", ".T.", &[&[rim(1.0, false)], &[rim(-1.0, false)]]);
    let caps = 2.0 * PI * 0.04 * 2.8 / 3.0;
    check(&brep(&[flats.join(","), belt]), 4.0 * PI / 3.0 - caps, 3.2 * PI + 0.72 * PI);
}

#[test]
fn a_twisted_spline_surface_is_followed() {
    let saddle = made(
        "BSPLINESURFACEWITHKNOTS(1,1,((P(0.,0.,0.),P(0.,1.,0.)),(P(1.,0.,0.),P(1.,1.,1.))),.UNSPECIFIED.,.F.,.F.,.F.,(2,2),(2,2),(0.,1.),(0.,1.),.UNSPECIFIED.)",
    );
    assert_close(&saddle, |point| (point.z - point.x * point.y) / Vec3::new(point.y, point.x, 1.0).length());
    assert_near(
        Soup { vertices: saddle.vertices().collect(), triangles: saddle.shape.triangles.to_vec() }.area(),
        1.280_789,
        0.002,
    );
}

#[test]
fn what_cannot_be_made_is_listed_by_its_entity() {
    let block = "<BLOCK(#4,2.,2.,2.)>";
    let sheet = "<TRIANGULATEDFACESET(<CARTESIANPOINTLIST3D(((0.,0.,1.),(6.,0.,1.),(6.,6.,1.)))>,$,$,((1,2,3)),$)>";
    let folder = tempfile::tempdir().unwrap();
    for (item, reason) in [
        ("WOBBLE(1.)".into(), "IFCWOBBLE #100 is of a kind"),
        ("SPHERE(#4,-1.)".into(), "IfcSphere #100 lacks a size above zero"),
        ("SPHERE(#4,1.E8)".into(), "more triangles than the limit"),
        ("CSGSOLID(#100)".into(), "cycle"),
        (format!("BOOLEANRESULT(.UNION.,#100,{block})"), "cycle"),
        ("POLYLINE((#3,P(1.,0.,0.)))".into(), "its Body #24 has no surface"),
        (format!("BOOLEANRESULT(.UNION.,{block},<BLOCK(#4,0.,1.,1.)>)"), "only part of it is checked: IfcBlock #1001"),
        (format!("BOOLEANRESULT(.DIFFERENCE.,{block},{sheet})"), "IfcBooleanResult #100 cuts with a shape that is not"),
        (
            "TRIANGULATEDFACESET(<CARTESIANPOINTLIST3D(((0.,0.,1.)))>,$,$,((1,2,3)),$)".into(),
            "an index beyond its points",
        ),
    ] {
        let item: String = item;
        let workspace = open(&[write(folder.path(), "a.ifc", model(&item))]);
        let skipped = &workspace.building().files[0].model.skipped;
        assert!(skipped.len() == 1 && skipped[0].reason.contains(reason), "{item}: {skipped:?}");
        assert!(!workspace.work().is_complete());
    }
}

#[test]
fn damaged_shapes_are_made_or_listed_and_never_crash() {
    let items = [
        "BOOLEANRESULT(.DIFFERENCE.,<EXTRUDEDAREASOLID(<ISHAPEPROFILEDEF(.AREA.,$,$,.2,.4,.02,.03,.02,$,$)>,#4,#7,1.)>,<SPHERE(#4,.1)>)",
        "SWEPTDISKSOLIDPOLYGONAL(<POLYLINE((P(0.,0.,0.),P(1.,0.,0.),P(1.,1.,0.)))>,.05,.02,0.,2.,.2)",
        "SWEPTDISKSOLID(<BSPLINECURVEWITHKNOTS(2,(P(1.,0.),P(1.,1.),P(0.,1.)),.UNSPECIFIED.,.F.,.F.,(3,3),(0.,1.),.UNSPECIFIED.)>,.01,$,$,$)",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..fuzz_rounds(600) {
        let entities = expanded(items[round % items.len()]);
        let damaged = String::from_utf8_lossy(&mutated(entities.as_bytes(), &mut random)).into_owned();
        let text = model(items[round % items.len()]).replace(&entities, &damaged);
        if let Ok(loaded) = crate::formats::ifc::read(Path::new("a.ifc"), text.into(), &|_| {}) {
            let (model, _) = loaded.into_solids();
            assert!(model.skipped.iter().all(|skipped| skipped.reason != "it could not be meshed"), "{damaged}");
            assert!(model.facts.len() + model.skipped.len() >= 3 || !model.warnings.is_empty(), "{damaged}");
        }
    }
}

fn segment(curve: &str) -> String {
    format!("<COMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,<{curve}>)>")
}

#[test]
fn a_range_that_is_the_whole_path_by_any_exporters_count_takes_all_of_it() {
    let pipe = |path: &str, end: f64, length: f64| {
        check(&format!("SWEPTDISKSOLID(<{path}>,0.5,$,0.,{end:?})"), 0.25 * PI * length, PI * length + PI / 2.0)
    };
    let line = "POLYLINE((P(2.,-3.,0.),P(2.,0.,0.)))";
    let arc = "TRIMMEDCURVE(<CIRCLE(#4,2.)>,(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(90.)),.T.,.PARAMETER.)";
    for end in [1.0, 2.0, 91.0, 2.5708, 4.5708, 6.1416] {
        pipe(&format!("COMPOSITECURVE(({},{}),.F.)", segment(line), segment(arc)), end, 3.0 + PI);
    }
    let points = "<CARTESIANPOINTLIST3D(((2.,-3.,0.),(2.,0.,0.),(0.,2.,0.),(-2.,0.,0.)))>";
    pipe(&format!("INDEXEDPOLYCURVE({points},(IFCLINEINDEX((1,2)),IFCARCINDEX((2,3,4))),$)"), 1.0, 3.0 + TAU);
    let short = |curve: &str| format!("<REPARAMETRISEDCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,<{curve}>,0.25)>");
    pipe(&format!("COMPOSITECURVE(({},{}),.F.)", short(line), short(arc)), 0.5, 3.0 + PI);
    check("SWEPTDISKSOLID(<POLYLINE((#3,P(4.,0.,0.),P(4.,4.,0.),P(0.,4.,0.),#3))>,0.5,$,0.,1.)", 4.0 * PI, 16.0 * PI);
    for turn in ["6.2832", "6.29"] {
        check(&format!("SWEPTDISKSOLID(<CIRCLE(#4,2.)>,0.5,$,0.,{turn})"), PI * PI, 4.0 * PI * PI);
    }
}

#[test]
fn a_range_that_drops_part_of_its_path_is_warned_of_by_name() {
    let warnings = |end: &str| {
        let item = format!("SWEPTDISKSOLID(<POLYLINE((#3,P(3.,0.,0.),P(3.,2.,0.),P(3.,2.,5.)))>,0.5,$,0.,{end})");
        crate::formats::ifc::read(Path::new("a.ifc"), model(&item).into(), &|_| {}).unwrap().model.warnings
    };
    assert_eq!(
        warnings("2."),
        [
            "1 element may be longer than what is checked: Träger 'A' (IfcSweptDiskSolid #100 has a range that takes only 50% of its path)"
        ]
    );
    assert!(warnings("3.").is_empty() && warnings("IFCLENGTHMEASURE(5.)").is_empty());
}

#[test]
fn rounded_rectangles_taper_into_each_other_whichever_sides_their_corners_use_up() {
    let oval = |[x, y, radius]: [f64; 3]| format!("<ROUNDEDRECTANGLEPROFILEDEF(.AREA.,$,$,{x:?},{y:?},{radius:?})>");
    for [start, end] in
        [[[4.0, 2.0, 1.0], [2.0, 2.0, 1.0]], [[4.0, 2.0, 1.0], [2.0, 4.0, 1.0]], [[3.0, 2.0, 0.0], [2.0, 2.0, 1.0]]]
    {
        let solid = made(&format!("EXTRUDEDAREASOLIDTAPERED({},#4,#7,2.,{})", oval(start), oval(end)));
        let area = |share: f64| {
            let [x, y, radius] = std::array::from_fn(|k| start[k] + (end[k] - start[k]) * share);
            x * y - (4.0 - PI) * radius * radius
        };
        let soup = Soup { vertices: solid.vertices().collect(), triangles: solid.shape.triangles.to_vec() };
        assert!(solid.shape.mesh().is_closed());
        assert_near(soup.volume(), (area(0.0) + 4.0 * area(0.5) + area(1.0)) / 3.0, 0.005);
    }
}

#[test]
fn a_half_space_may_come_first_where_a_solid_bounds_it() {
    let below = |z: &str| format!("<HALFSPACESOLID(<PLANE(<AXIS2PLACEMENT3D(P(0.,0.,{z}),$,$)>)>,.T.)>");
    check(&format!("BOOLEANRESULT(.INTERSECTION.,{},<BLOCK(#4,2.,2.,2.)>)", below("0.5")), 2.0, 12.0);
    let slice = format!("<BOOLEANRESULT(.DIFFERENCE.,{},{})>", below("1.5"), below("0.5"));
    check(&format!("BOOLEANRESULT(.DIFFERENCE.,<BLOCK(#4,2.,2.,2.)>,{slice})"), 4.0, 24.0);
}
