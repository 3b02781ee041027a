//! Reading the topics of an archive.

use super::archive::Archive;
use super::visinfo::HINTS;
use super::xml::date_from;

use crate::formats::files::file_name;
use crate::model::length::LONGEST;
use crate::review::viewpoint::{Bitmap, Colouring, Picture, Viewpoint};
use crate::review::{Attachment, Comment, Details, Snippet, Stamp, Topic, TopicFile};
use roxmltree::{Document, Node};

/// The XML parser recurses, so nesting is bounded before it starts. BCF needs seven levels.
const MAX_NESTING: usize = 64;

/// A field of view must be less than this, in degrees.
const STRAIGHT_ANGLE: f64 = 180.0;

impl Archive<'_> {
    fn picture(&mut self, folder: &str, name: &str) -> Result<Option<Picture>, String> {
        Ok(self.file(folder, name)?.map(|bytes| Picture::of(&bytes)))
    }

    fn topic(&mut self, folder: &str) -> Result<Topic, String> {
        let name = format!("{folder}markup.bcf");
        let xml = self.xml(folder, "markup.bcf")?.unwrap_or_default();
        let document = parse(&name, &xml)?;
        let mut topic = topic(document.root_element()).ok_or_else(|| format!("{name} has no topic with a Guid"))?;
        for node in all(document.root(), "DocumentReference").chain(all(document.root(), "DocumentReferences")) {
            topic.details.documents.extend(self.document(folder, node)?);
        }
        if let Some(node) = all(document.root(), "BimSnippet").next() {
            let kind = node.attribute("SnippetType").unwrap_or_default().into();
            let file = self.attachment(folder, node, "Reference")?;
            topic.details.snippet = Some(Snippet { kind, schema: text(node, "ReferenceSchema"), file });
        }
        let listed = all(document.root(), "Viewpoints").chain(all(document.root(), "ViewPoint"));
        let names = |node: Node| [guid_of(node), text(node, "Viewpoint"), text(node, "Snapshot")];
        let mut views: Vec<[String; 3]> =
            listed.map(names).filter(|[_, file, snapshot]| !(file.is_empty() && snapshot.is_empty())).collect();
        if views.is_empty() {
            views.push(["", "viewpoint.bcfv", "snapshot.png"].map(String::from));
        }
        for [guid, file, snapshot] in views {
            let snapshot = self.picture(folder, &snapshot)?;
            let view = self.viewpoint(folder, &file)?;
            if view.is_some() || snapshot.is_some() {
                let view = view.unwrap_or_default();
                topic.viewpoints.push(Viewpoint {
                    guid: if guid.is_empty() { view.guid.clone() } else { guid },
                    snapshot,
                    ..view
                });
            }
        }
        Ok(topic)
    }

    /// The file that a child of `node` leads to, or else only what that child says.
    fn attachment(&mut self, folder: &str, node: Node, child: &str) -> Result<Attachment, String> {
        let path = text(node, child);
        let is_external = is_true(node, "isExternal") || is_true(node, "IsExternal");
        match self.file(folder, &path)? {
            Some(bytes) if !is_external => Ok(Attachment::of_file(file_name(&path), &bytes)),
            _ => Ok(Attachment { name: path, ..Attachment::default() }),
        }
    }

    fn document(&mut self, folder: &str, node: Node) -> Result<Option<Attachment>, String> {
        let found = match text(node, "DocumentGuid").as_str() {
            "" if child(node, "Url").is_some() => Attachment { name: text(node, "Url"), ..Attachment::default() },
            "" => self.attachment(folder, node, "ReferencedDocument")?,
            guid => self.listed_document(folder, guid)?,
        };
        Ok((!found.name.is_empty()).then(|| Attachment {
            guid: guid_of(node),
            description: text(node, "Description"),
            ..found
        }))
    }

    /// A document of 3.0, which the archive lists once for all its topics.
    fn listed_document(&mut self, folder: &str, guid: &str) -> Result<Attachment, String> {
        let xml = self.xml(folder, "../documents.xml")?.unwrap_or("<DocumentInfo/>".into());
        let list = parse("documents.xml", &xml)?;
        let entry = all(list.root(), "Document").find(|&node| guid_of(node).eq_ignore_ascii_case(guid));
        let name = entry.map(|node| text(node, "Filename")).filter(|name| !name.is_empty()).unwrap_or(guid.into());
        Ok(match self.file(folder, &format!("../documents/{guid}"))? {
            Some(bytes) => Attachment::of_file(&name, &bytes),
            None => Attachment { name, ..Attachment::default() },
        })
    }

    fn viewpoint(&mut self, folder: &str, name: &str) -> Result<Option<Viewpoint>, String> {
        let Some(xml) = self.xml(folder, name)? else { return Ok(None) };
        let document = parse(&format!("{folder}{name}"), &xml)?;
        let mut view = viewpoint(document.root_element());
        for node in all(document.root(), "Bitmap") {
            if let Some(picture) = self.picture(folder, &text(node, "Reference"))? {
                let [location, normal, up] = ["Location", "Normal", "Up"].map(|name| vector(node, name));
                view.bitmaps.push(Bitmap {
                    picture,
                    location,
                    normal,
                    up,
                    height: number(node, "Height").unwrap_or_default(),
                });
            }
        }
        Ok(Some(view))
    }
}

