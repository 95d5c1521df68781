//! What a refusal offers to a person. In the page after, `it=""` marks the element to propose.

use locum_strategies::decision::{Proposal, Rule};

use crate::page::{case, decision};

const BEFORE: &str =
    "<h1>Basket</h1><button it='' id='a' class='main'>Add to cart</button><button>Print</button>";

fn proposal(locator: &str, after: &str) -> Option<Proposal> {
    let (case, truth) = case(locator, BEFORE, after);
    let decision = decision(&case);
    assert!(decision.outcome.is_refusal(), "{}", decision.reason);
    assert_eq!(decision.proposal.as_ref().map(|one| one.nodes.clone()).unwrap_or_default(), truth);
    decision.proposal
}

fn after(title: &str, label: &str) -> String {
    format!("<h1>{title}</h1><button it='' class='main'>{label}</button><button>Print</button>")
}

#[test]
fn it_says_what_agreed_and_what_was_not_proved() {
    let reworded = proposal("//button[.='Add to cart']", &after("Basket", "Add to bag")).unwrap();
    assert_eq!(reworded.agreed, ["the same neighbours"]);
    assert_eq!(
        reworded.unproved.iter().map(|veto| veto.rule).collect::<Vec<_>>(),
        [Rule::Claim, Rule::Reworded]
    );
    assert!(!reworded.contradicted && !reworded.destructive);
}

#[test]
fn it_says_when_a_witness_contradicts_it_or_it_looks_destructive() {
    assert!(proposal("#a", &after("Wish list", "Add to cart")).unwrap().contradicted);
    assert!(proposal("#a", &after("Basket", "Remove from cart")).unwrap().destructive);
}

#[test]
fn a_neighbour_that_slid_into_the_gap_is_not_proposed() {
    assert_eq!(proposal("#a", "<h1>Basket</h1><button>Print</button>"), None);
}

#[test]
fn an_id_that_changed_while_the_page_was_open_is_proposed_and_never_healed() {
    let (mut case, truth) = case("#a", BEFORE, &after("Basket", "Add to cart"));
    case.worked_here = true;
    let decision = decision(&case);
    assert_eq!((decision.rule, decision.proposal.map(|one| one.nodes)), (Rule::Worked, Some(truth)));
}

#[test]
fn a_repair_is_also_offered_the_heading_that_has_become_the_control() {
    let page = |titles: [&str; 2], part: &dyn Fn(&str) -> String| {
        format!("<h1>Edit</h1>{}", titles.map(part).concat())
    };
    let before = page(["Dates", "Owners"], &|title| {
        format!("<fieldset><h2>{title}<a it='' href='#'>Show</a></h2></fieldset>")
    });
    let after = page(["Dates", "Owners"], &|title| {
        format!("<fieldset><details><summary it=''><h2>{title}</h2></summary></details></fieldset>")
    });
    let (mut case, truth) = case("a.toggle", &before, &after);
    case.baseline.operated = true;
    assert_eq!(decision(&case).proposal, None);
    case.nominates = true;
    assert_eq!(decision(&case).proposal.map(|offer| offer.nodes), Some(truth));
}
