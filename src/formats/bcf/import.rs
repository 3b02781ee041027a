//! Reading the topics of an archive.

use crate::formats::files;
use crate::model::length::LONGEST;
use crate::review::viewpoint::Viewpoint;
use crate::review::{Comment, Topic};
use roxmltree::{Document, Node};
use std::collections::BTreeMap;

/// The largest XML file within an archive, and the most that all of them may unpack to.
const MAX_ENTRY: u64 = 64 << 20;
const MAX_TOTAL: u64 = 1 << 30;
/// The XML parser recurses, so nesting is bounded before it starts. BCF needs seven levels.
const MAX_NESTING: usize = 64;

/// Reads every topic of a BCF 2.1 or 3.0 archive.
pub fn read(bytes: &[u8]) -> Result<Vec<Topic>, String> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes))
        .map_err(|cause| format!("this is not a BCF archive ({cause})"))?;
    let name = |index: usize| {
        archive
            .name_for_index(index)
            .and_then(Result::ok)
            .map(|name| name.replace('\\', "/").to_lowercase())
            .unwrap_or_default()
    };
    let names: BTreeMap<String, usize> = (0..archive.len()).map(|index| (name(index), index)).collect();
    let mut room = MAX_TOTAL;
    let mut xml = |name: &str| -> Result<Option<String>, String> {
        let Some(&index) = names.get(name) else { return Ok(None) };
        let bytes = files::unzip(&mut archive, index, MAX_ENTRY.min(room))?;
        room -= bytes.len() as u64;
        Ok(Some(files::text(&bytes).into_owned()))
    };
    let mut topics = Vec::new();
    for (name, folder) in names
        .keys()
        .filter(|name| !name.starts_with("__macosx"))
        .filter_map(|name| Some((name, name.strip_suffix("markup.bcf")?)))
    {
        let text = xml(name)?.unwrap_or_default();
        let document = parse(name, &text)?;
        let mut topic = topic(document.root_element()).ok_or_else(|| format!("{name} has no topic with a Guid"))?;
        let named =
            all(document.root(), "Viewpoint").filter_map(|node| node.text()).map(|file| file.trim().to_lowercase());
        let mut views: Vec<String> = named.filter(|file| !file.is_empty()).collect();
        views.extend(views.is_empty().then(|| "viewpoint.bcfv".into()));
        for file in views.into_iter().map(|file| format!("{folder}{file}")) {
            if let Some(text) = xml(&file)? {
                topic.viewpoints.push(viewpoint(parse(&file, &text)?.root_element()));
            }
        }
        topics.push(topic);
    }
    if topics.is_empty() && !names.keys().any(|name| name.ends_with("bcf.version")) {
        return Err("this archive is not BCF: it has no bcf.version and no topics".into());
    }
    Ok(topics)
}

fn parse<'a>(name: &str, text: &'a str) -> Result<Document<'a>, String> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0usize);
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

fn topic(markup: Node) -> Option<Topic> {
    let node = child(markup, "Topic")?;
    let comment = |node: Node| {
        let date = text(node, "Date");
        let date = date.parse().or_else(|_| format!("{date}Z").parse()).unwrap_or_default();
        Comment { date, author: text(node, "Author"), text: text(node, "Comment") }
    };
    Some(Topic {
        guid: node.attribute("Guid")?.to_lowercase(),
        title: text(node, "Title"),
        description: text(node, "Description"),
        status: node.attribute("TopicStatus").unwrap_or_default().into(),
        assignee: text(node, "AssignedTo"),
        due: text(node, "DueDate").get(..10).and_then(|day| day.parse().ok()),
        comments: all(markup, "Comment").map(comment).filter(|comment| !comment.text.is_empty()).collect(),
        viewpoints: Vec::new(),
    })
}

fn viewpoint(root: Node) -> Viewpoint {
    let number = |node: Node, name: &str| text(node, name).parse::<f64>().ok().filter(|value| value.abs() < LONGEST);
    let vector = |node: Node, name: &str| {
        child(node, name).map_or([0.0; 3], |inner| ["X", "Y", "Z"].map(|part| number(inner, part).unwrap_or_default()))
    };
    let camera = child(root, "PerspectiveCamera").or_else(|| child(root, "OrthogonalCamera")).unwrap_or(root);
    let selected = all(root, "Selection").flat_map(|selection| all(selection, "Component"));
    Viewpoint {
        eye: vector(camera, "CameraViewPoint"),
        direction: vector(camera, "CameraDirection"),
        up: vector(camera, "CameraUpVector"),
        height: number(camera, "ViewToWorldScale"),
        selected: selected
            .map(|node| node.attribute("IfcGuid").map_or_else(|| text(node, "AuthoringToolId"), String::from))
            .collect(),
        planes: all(root, "ClippingPlane")
            .map(|plane| [vector(plane, "Location"), vector(plane, "Direction")])
            .collect(),
    }
}