/// Reads every topic of a BCF 2.1 or 3.0 archive.
pub fn read(bytes: &[u8]) -> Result<Vec<Topic>, String> {
    let mut archive = Archive::open(bytes)?;
    let names = archive.names().filter(|name| !name.starts_with("__macosx"));
    let folders = names
        .filter_map(|name| name.strip_suffix("markup.bcf"))
        .filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let folders: Vec<String> = folders.map(String::from).collect();
    if folders.is_empty() && !archive.names().any(|name| name.ends_with("bcf.version")) {
        return Err("this archive is not BCF: it has no bcf.version and no topics".into());
    }
    folders.iter().map(|folder| archive.topic(folder)).collect()
}

fn parse<'a>(name: &str, text: &'a str) -> Result<Document<'a>, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0usize;
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Start(_)) if depth == MAX_NESTING => {
                return Err(format!("{name} nests deeper than the limit of {MAX_NESTING}"));
            }
            Ok(quick_xml::events::Event::Start(_)) => depth += 1,
            Ok(quick_xml::events::Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(quick_xml::events::Event::Eof) => {
                return Document::parse(text).map_err(|cause| format!("{name} is not valid XML: {cause}"));
            }
            Ok(_) => {}
            Err(cause) => return Err(format!("{name} is not valid XML: {cause}")),
        }
    }
}

fn all<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |inner| inner.tag_name().name() == name)
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|inner| inner.tag_name().name() == name)
}

fn text(node: Node, name: &str) -> String {
    child(node, name).and_then(|inner| inner.text()).unwrap_or_default().trim().into()
}

fn guid_of(node: Node) -> String {
    node.attribute("Guid").unwrap_or_default().trim().to_lowercase()
}

