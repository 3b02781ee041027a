use crate::folder::{Folder, assert_says};

#[test]
fn exercises_keep_their_answers_until_one_is_given_or_the_key_is_asked_for() {
    let folder = Folder::new();
    let sheet = folder.json("exercises --seed 7", 0);
    assert!(sheet["exercises"].as_array().unwrap().iter().all(|exercise| exercise.get("answer").is_none()));
    assert_eq!(folder.json("exercises --seed 7 --key", 0)["exercises"][2]["answer"], 0.7);

    assert_says(&folder.run("exercises --seed 7 --answer 3=700mm --answer 4=7", 0)[0], "Right. The answer is 0.7 m.");
    assert_says(&folder.run("exercises --seed 7 --answer 3=0.2", 1)[0], "That is the least overlap.");
    assert_says(&folder.run("exercises --answer 9=1", 2)[1], "there is no exercise 9");
    assert_says(&folder.run("exercises --answer 1=far", 2)[1], "exercise 1: `far`");
}

#[test]
fn a_worksheet_names_a_command_that_marks_it() {
    let folder = Folder::new();
    folder.run("exercises --seed 2 --topic sweep --count 12 -o sheet.html", 0);
    let page = folder.read("sheet.html");
    let between = |start: &str, end: &str| page.rsplit_once(start).unwrap().1.split_once(end).unwrap().0;
    let answer = format!("12={}", between("12. Sweep and prune: ", "<"));
    folder.run(&between("<code>plenum ", "<").replace("NUMBER=VALUE", &answer), 0);

    folder.run("exercises -o sheet.html --no-key", 0);
    assert!(!folder.read("sheet.html").contains("Key to"));
    assert_says(&folder.run("exercises -o void.ifc", 2)[1], "void.ifc: a worksheet's name must end in .html");
}

#[test]
fn a_verdict_is_marked_with_its_axis() {
    let folder = Folder::new();
    let key = &folder.json("exercises --topic verdict --key", 0)["exercises"][0];
    let [verdict, axis] = [&key["answer"], &key["axes"][0]].map(|word| word.as_str().unwrap());
    let other = if verdict == "apart" { "clash" } else { "apart" };
    folder.run(&format!("exercises --topic verdict --answer 1={verdict},{axis}"), 0);
    folder.run(&format!("exercises --topic verdict --answer 1={other},{axis}"), 1);
    assert_says(&folder.run("exercises --topic verdict --answer 1=0.5", 2)[1], "such as `apart B1`");
}
