//! The flags that narrow an export to an agenda, some issues or a saved filter.

use crate::error::{Error, Result};
use crate::review::listing::Scope;
use crate::review::meeting::Subject;
use crate::workspace::Work;
use clap::Args;

#[derive(Args)]
#[group(multiple = false)]
pub struct ScopeArgs {
    /// Take only the project's agenda, in its order
    #[arg(long)]
    agenda: bool,
    /// Take only these issues
    #[arg(long, value_name = "N", value_delimiter = ',')]
    issue: Vec<u32>,
    /// Take only what the project's saved filter of this name lets through
    #[arg(long, value_name = "NAME")]
    filter: Option<String>,
}

/// For an error about a name that is not among these.
pub fn known<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: Vec<&str> = names.map(String::as_str).collect();
    if names.is_empty() { "it has none".into() } else { format!("it has {}", names.join(", ")) }
}

impl ScopeArgs {
    pub fn scope(&self, work: Work) -> Result<Scope> {
        let ledger = work.ledger;
        let building = &work.layout.building;
        let refuse = |cause: String| match &work.document.path {
            Some(path) => Error::file(path, cause),
            None => Error::Request(format!("no project was given, so {cause}")),
        };
        if self.agenda && ledger.meeting.agenda.is_empty() {
            return Err(refuse(
                "there is no agenda; make one with `plenum review PROJECT --issue N --agenda add`".into(),
            ));
        }
        if self.agenda {
            return Ok(Scope::agenda(ledger, building));
        }
        if let Some(name) = &self.filter {
            let filters = &ledger.meeting.filters;
            let absent =
                || refuse(format!("there is no filter `{name}`; {}", known(filters.iter().map(|saved| &saved.name))));
            let saved = filters.iter().find(|saved| saved.name == *name).ok_or_else(absent)?;
            return Ok(Scope { is_picked: true, ..Scope::filtered(ledger, building, &saved.filter(building)) });
        }
        let subjects: Vec<Subject> = self.issue.iter().copied().map(Subject::Issue).collect();
        if let Some(number) = self.issue.iter().find(|&&number| Scope::of(ledger, &[Subject::Issue(number)]).is_empty())
        {
            return Err(Error::Request(format!("there is no issue {number}")));
        }
        Ok(if subjects.is_empty() { Scope::all(ledger) } else { Scope::of(ledger, &subjects) })
    }
}
