//! Files: IFC, projects, and reports. Each outside library has one adapter here.

pub mod bcf;
pub mod cache;
pub mod change_page;
pub mod csv;
pub mod files;
pub mod fingerprint;
pub mod folders;
pub mod fonts;
pub mod generate;
pub mod html;
pub mod ifc;
pub mod json;
mod output;
pub mod picture;
pub mod project;
mod receipt;
mod report;
pub mod tables;
pub mod workbook;
pub mod writing;

pub use output::write_output;
pub use report::Report;

#[cfg(test)]
mod tests;
