//! A locator that still matches. In the page after, `it=""` marks that match.

use locum_strategies::decision::Outcome;

use crate::page::{case, decision};

/// The label of the element that the match has drifted from, if it has.
fn drifted_from(before: &str, after: &str) -> Option<String> {
    let (mut case, matched) = case("main > *:nth-child(2) *", before, after);
    case.matched = matched.first().copied();
    let decision = decision(&case);
    (decision.outcome == Outcome::Drifted).then(|| case.scene.nodes[decision.nodes[0]].text.clone())
}

#[test]
fn a_match_has_drifted_only_when_its_element_is_plainly_elsewhere() {
    let before = "<button>View</button><button it=''>Edit</button>";
    let pushed = "<button>View</button><button it=''>Delete</button><button>Edit</button>";
    assert_eq!(drifted_from(before, pushed).as_deref(), Some("Edit"));
    assert_eq!(drifted_from(before, "<button>View</button><button it=''>Change</button>"), None);
}

#[test]
fn a_new_first_row_is_data_and_a_banner_is_not() {
    let list = "<ul><li it=''>Lamp</li><li>Desk</li></ul>";
    assert_eq!(drifted_from(list, "<ul><li it=''>Sofa</li><li>Lamp</li><li>Desk</li></ul>"), None);
    let part = |title: &str, it: &str| format!("<div><h2>{title}</h2><button {it}>Edit</button></div>");
    let before = part("Team", "") + &part("Billing", "it=''");
    let after = format!("<div>Free delivery</div>{}{}", part("Team", "it=''"), part("Billing", ""));
    assert_eq!(drifted_from(&before, &after).as_deref(), Some("Edit"));
}

#[test]
fn a_hidden_match_has_drifted_while_its_stand_in_is_in_view() {
    let before = "<p><span>Name</span><span it=''>Last changed</span></p>";
    let hidden = "<span it='' hidden=''>Last changed</span>";
    let short = format!("<p><span>Name</span><span>Changed</span>{hidden}</p>");
    assert_eq!(drifted_from(before, &short).as_deref(), Some("Changed"));
    assert_eq!(drifted_from(before, &format!("<p><span>Name</span>{hidden}</p>")), None);
}
