//! The space-time diagram, the predicates and the charts that the page shows.

use super::page::{Page, open_page};
use crate::app_state::Action;
use crate::chart::Quantity;
use crate::protocol::{PlotChart, ProtocolKind};
use crate::scenario::{Link, Tab};

fn set_source(page: &mut Page, declarations: &str) {
    let source = format!("variable v in 0..2\n{declarations}\ninteraction\ny.v <- x.v");
    page.dispatch(Action::SetProtocol(ProtocolKind::from_source(&source).unwrap()));
}

#[test]
fn election_has_bands_on_request_and_another_text_at_once() {
    let (_, mut page) = open_page("graph=ring:5");
    assert_eq!(page.state.get_watched_mask(), 0);
    page.dispatch(Action::WatchPredicates(0b10));
    assert_eq!(page.state.to_view().observables.predicate_names, Some(vec!["L_lid".to_owned()]));

    set_source(&mut page, "predicate low when all(v = 0)\npredicate high when all(v = 2)");
    assert_eq!(page.state.get_watched_mask(), 0b11);
    page.dispatch(Action::WatchPredicates(0));
    assert_eq!(page.state.to_view().observables, Link::parse("predicates=0").view.observables);
    page.dispatch(Action::WatchPredicates(0b11));
    assert_eq!(page.state.to_view().observables.predicate_names, None);
}

#[test]
fn charts_follow_from_the_declarations() {
    let (_, mut page) = open_page("graph=ring:5");
    let plot_charts = [PlotChart { title: "plot".to_owned(), series: Vec::new() }];
    let cases: [(&str, &[&str]); 4] = [
        ("", &["plot"]),
        ("safe when all(v = 0)", &["plot", "Holding time"]),
        ("leader when v = 0", &["Holding time", "Leaders", "plot"]),
        ("leader when v = 0\ncorrect when count(v = 0) < 3", &["plot", "Holding time", "Leaders"]),
    ];
    for (declarations, expected_titles) in cases {
        set_source(&mut page, declarations);
        let quantities = page.state.list_quantities(&plot_charts);
        assert_eq!(quantities.iter().map(Quantity::title).collect::<Vec<_>>(), expected_titles);
    }
}

#[test]
fn diagram_has_a_variable_of_the_protocol_and_is_sampled_only_while_displayed() {
    let (_, mut page) = open_page("graph=ring:5&space-time=lid&space-time-steps=200");
    let get_variable =
        |page: &Page| page.state.get_snapshot_options().space_time.map(|options| options.variable);
    assert_eq!(get_variable(&page), Some(0));
    page.dispatch(Action::set_field("protocol", "random"));
    assert_eq!(get_variable(&page), page.state.settings().protocol.find_virus_variable());
    page.dispatch(Action::ShowTab(Tab::Check));
    assert_eq!(get_variable(&page), None);
    page.dispatch(Action::SetDiagramVariable(None));
    assert_eq!(page.state.observables, Default::default());
    assert_eq!(Link::parse("space-time-steps=5").errors.len(), 1);
}
