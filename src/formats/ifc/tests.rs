use super::Loader;
use super::write::edit;
use crate::geometry::{Quat, Vec3};
use crate::resolve::{Mode, Plan};
use crate::testing::*;
use crate::workspace::Workspace;
use std::io::Write;
use std::path::Path;

fn zipped(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn ordinary_files_give_the_same_result_as_clean_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut lines: Vec<&str> = VOID.lines().collect();
    let last = lines.len() - 2;
    lines[7..last].reverse();
    let plain_name = VOID.replace("\\X2\\00E4\\X0\\", "ä");
    let forms: [(&str, Vec<u8>); 12] = [
        ("utf16.ifc", format!("\u{feff}{VOID}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("plain.ifc", VOID.into()),
        ("模型 é.IFC", format!("\u{feff}{}", VOID.replace('\n', "\r\n")).into()),
        ("mac.ifc", VOID.replace('\n', "\r").into()),
        ("one line.ifc", VOID.replace('\n', "").into()),
        ("wrapped.ifc", VOID.replace('\n', "").as_bytes().chunks(37).collect::<Vec<_>>().join(&b"\r\n"[..])),
        (
            "spaced.ifc",
            VOID.replace('=', " = ").replace("IFCBEAM", "IfcBeam").replace(";\n#2", "; /* it's #9; */\n#2").into(),
        ),
        ("reversed.ifc", lines.join("\n").into()),
        ("utf8.ifc", plain_name.clone().into()),
        ("latin1.ifc", plain_name.chars().map(|letter| letter as u8).collect()),
        ("ifc4x3.ifc", VOID.replace("'IFC4'", "'IFC4X3_ADD2'").into()),
        ("packed.ifcZIP", zipped("../../void.ifc", VOID.as_bytes())),
    ];
    for (name, bytes) in forms {
        let workspace = open(&[write(folder.path(), name, bytes)]);
        let found: Vec<_> = workspace
            .ledger()
            .records
            .iter()
            .map(|record| (record.a.tag.as_str(), record.b.name.as_str(), record.seen.size))
            .collect();
        assert_eq!(found, [("1002", "Träger 'A'", 0.1)], "{name}");
        let (building, second) = (workspace.building(), id(&workspace, "second"));
        assert_eq!(
            (
                building.floor(second).map(|floor| floor.level),
                building.facts(second).authoring_id(),
                building.network.joints.len()
            ),
            (Some(4.0), "1003", 1)
        );
    }
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let deep = VOID.replace("#7=IFCDIRECTION(", &format!("#7=IFCDIRECTION({}", "(".repeat(100_000)));
    let cases: [(&str, Vec<u8>, &str); 15] = [
        ("a.ifc", VOID.replace("'first'", "'O'Brien'").into(), "line 40: a text has a stray apostrophe"),
        ("a.ifc", VOID.replace("'first'", "'duct 5''").into(), "line 40: a text has a stray apostrophe"),
        ("a.ifc", VOID.replace("'0RelStorey000000000000'", "'0RelStorey''").into(), "line 54: a text has a stray"),
        ("a.ifc", vec![], "empty"),
        ("a.ifc", VOID[..900].into(), "cut short"),
        ("a.ifc", "<!DOCTYPE html><html>".into(), "web page"),
        ("a.ifc", "version https://git-lfs.github.com/spec/v1".into(), "Git LFS"),
        ("a.ifc", "hello".into(), "not an IFC file"),
        ("a.rvt", "x".into(), "export it as IFC"),
        ("a.nwd", "x".into(), "Navisworks"),
        ("a.ifc", "AC1032".into(), "DWG"),
        ("a.ifc", "<?xml version='1.0'?><ifcXML/>".into(), "ifcXML"),
        ("a.ifc", deep.into(), "limit of 32"),
        ("a.ifczip", zipped("a.ifc", &vec![b' '; 40 << 20]), "beyond the limit"),
        ("a.ifczip", zipped("a.txt", b"x"), "no .ifc file"),
    ];
    for (name, bytes, cause) in cases {
        let message = super::read(Path::new(name), bytes, &|_| {}).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

/// The second duct as `copies` mapped copies of itself, and those mapped again, `levels` times over.
fn with_mapped_copies(copies: u32, levels: u32) -> String {
    let (mut added, mut items) = ("#99=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#3,$,$);".to_owned(), "#43".to_owned());
    for shape in (0..levels).map(|level| 100 + 20 * level) {
        let map = shape + 1;
        added += &format!("#{shape}=IFCSHAPEREPRESENTATION(#5,'Body','MappedRepresentation',({items}));");
        added += &format!("#{map}=IFCREPRESENTATIONMAP(#4,#{shape});");
        added.extend((1..=copies).map(|copy| format!("#{}=IFCMAPPEDITEM(#{map},#99);", map + copy)));
        items = (1..=copies).map(|copy| format!("#{}", map + copy)).collect::<Vec<_>>().join(",");
    }
    VOID.replace("'SweptSolid',(#43)", &format!("'MappedRepresentation',({items})")).replace("#50=", &(added + "#50="))
}

#[test]
fn mapped_shapes_within_the_limits_load_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, mapped] = [VOID.into(), with_mapped_copies(2, 3)].map(|text| {
        let workspace = open(&[write(folder.path(), "a.ifc", text)]);
        assert!(workspace.work().is_complete());
        workspace.layout().solid(id(&workspace, "second")).tight_bounds()
    });
    assert!(mapped.difference(&plain) < 1e-6);
}

#[test]
fn one_bad_element_is_listed_and_the_rest_load() {
    let folder = tempfile::tempdir().unwrap();
    let cycle = VOID
        .replace("#19,#45", "#60,#45")
        .replace("#50=", "#60=IFCLOCALPLACEMENT(#61,#4);#61=IFCLOCALPLACEMENT(#60,#4);#50=");
    for (text, cause) in [
        (cycle, "cycle"),
        (VOID.replace("(#30,#42,", "(#30,#999,"), "#999"),
        (VOID.replace("#7,3.)", "#7,0.)"), "IfcExtrudedAreaSolid #43 has no depth"),
        (with_mapped_copies(1, 40), "deeper than the limit of 32"),
        (with_mapped_copies(1, 2).replace("(#4,#100)", "(#4,#120)"), "cycle"),
        (with_mapped_copies(10, 9), "more triangles than the limit"),
    ] {
        let workspace = open(&[write(folder.path(), "a.ifc", text)]);
        let skipped = &workspace.building().files[0].model.skipped;
        assert!(skipped.len() == 1 && skipped[0].reason.contains(cause), "{skipped:?}");
        assert_eq!((workspace.clashes().len(), workspace.work().is_complete()), (1, false));
    }
}

#[test]
fn a_damaged_cache_or_a_dead_reader_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    let (path, cache) = (write(folder.path(), "a.ifc", VOID), folder.path().join("cache"));
    let loader = Loader { cache: Some(cache.clone()), ..Loader::default() };
    let load = |loader: &Loader| crate::formats::cache::encode(&loader.load_all(&[&path]).unwrap()[0]);
    let first = load(&loader);
    // This reader dies on any file, so a load through it succeeds only from the cache.
    let dying = Loader { helper: std::env::current_exe().ok(), ..loader.clone() };
    assert_eq!(load(&dying), first);
    let entry = std::fs::read_dir(cache).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&entry, mutated(&std::fs::read(&entry).unwrap(), &mut fastrand::Rng::with_seed(1))).unwrap();
    assert!(dying.load_all(&[&path]).unwrap_err().to_string().contains("a.ifc: the IFC reader"));
    assert_eq!(load(&loader), first);
}

