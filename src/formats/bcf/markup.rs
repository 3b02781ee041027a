//! A topic as `markup.bcf`.

use super::xml::{DECLARATION, escaped, field, fields, is_global_id, wrap};
use super::{Version, attachments};
use crate::review::{Comment, Stamp, Topic, TopicFile};

/// A viewpoint as the markup lists it. A file that it does not have has an empty name.
pub struct ViewEntry {
    pub guid: String,
    pub file: String,
    pub snapshot: String,
}

/// BCF wants an author for everything.
pub fn author(name: &str) -> &str {
    if name.trim().is_empty() { "Plenum" } else { name }
}

fn stamp(date_name: &str, author_name: &str, stamp: Option<&Stamp>) -> String {
    stamp
        .map(|stamp| field(date_name, &stamp.date.to_string()) + &field(author_name, author(&stamp.author)))
        .unwrap_or_default()
}

fn file(file: &TopicFile) -> String {
    let project = if is_global_id(&file.project) { format!(" IfcProject=\"{}\"", file.project) } else { String::new() };
    let date = file.date.map(|date| date.to_string()).unwrap_or_default();
    format!("<File{project}>\n{}{}</File>\n", field("Filename", &file.name), field("Date", &date))
}

fn comment(comment: &Comment, version: Version) -> String {
    let text = match field("Comment", &comment.text) {
        none if none.is_empty() && version == Version::V2_1 => "<Comment/>\n".into(),
        text => text,
    };
    let body = [
        field("Date", &comment.date.to_string()),
        field("Author", author(&comment.author)),
        text,
        if comment.viewpoint.is_empty() {
            String::new()
        } else {
            format!("<Viewpoint Guid=\"{}\"/>\n", comment.viewpoint)
        },
        stamp("ModifiedDate", "ModifiedAuthor", comment.edited.as_ref()),
    ];
    format!("<Comment Guid=\"{}\">\n{}</Comment>\n", comment.guid, body.concat())
}

/// Every GUID in `topic` must be a valid one.
pub fn markup(topic: &Topic, views: &[ViewEntry], version: Version) -> String {
    let details = &topic.details;
    // 3.0 puts an element round each list.
    let list = |name: &str, items: String| if version == Version::V3_0 { wrap(name, &items) } else { items };
    let (label_name, view_name) =
        if version == Version::V3_0 { ("Label", "ViewPoint") } else { ("Labels", "Viewpoints") };
    let related = details.related.iter().map(|guid| format!("<RelatedTopic Guid=\"{guid}\"/>\n"));
    let own = [
        list("ReferenceLinks", fields("ReferenceLink", &details.links)),
        field("Title", &topic.title),
        field("Priority", &details.priority),
        field("Index", &details.index.map(|index| index.to_string()).unwrap_or_default()),
        list("Labels", fields(label_name, &details.labels)),
        stamp("CreationDate", "CreationAuthor", details.created.as_ref()),
        stamp("ModifiedDate", "ModifiedAuthor", details.modified.as_ref()),
        field("DueDate", &topic.due.map(|due| format!("{due}T12:00:00Z")).unwrap_or_default()),
        field("AssignedTo", &topic.assignee),
        field("Stage", &details.stage),
        field("Description", &topic.description),
        attachments::markup(topic, version),
        list("RelatedTopics", related.collect()),
    ]
    .concat();
    let view = |ViewEntry { guid, file, snapshot }: &ViewEntry| {
        format!(
            "<{view_name} Guid=\"{guid}\">\n{}{}</{view_name}>\n",
            field("Viewpoint", file),
            field("Snapshot", snapshot)
        )
    };
    let comments = list("Comments", topic.comments.iter().map(|one| comment(one, version)).collect());
    let lists = comments + &list("Viewpoints", views.iter().map(view).collect());
    let (inside, after) = if version == Version::V3_0 { (lists.as_str(), "") } else { ("", lists.as_str()) };
    let header = wrap("Header", &list("Files", details.files.iter().map(file).collect()));
    let mut attributes = format!(
        "Guid=\"{}\" TopicType=\"{}\" TopicStatus=\"{}\"",
        topic.guid,
        escaped(&details.kind),
        escaped(&topic.status)
    );
    if version == Version::V3_0 && !escaped(&details.server_id).is_empty() {
        attributes += &format!(" ServerAssignedId=\"{}\"", escaped(&details.server_id));
    }
    format!("{DECLARATION}<Markup>\n{header}<Topic {attributes}>\n{own}{inside}</Topic>\n{after}</Markup>\n")
}
