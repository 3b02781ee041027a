//! Property sets and quantities, as text.

use super::step::Step;
use super::value::Value;
use crate::model::PropertySet;
use crate::model::length::rounded;

pub fn read(step: &Step, id: u32) -> Option<PropertySet> {
    let set = step.get(id);
    let members = match step.type_of(id) {
        "IFCPROPERTYSET" => set.at(4),
        "IFCELEMENTQUANTITY" => set.at(5),
        _ => return None,
    };
    let property = |id: u32| {
        let (kind, property) = (step.type_of(id), step.get(id));
        let value = match kind {
            "IFCPROPERTYBOUNDEDVALUE" => format!("{} to {}", show(property.at(3)), show(property.at(2))),
            _ if kind.starts_with("IFCQUANTITY") => show(property.at(3)),
            _ => show(property.at(2)),
        };
        (property.at(0).text().to_owned(), value)
    };
    Some(PropertySet { name: set.at(2).text().into(), values: members.references().map(property).collect() })
}

fn show(value: &Value) -> String {
    match value {
        Value::Null | Value::Ref(_) => String::new(),
        Value::Number(number) => rounded(*number, 6),
        Value::Enum(word) if word == "T" => "true".into(),
        Value::Enum(word) if word == "F" => "false".into(),
        Value::Text(text) | Value::Enum(text) => text.clone(),
        Value::List(items) => items.iter().map(show).collect::<Vec<_>>().join(", "),
    }
}