fn mapped(model: &str, conversion: &str) -> String {
    model.replace(
        "#50=",
        &format!("#70=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$);#71=IFCMAPCONVERSION(#5,#70,{conversion},1.);#50="),
    )
}

/// Exports, reloads, and checks that every element is where the workspace has it.
fn round_trip(workspace: &mut Workspace, folder: &Path) -> Vec<String> {
    workspace.settle();
    let paths = workspace.export_ifc(&folder.join("out")).unwrap();
    let again = open(&paths);
    for id in workspace.building().ids() {
        let error = again.layout().solid(id).tight_bounds().difference(&workspace.layout().solid(id).tight_bounds());
        assert!(error < 1e-4, "{} is {error} off", again.building().label(id));
    }
    assert_eq!(again.clashes().len(), workspace.clashes().len());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn edited_copies_reload_in_place_in_feet_on_a_turned_site_and_under_a_map_conversion() {
    let first = mapped(VOID, "500000.,5400000.,0.,1.,0.");
    for models in [
        vec![VOID.into()],
        vec![in_feet(VOID)],
        vec![surveyed(VOID)],
        vec![first, mapped(VOID, "500020.,5400000.,1.,0.,1.")],
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = open(
            &(0..)
                .zip(&models)
                .map(|(index, text)| write(folder.path(), &format!("{index}.ifc"), text))
                .collect::<Vec<_>>(),
        );
        let duct = crate::model::ElementId(workspace.building().id_count() as u32 - 2);
        let along = workspace.building().element(duct).spine.unwrap().axis();
        workspace.apply(
            "Move",
            Plan::whole(workspace.layout(), &[duct], along * 0.2 - Vec3::Z * 0.15, Mode::Connected).unwrap().edits,
        );
        let text = round_trip(&mut workspace, folder.path()).pop().unwrap();
        // The two ducts are rewritten, and the old shape of the one that is stretched goes.
        let lost: Vec<&str> =
            models[models.len() - 1].lines().filter(|line| !text.contains(line)).map(|line| &line[..3]).collect();
        assert_eq!(lost, ["#36", "#41", "#42", "#43", "#44", "#45", "#46"]);
        assert_eq!(text.matches("IFCEXTRUDEDAREASOLID").count(), 3);
        assert!(workspace.export_ifc(folder.path()).unwrap_err().to_string().contains("never writes over"));
    }
}

#[test]
fn a_bent_duct_becomes_a_mesh_and_a_turned_wall_keeps_its_openings() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let [duct, wall] = ["Extract duct", "Partition"].map(|name| id(&workspace, name));
    workspace.apply(
        "Move",
        Plan::whole(workspace.layout(), &[duct], Vec3::new(0.05, 0.1, -0.15), Mode::Connected).unwrap().edits,
    );
    workspace.apply(
        "Turn",
        Plan::turn(
            workspace.layout(),
            &[wall],
            Quat::from_rotation_z(0.002),
            workspace.layout().solid(wall).obb.center,
        )
        .edits,
    );
    assert!(
        round_trip(&mut workspace, folder.path())[2]
            .split("Edited in Plenum")
            .nth(1)
            .unwrap()
            .contains("IFCTRIANGULATEDFACESET")
    );
}

