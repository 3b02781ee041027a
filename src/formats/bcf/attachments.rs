//! Writing a topic's documents and its snippet. 2.1 keeps them in the topic's folder, and 3.0 lists documents apart.

use super::Version;
use super::guids::{guid, valid_guid};
use super::xml::{DECLARATION, escaped, field, wrap};
use crate::formats::files::file_name;
use crate::review::{Attachment, Snippet, Topic};
use std::collections::BTreeMap;

/// The same for the same file in every topic.
fn document_guid(document: &Attachment) -> String {
    guid(&format!("{} {}", document.name, document.base64.as_deref().unwrap_or_default()))
}

/// From the topic's folder. A folder for each keeps its own name from meeting another's.
fn path_in_topic(file: &Attachment) -> String {
    format!("{}/{}", document_guid(file), file_name(&file.name))
}

fn reference(topic: &Topic, document: &Attachment, version: Version) -> String {
    let own = if document.guid.is_empty() {
        guid(&format!("{} {}", topic.guid, document_guid(document)))
    } else {
        valid_guid(&document.guid)
    };
    let (external, target) = match (version, document.base64.is_some()) {
        (Version::V2_1, true) => ("", field("ReferencedDocument", &path_in_topic(document))),
        (Version::V2_1, false) => (" isExternal=\"true\"", field("ReferencedDocument", &document.name)),
        (Version::V3_0, true) => ("", field("DocumentGuid", &document_guid(document))),
        (Version::V3_0, false) => ("", field("Url", &document.name)),
    };
    let description = field("Description", &document.description);
    format!("<DocumentReference Guid=\"{own}\"{external}>\n{target}{description}</DocumentReference>\n")
}

fn snippet(Snippet { kind, schema, file }: &Snippet, version: Version) -> String {
    let known = |text: &str| if escaped(text).is_empty() { "Unknown".to_owned() } else { text.to_owned() };
    let flag = if version == Version::V3_0 { "IsExternal" } else { "isExternal" };
    let is_external = file.base64.is_none();
    let target = if is_external { known(&file.name) } else { path_in_topic(file) };
    let body = field("Reference", &target) + &field("ReferenceSchema", &known(schema));
    format!("<BimSnippet SnippetType=\"{}\" {flag}=\"{is_external}\">\n{body}</BimSnippet>\n", escaped(&known(kind)))
}

/// The part of a topic's markup that names them.
pub fn markup(topic: &Topic, version: Version) -> String {
    let references: String = topic.details.documents.iter().map(|one| reference(topic, one, version)).collect();
    let references = if version == Version::V3_0 { wrap("DocumentReferences", &references) } else { references };
    topic.details.snippet.as_ref().map(|own| snippet(own, version)).unwrap_or_default() + &references
}

/// By name in the archive, the files that the topics' markup refers to.
pub fn files(topics: &[Topic], version: Version) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut listed = String::new();
    for topic in topics {
        let in_topic = |file: &Attachment| Some((format!("{}/{}", topic.guid, path_in_topic(file)), file.bytes()?));
        files.extend(topic.details.snippet.as_ref().and_then(|snippet| in_topic(&snippet.file)));
        for document in &topic.details.documents {
            let own = document_guid(document);
            if version == Version::V2_1 {
                files.extend(in_topic(document));
            } else if let Some(bytes) = document.bytes()
                && files.insert(format!("Documents/{own}"), bytes).is_none()
            {
                listed += &format!("<Document Guid=\"{own}\">{}</Document>\n", field("Filename", &document.name));
            }
        }
    }
    if !listed.is_empty() {
        let list = format!("{DECLARATION}{}", wrap("DocumentInfo", &wrap("Documents", &listed)));
        files.insert("documents.xml".into(), list.into());
    }
    files
}