/// The texts of the elements with any of these names, at any depth.
fn texts(node: Node, names: &[&'static str]) -> Vec<String> {
    let found = names.iter().flat_map(|name| all(node, name)).filter_map(|inner| inner.text());
    found.map(str::trim).filter(|text| !text.is_empty()).map(String::from).collect()
}

fn stamp(node: Node, date: &str, author: &str) -> Option<Stamp> {
    Some(Stamp { date: date_from(&text(node, date))?, author: text(node, author) })
}

fn comment(node: Node) -> Comment {
    Comment {
        date: date_from(&text(node, "Date")).unwrap_or_default(),
        author: text(node, "Author"),
        text: text(node, "Comment"),
        guid: guid_of(node),
        edited: stamp(node, "ModifiedDate", "ModifiedAuthor"),
        viewpoint: child(node, "Viewpoint").map(guid_of).unwrap_or_default(),
    }
}

fn topic(markup: Node) -> Option<Topic> {
    let node = child(markup, "Topic")?;
    let file = |node: Node| TopicFile {
        name: text(node, "Filename"),
        project: node.attribute("IfcProject").unwrap_or_default().into(),
        date: date_from(&text(node, "Date")),
    };
    let details = Details {
        created: stamp(node, "CreationDate", "CreationAuthor"),
        modified: stamp(node, "ModifiedDate", "ModifiedAuthor"),
        kind: node.attribute("TopicType").unwrap_or_default().into(),
        priority: text(node, "Priority"),
        labels: texts(node, &["Labels", "Label"]),
        stage: text(node, "Stage"),
        links: texts(node, &["ReferenceLink"]),
        related: all(node, "RelatedTopic").map(guid_of).collect(),
        files: all(markup, "File").map(file).collect(),
        server_id: node.attribute("ServerAssignedId").unwrap_or_default().into(),
        index: text(node, "Index").parse().ok(),
        ..Details::default()
    };
    let comments = all(markup, "Comment").map(comment);
    Some(Topic {
        guid: Some(guid_of(node)).filter(|guid| !guid.is_empty())?,
        title: text(node, "Title"),
        description: text(node, "Description"),
        status: node.attribute("TopicStatus").unwrap_or_default().into(),
        assignee: text(node, "AssignedTo"),
        due: text(node, "DueDate").get(..10).and_then(|day| day.parse().ok()),
        comments: comments.filter(|comment| !comment.text.is_empty() || !comment.viewpoint.is_empty()).collect(),
        viewpoints: Vec::new(),
        details,
        ..Topic::default()
    })
}

fn number(node: Node, name: &str) -> Option<f64> {
    text(node, name).parse::<f64>().ok().filter(|value| value.abs() < LONGEST)
}

fn vector(node: Node, name: &str) -> [f64; 3] {
    child(node, name).map_or([0.0; 3], |inner| ["X", "Y", "Z"].map(|part| number(inner, part).unwrap_or_default()))
}

fn is_true(node: Node, attribute: &str) -> bool {
    matches!(node.attribute(attribute).map(str::trim), Some("true" | "1"))
}

fn components(node: Node) -> Vec<String> {
    let id = |node: Node| node.attribute("IfcGuid").map_or_else(|| text(node, "AuthoringToolId"), String::from);
    all(node, "Component").map(id).filter(|id| !id.is_empty()).collect()
}

fn viewpoint(root: Node) -> Viewpoint {
    let perspective = child(root, "PerspectiveCamera");
    let camera = perspective.or_else(|| child(root, "OrthogonalCamera")).unwrap_or(root);
    let colouring = |node: Node| Colouring {
        colour: node.attribute("Color").unwrap_or_default().into(),
        elements: components(node),
    };
    let pairs = |name: &'static str, parts: [&str; 2]| {
        all(root, name).map(|node| parts.map(|part| vector(node, part))).collect()
    };
    Viewpoint {
        guid: guid_of(root),
        eye: vector(camera, "CameraViewPoint"),
        direction: vector(camera, "CameraDirection"),
        up: vector(camera, "CameraUpVector"),
        height: number(camera, "ViewToWorldScale"),
        field_of_view: number(camera, "FieldOfView").filter(|&angle| 0.0 < angle && angle < STRAIGHT_ANGLE),
        aspect: number(camera, "AspectRatio").filter(|&aspect| aspect > 0.0),
        selected: all(root, "Selection").flat_map(components).collect(),
        hides_the_rest: all(root, "Visibility").any(|node| !is_true(node, "DefaultVisibility")),
        exceptions: all(root, "Exceptions").flat_map(components).collect(),
        hints: all(root, "ViewSetupHints").next().map(|node| HINTS.map(|hint| is_true(node, hint))),
        colouring: all(root, "Color").map(colouring).collect(),
        planes: pairs("ClippingPlane", ["Location", "Direction"]),
        lines: pairs("Line", ["StartPoint", "EndPoint"]),
        bitmaps: Vec::new(),
        snapshot: None,
    }
}