#[test]
fn the_editor_refuses_a_damaged_model_or_writes_a_readable_one() {
    let (folder, mut random, mut written) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1), 0);
    let workspace = open(&[write(folder.path(), "a.ifc", VOID)]);
    let edits =
        Plan::whole(workspace.layout(), &[id(&workspace, "first")], Vec3::splat(0.1), Mode::Connected).unwrap().edits;
    let mut edits = edit::FileEdits { edits, ..Default::default() };
    edits.edits.push((id(&workspace, "Träger"), crate::model::Edit::REMOVED));
    for _ in 0..fuzz_rounds(3000) {
        let damaged = mutated(VOID.as_bytes(), &mut random);
        if let Ok(copy) = edit::edited(&damaged, workspace.layout(), &edits) {
            assert!(super::step::StepFile::parse(copy.clone()).is_ok(), "{}", String::from_utf8_lossy(&copy));
            super::read::reading::read(&super::step::StepFile::parse(damaged.clone()).unwrap(), &|_| {}).ok();
            written += 1;
        }
    }
    assert!(written > 300, "{written}");
}

#[test]
fn entity_numbers_may_be_far_apart_but_not_repeated() {
    use super::step::StepFile;
    let far = "#4000000000=IFCLABEL('far');";
    let step = StepFile::parse(void_with(far).into()).unwrap();
    assert_eq!((step.attribute(4_000_000_000, 0).text(), step.type_of(3_999_999_999)), ("far", ""));
    for twice in [far.repeat(2), "#4=IFCLABEL('again');".into()] {
        assert!(StepFile::parse(void_with(&twice).into()).is_err_and(|cause| cause.ends_with("is defined twice")));
    }
}

