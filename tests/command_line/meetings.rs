use crate::folder::{Folder, assert_says};
use serde_json::json;

fn prepared() -> Folder {
    let folder = Folder::new();
    folder.run("check six.json --save job.plenum", 1);
    let issue_fields = "--title Dip --priority High --label site,fire --owner Vent --due 2027-01-15";
    folder.run(&format!("review job.plenum --issue 2 {issue_fields} --camera 3,-3,2 --agenda add"), 0);
    folder.run("review job.plenum --raise =Hatch --owner Architect --camera 0,-5,1 --look-at 0,0,0 --agenda add", 0);
    folder
}

#[test]
fn review_sets_the_particulars_and_check_takes_only_the_agenda() {
    let folder = prepared();
    let issues = folder.json("check job.plenum --agenda", 1)["issues"].clone();
    let set = ["number", "title", "priority", "labels", "owner", "due"].map(|key| issues[0][key].clone());
    assert_eq!(json!(set), json!([2, "Dip", "High", ["site", "fire"], "Vent", "2027-01-15"]));
    assert_eq!(issues.as_array().unwrap().len(), 1);

    folder.run("review job.plenum --project-name Annex --attendees Vent;Frame --next-meeting Monday", 0);
    folder.run("check job.plenum --agenda -o minutes.html", 1);
    let page = folder.read("minutes.html");
    for heading in ["minutes: Annex", "Vent; Frame", "Monday"] {
        assert_says(&page, heading);
    }
    assert_eq!(page.matches("<section").count(), 2);
    assert_says(&page[..page.find("<section").unwrap()], "Architect");
    folder.run("check job.plenum --agenda -o issues.xlsx", 1);
    assert!(std::fs::read(folder.path("issues.xlsx")).unwrap().starts_with(b"PK"));
}

#[test]
fn a_raised_issue_reaches_another_project_by_bcf() {
    let folder = prepared();
    folder.run("check job.plenum --agenda -o sent.bcf", 1);
    folder.run("check void.ifc --save other.plenum", 1);
    let topics = folder.json("review other.plenum --import sent.bcf", 0)["topics"].clone();
    let raised = topics.as_array().unwrap().iter().find(|topic| topic["title"] == "=Hatch").unwrap();
    assert_eq!((&raised["assignee"], &raised["viewpoints"][0]["eye"]), (&json!("Architect"), &json!([0.0, -5.0, 1.0])));
}

#[test]
fn what_the_project_lacks_is_named_and_nothing_is_changed() {
    let folder = prepared();
    let before = folder.read("job.plenum");
    let cases = [
        ("review job.plenum --issue 99 --owner Vent", "99"),
        ("review job.plenum --issue 1 --owner Vent --view Riser", "Riser"),
        ("review job.plenum --default-owner bricks=Mason", "bricks"),
        ("check job.plenum --filter Late", "Late"),
        ("check six.json --agenda", "agenda"),
    ];
    for (line, cause) in cases {
        assert_says(&folder.run(line, 2)[1], cause);
    }
    assert_eq!(folder.read("job.plenum"), before);
}
