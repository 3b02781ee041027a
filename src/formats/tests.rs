use super::{csv, html, tables};
use crate::review::listing::groups::Grouping;
use crate::testing::*;

#[test]
fn users_text_stays_text_in_html_and_csv() {
    let mut workspace = typed(SIX);
    workspace.ledger_mut().records[0].decided.assignee = "=1+1 <script>alert('&')</script>".into();
    let report = workspace.work().report(0..2, Grouping::Cause);
    let [page, table] = [html::write(&report).unwrap(), csv::write(&tables::clashes(&report))]
        .map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!page.contains("<script") && page.contains("&lt;script") && page.matches("data:image/png").count() == 2);
    assert!(table.starts_with('\u{feff}') && table.contains(",'=1+1") && table.lines().count() == 3);
}

#[test]
fn a_filtered_report_says_what_it_leaves_out() {
    let workspace = typed(SIX);
    let page = |count: usize| {
        String::from_utf8(html::write(&workspace.work().report(0..count, Grouping::None)).unwrap()).unwrap()
    };
    assert!(page(1).contains("It leaves out 1 more clash.") && !page(2).contains("filtered"));
}
