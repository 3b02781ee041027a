use crate::geometry::{Quat, Vec3};
use crate::model::Placement;
use crate::model::placing::alignment::advise;
use crate::model::placing::rating::Grade;
use crate::testing::*;
use crate::workspace::Workspace;

/// Three storeys of an L-shaped building, as a frame and as services. The frame's file has it at `origin`, turned.
fn building(origin: Vec3, degrees: f64) -> Workspace {
    let (mut frame, mut services) = (Vec::new(), Vec::new());
    for floor in [0.0, 5.0, 9.0, 13.0] {
        frame.push(("IFCSLAB", "wing", [0.0, 0.0, floor - 0.2], [30.0, 10.0, 0.2]));
        frame.push(("IFCSLAB", "return", [0.0, 10.0, floor - 0.2], [10.0, 12.0, 0.2]));
        frame.extend([0.0, 10.0, 20.0, 29.7].map(|x| ("IFCBEAM", "beam", [x, 0.0, floor - 0.6], [0.3, 10.0, 0.4])));
    }
    for (floor, next) in [(0.0, 5.0), (5.0, 9.0), (9.0, 13.0)] {
        services.extend([0.2, 9.4].map(|y| ("IFCDUCTSEGMENT", "main", [0.2, y, next - 1.1], [29.6, 0.4, 0.3])));
        services.extend([0.2, 9.4].map(|x| ("IFCDUCTSEGMENT", "branch", [x, 10.2, next - 1.1], [0.4, 11.6, 0.3])));
        services.extend([2.0, 3.0, 4.0, 5.0].map(|x| ("IFCSANITARYTERMINAL", "WC", [x, 5.0, floor], [0.4, 0.7, 0.4])));
    }
    let x_axis = Quat::from_rotation_z(degrees.to_radians()) * Vec3::X;
    let adrift = shifted(
        &model_of(&frame),
        &format!("{:?},{:?},{:?}", origin.x, origin.y, origin.z),
        &format!("{:?},{:?}", x_axis.x, x_axis.y),
    );
    let bare = |model: String| model.replace("(0.,0.,4.)", "(0.,0.,0.)").replace(".ELEMENT.,4.)", ".ELEMENT.,$)");
    let folder = tempfile::tempdir().unwrap();
    open(&[
        write(folder.path(), "services.ifc", bare(model_of(&services))),
        write(folder.path(), "frame.ifc", bare(adrift)),
    ])
}

#[test]
fn a_frame_that_is_turned_and_shifted_is_brought_back_by_its_geometry() {
    let corner = |workspace: &Workspace| workspace.building().extents()[1];
    let right = corner(&building(Vec3::ZERO, 0.0));
    for (origin, degrees, slack) in [(Vec3::Z * 165.811, -5.0, 0.001), (Vec3::new(212.3, -97.7, 31.2), 117.3, 0.4)] {
        let mut workspace = building(origin, degrees);
        let best = advise(workspace.building(), 1).suggestions.remove(0);
        assert_near(best.placement.turn, -degrees, 0.001);
        assert_near(best.placement.by[2], -origin.z, 0.001);
        assert_eq!(best.rating.unwrap().grade, Grade::Good);
        workspace.editor().place(1, Some(best.placement));
        workspace.settle();
        assert!(corner(&workspace).difference(&right) <= slack, "{:?}", corner(&workspace));
        assert!(workspace.work().is_complete());
    }
}

#[test]
fn a_wrong_guess_keeps_the_check_incomplete_until_it_is_confirmed() {
    for (by, turn, fault) in
        [(-99.7, 5.0, "WCs and basins sit in slabs"), (-101.5, 5.0, "float"), (-100.0, 0.0, "5° out of square")]
    {
        let mut workspace = building(Vec3::Z * 100.0, -5.0);
        workspace.editor().place(1, Some(Placement { by: [0.0, 0.0, by], turn, ..Placement::default() }));
        workspace.settle();
        assert!(workspace.work().shortfalls().concat().contains(fault), "{fault}: {:?}", workspace.work().warnings());
        workspace.editor().place(1, Some(Placement::default()));
        workspace.settle();
        assert!(workspace.work().is_complete());
    }
}

#[test]
fn a_model_of_partitions_alone_is_not_said_to_be_misplaced() {
    let folder = tempfile::tempdir().unwrap();
    let workspace =
        open(&crate::formats::generate::Hospital::new(2000, 1, &Default::default()).write(folder.path()).unwrap());
    for file in 0..workspace.building().files.len() as u32 {
        let advice = advise(workspace.building(), file);
        assert!(advice.suggestions.is_empty() && advice.rating.is_none_or(|rating| rating.grade == Grade::Good));
    }
}