#[test]
fn products_of_one_recipe_come_out_as_if_each_were_made() {
    // A stray zero in a number changes an item's text, and so its recipe, but not its shape.
    let model = |zeros: fn(usize) -> usize| {
        let product = |place: usize| {
            let [point, axes, local, solid, body, shape, own, style, opening, void] =
                std::array::from_fn(|k| 1000 + 10 * place + k);
            let turn = if place % 3 == 2 { "#901,#902" } else { "$,$" };
            let depth = if place >= 8 { "0." } else { "2." };
            let mut text = format!(
                "#{point}=IFCCARTESIANPOINT(({place}.1,20.3,0.7));#{axes}=IFCAXIS2PLACEMENT3D(#{point},{turn});\
                 #{local}=IFCLOCALPLACEMENT(#13,#{axes});#{solid}=IFCEXTRUDEDAREASOLID(#900,$,#901,{depth}{});\
                 #{body}=IFCSHAPEREPRESENTATION(#5,'Body','SweptSolid',(#{solid}));\
                 #{shape}=IFCPRODUCTDEFINITIONSHAPE($,$,(#{body}));\
                 #{own}=IFCCOLUMN('{own:0>22}',$,'column',$,$,#{local},#{shape},$,$);",
                "0".repeat(zeros(place))
            );
            match place {
                3 => text += &format!("#{style}=IFCSTYLEDITEM(#{solid},(#904),$);"),
                4 => {
                    text += &format!(
                        "#{opening}=IFCOPENINGELEMENT('{opening:0>22}',$,$,$,$,#{local},#907,$,$);\
                         #{void}=IFCRELVOIDSELEMENT('{void:0>22}',$,$,$,#{own},#{opening});"
                    )
                }
                _ => {}
            }
            text
        };
        let shared = "#900=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,0.3,0.2);#901=IFCDIRECTION((0.,0.,1.));\
            #902=IFCDIRECTION((0.6,0.8,0.));#903=IFCCOLOURRGB($,1.,0.,0.);#904=IFCSURFACESTYLESHADING(#903,$);\
            #905=IFCEXTRUDEDAREASOLID(#900,$,#901,0.5);#906=IFCSHAPEREPRESENTATION(#5,'Body','SweptSolid',(#905));\
            #907=IFCPRODUCTDEFINITIONSHAPE($,$,(#906));";
        let text = void_with(&(shared.to_owned() + &(0..10).map(product).collect::<String>()));
        super::read(Path::new("a.ifc"), text.into(), &|_| {}).unwrap()
    };
    let [copied, each_made] = [model(|_| 0), model(|place| place)];
    let told = |loaded: &super::Loaded| {
        let digests: Vec<u128> = loaded.shapes.iter().map(|solid| solid.shape.digest()).collect();
        format!("{:?}", (&loaded.model, &loaded.placements, digests))
    };
    assert_eq!(told(&copied), told(&each_made));
    let reasons: Vec<&str> = copied.model.skipped.iter().map(|skipped| skipped.reason.as_str()).collect();
    assert!(reasons.len() == 2 && reasons[0].contains("#1083") && reasons[1].contains("#1093"), "{reasons:?}");
    assert_eq!(copied.model.facts.iter().filter(|facts| facts.colour == [255, 0, 0, 255]).count(), 1);
}

#[test]
fn one_attribute_is_read_as_it_is_among_all_even_where_a_comma_is_missing() {
    let whole = "('a,''(b',$,(#1,(2.,'),')),IFCLABEL('x'),.T.,(),#5,(#6),1.5)";
    for (place, _) in whole.match_indices(',') {
        let entity = format!("#900=IFCTHING{}{};", &whole[..place], &whole[place + 1..]);
        let Ok(step) = super::step::StepFile::parse(void_with(&entity).into()) else { continue };
        for attribute in 0..12 {
            assert_eq!(&step.attribute(900, attribute), step.get(900).at(attribute), "{entity}");
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let slipped = VOID.replace("IFCPRODUCTDEFINITIONSHAPE($,$,(", "IFCPRODUCTDEFINITIONSHAPE($,$(");
    assert!(slipped != VOID && open(&[write(folder.path(), "a.ifc", slipped)]).clashes().len() == 1);
}
