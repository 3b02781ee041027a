//! `plenum align`.

use super::loading::load;
use super::loading::{project, save, warn};
use super::output::{self, point};
use super::values::{Format, offset};
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::geometry::Vec3;
use crate::model::length::{Units, round_to, rounded};
use crate::model::placing::alignment::{Advice, advise};
use crate::model::placing::rating::Rating;
use crate::model::{Building, Placement};
use crate::words::counted;
use clap::Args;
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;

/// A turn is given finely enough for a model that stands at map coordinates.
const TURN_DECIMALS: usize = 10;

#[derive(Args)]
pub struct AlignArgs {
    pub project: PathBuf,
    /// The model to place, by its file or key
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// Move it this far from where it stands, and save; 0,0,0 confirms that it is in its place
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true, requires = "model")]
    pub by: Option<Vec3>,
    /// First turn it anticlockwise, about the upright through its own origin
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, requires = "model")]
    pub turn: Option<f64>,
    /// Put it back where the files have it, and save
    #[arg(long, requires = "model", conflicts_with_all = ["by", "turn"])]
    pub reset: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Serialize)]
struct ModelJson {
    file: String,
    placed: String,
    placement: Option<Placement>,
    adrift: bool,
    rating: Option<Rating>,
    suggestions: Vec<SuggestionJson>,
}

#[derive(Serialize)]
struct SuggestionJson {
    by: [f64; 3],
    turn: f64,
    reason: String,
    meets: bool,
    rating: Option<Rating>,
}

pub fn run(args: &AlignArgs, loader: &Loader) -> Result<()> {
    let draft = project(&args.project)?;
    let chosen = args.model.as_deref().map(|name| draft.model_named(name)).transpose()?.map(|index| index as u32);
    if args.turn.is_some_and(|turn| !turn.is_finite()) {
        return Err(Error::Request("--turn takes a number of degrees".into()));
    }
    let is_placing = args.by.is_some() || args.turn.is_some() || args.reset;
    let to_place = if is_placing { chosen } else { None };
    let Some(file) = to_place else {
        let workspace = load(draft, loader)?;
        let building = workspace.building();
        let files = (0..)
            .zip(&building.files)
            .filter(|(index, file)| !file.is_typed() && chosen.is_none_or(|own| own == *index));
        let mut models: Vec<ModelJson> = files.map(|(index, _)| describe(building, index)).collect();
        // Moving the others to the one that is adrift is seldom what is wanted.
        if models.iter().any(|model| model.adrift) {
            models.iter_mut().filter(|model| !model.adrift).for_each(|model| model.suggestions.clear());
        }
        return output::result(args.format, &json!({"models": models}), || models.iter().map(text).collect());
    };

    let mut workspace = output::with_progress(&loader.progress, || crate::workspace::Workspace::open(draft, loader))?;
    let further = Placement {
        by: args.by.unwrap_or_default().to_array(),
        turn: args.turn.unwrap_or_default(),
        ..Placement::default()
    };
    workspace.editor().place(file, (!args.reset).then_some(further));
    workspace.settle();
    warn(&workspace);
    save(&mut workspace, &args.project)?;
    let model = describe(workspace.building(), file);
    let clashes = workspace.clashes().len();
    let apart = match model.placement {
        Some(placement) if placement.apart => " It meets no other model, and that is taken as meant.".into(),
        _ => fit_words(model.rating.as_ref()),
    };
    let line =
        format!("{} is placed {}.{apart} Saved, with {}.\n", model.file, model.placed, counted(clashes, "clash"));
    output::result(args.format, &json!({"models": [model], "clashes": clashes}), || line)
}

fn describe(building: &Building, index: u32) -> ModelJson {
    let file = &building.files[index as usize];
    let Advice { rating, suggestions } = advise(building, index);
    let suggested = suggestions.into_iter().map(|suggestion| SuggestionJson {
        by: point(suggestion.placement.by.into()),
        turn: round_to(suggestion.placement.turn, TURN_DECIMALS),
        reason: suggestion.reason,
        meets: suggestion.meets,
        rating: suggestion.rating,
    });
    ModelJson {
        file: file.path.display().to_string(),
        placed: file.placing.describe(Units::Metres),
        placement: file.placing.by_hand,
        adrift: building.is_adrift(index),
        rating,
        suggestions: suggested.collect(),
    }
}

fn fit_words(rating: Option<&Rating>) -> String {
    rating.map(|rating| format!(" There it {}.", rating.words())).unwrap_or_default()
}

fn text(model: &ModelJson) -> String {
    let adrift = if model.adrift { ", and meets no other model" } else { "" };
    let mut lines = format!("{} is placed {}{adrift}.", model.file, model.placed);
    let rating = if model.adrift { None } else { model.rating.as_ref() };
    lines += &(fit_words(rating) + "\n");
    for SuggestionJson { by, turn, reason, meets, rating } in &model.suggestions {
        let turn = if *turn == 0.0 { String::new() } else { format!(" --turn {}", rounded(*turn, TURN_DECIMALS)) };
        let but = if *meets { "" } else { ", but would meet no other model" };
        let fit = fit_words(rating.as_ref());
        lines += &format!("  --by {}{turn}   {reason}{but}.{fit}\n", by.map(|part| rounded(part, 6)).join(","));
    }
    if model.adrift && model.suggestions.is_empty() {
        lines += "  Nothing in the models suggests another place.\n";
    }
    lines
}
