//! The files that list the words which an archive's topics use.

use super::Version;
use super::markup::author;
use super::xml::{DECLARATION, escaped, fields, wrap};
use crate::review::{Status, Topic};
use std::collections::BTreeSet;

struct List {
    /// The names of the list and of an item in 3.0, and the name of the type in 2.1.
    names: [&'static str; 3],
    words: BTreeSet<String>,
}

fn users(topic: &Topic) -> Vec<&str> {
    let edits = topic.comments.iter().map(|comment| &comment.edited);
    let stamps = edits.chain([&topic.details.created, &topic.details.modified]).flatten().map(|stamp| &stamp.author);
    let authors = topic.comments.iter().map(|comment| &comment.author).chain(stamps);
    authors.map(|name| author(name)).chain([topic.assignee.as_str()]).collect()
}

fn lists(topics: &[Topic]) -> [List; 6] {
    let list = |names: [&'static str; 3], of_topic: fn(&Topic) -> Vec<&str>| {
        let words = topics.iter().flat_map(of_topic).filter(|word| !escaped(word).is_empty());
        List { names, words: words.map(String::from).collect() }
    };
    let mut statuses = list(["TopicStatuses", "TopicStatus", "TopicStatus"], |topic| vec![&topic.status]);
    statuses.words.extend(Status::ALL.map(|status| status.word().into()));
    [
        list(["TopicTypes", "TopicType", "TopicType"], |topic| vec![&topic.details.kind]),
        statuses,
        list(["Priorities", "Priority", "Priority"], |topic| vec![&topic.details.priority]),
        list(["TopicLabels", "TopicLabel", "TopicLabel"], |topic| {
            topic.details.labels.iter().map(String::as_str).collect()
        }),
        list(["Users", "User", "UserIdType"], users),
        list(["Stages", "Stage", "Stage"], |topic| vec![&topic.details.stage]),
    ]
}

/// Each file's name and text.
pub fn files(topics: &[Topic], version: Version) -> Vec<(&'static str, String)> {
    let lists = lists(topics);
    let lists = lists.iter().filter(|list| !list.words.is_empty());
    if version == Version::V3_0 {
        let lists: String = lists.map(|list| wrap(list.names[0], &fields(list.names[1], &list.words))).collect();
        return vec![("extensions.xml", format!("{DECLARATION}{}", wrap("Extensions", &lists)))];
    }
    let restriction = |List { names: [.., name], words }: &List| {
        let values: String =
            words.iter().map(|word| format!("<xs:enumeration value=\"{}\"/>\n", escaped(word))).collect();
        format!(
            "<xs:simpleType name=\"{name}\"><xs:restriction base=\"{name}\">\n{values}</xs:restriction></xs:simpleType>\n"
        )
    };
    let types: String = lists.map(restriction).collect();
    let schema = format!(
        "{DECLARATION}<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n<xs:redefine schemaLocation=\"markup.xsd\">\n{types}</xs:redefine>\n</xs:schema>\n"
    );
    let project = format!(
        "{DECLARATION}<ProjectExtension><ExtensionSchema>extensions.xsd</ExtensionSchema></ProjectExtension>\n"
    );
    vec![("project.bcfp", project), ("extensions.xsd", schema)]
}
