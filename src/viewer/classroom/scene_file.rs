//! Saving a lesson's scene as a project, and opening that as the lesson again.

use super::inputs::{Choice, Input};
use super::lesson::Lesson;
use super::lessons;
use super::room::{Classroom, Door, Subject};
use crate::error::{Error, InFile, Result};
use crate::formats::project::{LessonEntry, Project, TypedElement};
use crate::formats::write_output;
use crate::lessons::{LESSONS, index_of};
use crate::model::length::{Units, round_to};
use crate::viewer::dialog::{DialogAction, FilesChosen, Purpose};
use crate::viewer::document::LessonFound;
use crate::viewer::notice::Notice;
use crate::viewer::settings::SettingsAction;
use bevy::ecs::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// A real pair is saved as its two boxes, in the lesson that explains it.
const LESSON_OF_A_PAIR: &str = "axes";

pub(super) fn entry_of(name: &str, lesson: &mut dyn Lesson) -> LessonEntry {
    let part = lesson.part().map(String::from);
    // The box of a real element can be flat, which a typed one may not be.
    let saved = |input: Input| {
        let (least, most) = input.quantity.range().into_inner();
        (input.name, input.values.iter().map(|&value| round_to(value, 9).clamp(least, most)).collect())
    };
    let mut values: BTreeMap<String, Vec<f64>> = lesson.inputs().into_iter().map(saved).collect();
    values.extend(lesson.choices().iter().map(Choice::saved).map(|(name, value)| (name.into(), vec![value])));
    LessonEntry::new(name, part, values)
}

/// What the entry leaves out is as the lesson starts.
pub(super) fn restored(index: usize, entry: &LessonEntry) -> std::result::Result<Box<dyn Lesson>, String> {
    let mut lesson = lessons::start(index);
    if let Some(part) = entry.part.as_ref().filter(|part| !lesson.open_part(part)) {
        return Err(format!("the lesson `{}` has no part `{part}`", entry.name));
    }
    for (name, values) in &entry.values {
        if let (Some(choice), &[value]) =
            (lesson.choices().iter_mut().find(|choice| choice.saved().0 == name), &values[..])
        {
            choice.restore(value).map_err(|cause| format!("`{name}` {cause}"))?;
            continue;
        }
        let mut inputs = lesson.inputs();
        let input = inputs.iter_mut().find(|input| input.name == *name);
        let input = input.ok_or_else(|| format!("the lesson `{}` has no value `{name}`", entry.name))?;
        if values.len() != input.values.len() {
            return Err(format!("`{name}` has {} numbers, and needs {}", values.len(), input.values.len()));
        }
        for (own, &value) in input.values.iter_mut().zip(values) {
            *own = input.quantity.check(value, Units::Metres).map_err(|cause| format!("`{name}` {cause}"))?;
        }
    }
    Ok(lesson)
}

fn save_scene(classroom: &mut Classroom, path: &Path) -> Result<()> {
    if Project::read(path).is_ok_and(|old| old.has_decisions() || !old.models.is_empty()) {
        return Err(Error::file(path, "it is a project with models or decisions; choose another name"));
    }
    let name = classroom.index().map_or(LESSON_OF_A_PAIR, |index| LESSONS[index].name);
    let elements = classroom.lesson.solids().iter().map(|(id, solid)| TypedElement::of(id, "", "", solid)).collect();
    Project::of_lesson(entry_of(name, classroom.lesson.as_mut()), elements).save(path)
}

pub(super) fn save(chosen: On<FilesChosen>, mut commands: Commands, mut classroom: ResMut<Classroom>) {
    let Some(path) = chosen.paths.first() else { return };
    let saved = match chosen.purpose {
        Purpose::Lesson => save_scene(&mut classroom, path),
        Purpose::Worksheet => {
            let Some(page) = classroom.lesson.worksheet() else { return };
            write_output(path, &page)
        }
        _ => return,
    };
    commands.trigger(Notice::of(saved.map(|()| format!("Saved {}", path.display()))));
}

fn subject_of(entry: &LessonEntry) -> std::result::Result<Subject, String> {
    let index = index_of(&entry.name).ok_or_else(|| format!("this Plenum has no lesson `{}`", entry.name))?;
    restored(index, entry)?;
    let entry = entry.clone();
    let start = move || restored(index, &entry).expect("it has been restored once");
    Ok(Subject { index: Some(index), start: Arc::new(start) })
}

/// Reset then goes back to the saved scene.
pub(super) fn reopen(found: On<LessonFound>, mut commands: Commands, mut door: Door) {
    match subject_of(&found.entry).in_file(&found.path) {
        Ok(subject) => {
            door.open(subject);
            commands.trigger(DialogAction::ShowWelcome(false));
            commands.trigger(SettingsAction::Remember(vec![found.path.clone()]));
        }
        Err(error) => commands.trigger(Notice::of(Err(error))),
    }
}
