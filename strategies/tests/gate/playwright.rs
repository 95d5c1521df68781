//! Playwright's locators: what they match, how they are judged, and what is suggested for them.

use locum_strategies::decision::Rule;
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::scene::Tree;
use locum_strategies::settings::Settings;
use locum_strategies::suggest::{Purpose, Request, Weakness, causes, suggestions};

use crate::page::{HEALED, case, check, scene};

fn locator(selector: &str) -> Locator {
    Locator::new("playwright", selector)
}

#[test]
#[rustfmt::skip]
fn a_selector_matches_what_playwright_would() {
    for (selector, page) in [
        (r#"internal:role=button[name="save"i]"#, "<button it=''>Save all</button><a href='/'>Save</a><input it='' type='submit' value='Save'/>"),
        (r#"internal:role=button[name="Save"s]"#, "<button>Save all</button><button>save</button><i it='' role='button' aria-label='Save'>x</i>"),
        ("internal:role=button", "<button hidden=''/><p aria-hidden='true'><button/></p><button it=''/>"),
        ("internal:role=button[include-hidden=true]", "<button it='' hidden=''/>"),
        (r#"internal:role=checkbox[name="Pick"i]"#, "<input it='' type='checkbox' value='7' title='Pick'/>"),
        ("internal:role=heading[level=2]", "<h1/><h2 it=''/><p it='' role='heading' aria-level='2'/>"),
        ("internal:role=checkbox[checked=false]", "<input type='checkbox' checked=''/><i role='checkbox' aria-checked='true'/><input it='' type='checkbox'/>"),
        (r#"internal:role=textbox[name="Name"i]"#, "<label for='a'>Name</label><input it='' id='a'/><input it='' placeholder='Last name'/><input/>"),
        (r#"internal:label="size"i"#, "<label>Size <select it=''><option>1</option></select></label><p>Size</p>"),
        (r#"internal:text="Pay now"i"#, "<p><b it=''>Pay <i>now</i></b></p>"),
        (r#"li >> internal:has-text="bob"i >> button >> nth=-1"#, "<li>Bob <button/><button it=''/></li><li>Ann <button/></li>"),
        (r#"li >> internal:has-not="b" >> internal:or="p""#, "<li><b/></li><li it=''/><p it=''/>"),
        ("li:has-text('bob') >> text=Edit >> ..", "<li>Bob <p it=''><b>Edit</b></p></li><li><p><b>Edit</b></p></li>"),
    ] {
        let (scene, marked) = scene(page);
        let key = Key { page: String::new(), frame: None, scope: Vec::new(), locator: locator(selector) };
        assert_eq!(key.matches(&Tree::new(&scene)), marked, "{selector}");
    }
}

#[test]
#[rustfmt::skip]
fn another_role_heals_and_another_state_or_text_does_not() {
    let page = |middle: &str| format!("<h1>Order</h1><p>Two lamps</p>{middle}<button>Cancel</button>");
    let (link, tab) = (r#"internal:role=link[name="Pay"i]"#, r#"internal:role=tab[selected=true][name="Pay"i]"#);
    let was_link = || page("<a it='' href='/pay'>Pay</a>");
    check(&[
        (link, was_link(), page("<button it=''>Pay</button>"), HEALED),
        (link, was_link(), page("<p aria-hidden='true'><a href='/pay'>Pay</a></p>"), Rule::Claim),
        (tab, page("<i it='' role='tab' aria-selected='true'>Pay</i>"), page("<i role='tab' aria-selected='false'>Pay</i>"), Rule::Claim),
        (r#"internal:text="Paid"i"#, page("<b it='' id='state'>Paid</b>"), page("<b id='state'>Declined</b>"), Rule::Claim),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_suggestion_keeps_the_chain_and_prefers_role_label_and_test_id() {
    let rows = "<table><tr><td>Ann</td><td><button>Edit</button></td></tr><tr><td>Bob</td><td><button it=''>Edit</button></td></tr></table>";
    for (old, page, expected) in [
        (r#"internal:role=link[name="Pay"i]"#, "<button it='' id='pay'>Pay now</button>", "getByRole('button', { name: 'Pay' })"),
        (r#"internal:role=button[name="Log in"s]"#, "<button it=''>Sign in</button>", "getByRole('button', { name: 'Sign in', exact: true })"),
        ("#save", "<button it='' id='save-button'>Save</button>", "locator('#save-button')"),
        ("#save", "<button it='' class='a'>Save</button><button>Save all</button>", "getByRole('button', { name: 'Save', exact: true })"),
        (".when", "<label>Day <span><i it='' role='none' aria-label='Day'/></span></label>", "getByLabel('Day')"),
        (".go", "<button it='' data-testid='go'/>", "getByTestId('go')"),
        (".ok", "<button>OK</button><dialog><button it=''>OK</button></dialog>", "getByRole('dialog').getByRole('button', { name: 'OK' })"),
        (r#".person >> internal:has-text="Bob"i >> .edit"#, rows, "getByRole('row').filter({ hasText: 'Bob' }).getByRole('button', { name: 'Edit' })"),
        ("internal:role=heading[level=2]", "<h1 it=''>Shop</h1>", "getByRole('heading', { level: 1 })"),
        (r#"h3 >> internal:has="internal:role=link[name=\"fruit\"s]""#, "<h3 it=''><a>fruit</a> on sale</h3><h3>fruits</h3>",
            "locator('h3').filter({ has: page.getByText('fruit', { exact: true }) })"),
        (r#"#cart >> internal:text="Pay"i >> nth=0"#, "<b>Pay</b><p id='cart-box'><b it=''>Pay</b></p>", "locator('#cart-box').getByText('Pay').first()"),
    ] {
        let (mut case, nodes) = case(old, "<p it=''/>", page);
        (case.locator, case.baseline.operated) = (locator(old), true);
        let request = Request { case: &case, variant: 0, nodes: &nodes, scoped: false, purpose: Purpose::Heal };
        let best = suggestions(&Describer::new(&case.scene, &Settings::default()), &request).remove(0);
        assert_eq!(best.locator.to_string(), expected);
    }
}

#[test]
fn a_new_role_is_a_cause_and_a_lost_state_is_a_weakness() {
    let (link, button) =
        (locator(r#"internal:role=link[name="Pay"i]"#), locator(r#"internal:role=button[name="Pay"i]"#));
    assert_eq!(causes(&link, &button), ["role `link` became `button`"]);
    assert!(causes(&link, &locator(r#"internal:text="Pay"i"#)).is_empty());
    let ticked = locator("internal:role=checkbox[checked=true]");
    assert_eq!(
        Weakness::of(&ticked, &locator("internal:role=switch")),
        Some(Weakness::LostState("checked".into()))
    );
    assert_eq!(Weakness::of(&ticked, &locator("internal:role=switch[checked=true]")), None);
}
