//! Goals against pages of controls. A press shows the next page, if there is one.

use locum_strategies::page::geometry::Rect;

use super::*;
use crate::operator::control::{Control, Kind};

/// Each control is its kind and its label, and then perhaps `@` and its row. The first page is no dialog.
fn page(controls: &str, is_dialog: bool) -> Vec<Control> {
    let kinds = [
        Kind::Button,
        Kind::Link,
        Kind::Field,
        Kind::Password,
        Kind::Number,
        Kind::Dropdown,
        Kind::Option,
        Kind::Checkbox,
    ];
    let control = |text: &str| {
        let (kind, rest) = text.split_once(' ').unwrap();
        let (label, row) = rest.split_once('@').unwrap_or((rest, ""));
        let kind = kinds.into_iter().find(|it| format!("{it:?}") == kind).unwrap();
        let (label, context) = (label.to_owned(), Vec::from_iter((!row.is_empty()).then(|| row.to_owned())));
        let (is_search, is_destructive, is_on) = (label.starts_with("Find"), label == "Delete", Some(false));
        let shown = Control {
            is_in_dialog: is_dialog,
            is_new: is_dialog,
            is_worded: true,
            is_empty: true,
            ..Control::default()
        };
        Control {
            kind,
            label,
            context,
            is_in_row: !row.is_empty(),
            is_search,
            is_destructive,
            is_on,
            submits: rest == "Log in",
            ..shown
        }
    };
    let placed = |(at, one)| Control { rect: Rect::new(0.0, 40.0 * at as f32, 90.0, 30.0), ..one };
    controls.split('|').map(control).enumerate().map(placed).collect()
}

fn steps(goal: &str, pages: &str) -> String {
    let pages: Vec<_> = pages.split(" > ").enumerate().map(|(at, one)| page(one, at > 0)).collect();
    let (mut reader, mut at, mut steps) = (Reader::new(Goal::new(goal).unwrap()), 0, Vec::new());
    while steps.len() < 12 {
        let one = match reader.rule(&Seen::new(pages.get(at).map_or(&[], Vec::as_slice))) {
            Ruling::Do(one) | Ruling::NoMatch(Some(one)) => one,
            Ruling::Done => break,
            _ => return steps.join(", ") + " STOP",
        };
        let name = one.control.map(|it| {
            format!("{}{}", it.label, it.context.iter().map(|row| format!("@{row}")).collect::<String>())
        });
        let done = one.action.as_ref().map(|action| action.described(&name.unwrap_or_default()));
        at += usize::from(
            done.as_ref().is_some_and(|done| done.starts_with("click") && one.kind() != Kind::Checkbox),
        );
        steps.extend(done.map(|done| done.replace("click ", "").replace("type ", "").replace('"', "'")));
        reader.made(&one);
    }
    steps.join(", ")
}

#[test]
fn a_goal_gives_its_steps_or_stops() {
    let sign_in = "Field User|Password Password|Button Log in";
    let signed_in = "'ann' into User, '{KEY}' into Password, Log in";
    let rows = "Field Find a person|Button Add person|Link Cyd Fox@Cyd Fox|Button Delete@Bob Ray|Button Delete@Bob Lee";
    let asking = &format!("{rows} > Button Cancel|Button Delete");
    let form =
        "Field Name|Field Note|Number Age|Checkbox Dark mode|Checkbox Hide solved|Button Save and close";
    let adding = &format!("{rows} > Field Name|Number Age|Button Cancel|Button Enrol");
    let cases = [
        (sign_in, "log in as ann, password is {KEY}", signed_in),
        (sign_in, "Sign in with username ann and password {KEY}", signed_in),
        (sign_in, "log in as ann", " STOP"),
        (sign_in, "log in as ann with her usual password", " STOP"),
        (asking, "delete Bob Ray and confirm", "Delete@Bob Ray, Delete"),
        (asking, "Remove Bob Lee", "Delete@Bob Lee, Delete"),
        (asking, "click Delete in the row of Bob Lee", "Delete@Bob Lee"),
        (asking, "delete Bob Ray, then cancel", "Delete@Bob Ray, Cancel"),
        (asking, "delete Bob", " STOP"),
        (asking, "delete Bob Fry", " STOP"),
        (asking, "do not delete Bob Ray", " STOP"),
        (rows, "view Cyd Fox's details", "Cyd Fox@Cyd Fox"),
        (rows, "promote Cyd Fox", "Cyd Fox@Cyd Fox STOP"),
        (rows, "search for 'tea and cake'", "'tea and cake' into Find a person, press Enter"),
        ("Field Find|Button Price|Link 65@Tea", "filter for Price equal to 65", " STOP"),
        ("Field Find|Button Price", "search for Price over 65", " STOP"),
        ("Link low_stock|Link categories", "open low stock", "low_stock"),
        ("Link low_stock|Link categories", "open low_stock", "low_stock"),
        ("Link low_stock|Link categories", "open the category list", "categories"),
        (
            adding,
            "add a person called Di Poe with age 7",
            "Add person, 'Di Poe' into Name, '7' into Age, Enrol",
        ),
        (adding, "make a new person: name Di, age 7", "Add person, 'Di' into Name, '7' into Age, Enrol"),
        (adding, "add a retired person called Di", "Add person, 'Di' into Name STOP"),
        (form, "type 'dark tea' into Note", "'dark tea' into Note"),
        (
            "Button Edit@Tea > Field Name|Button Save",
            "rename Tea to Green tea",
            "Edit@Tea, 'Green tea' into Name, Save",
        ),
        (form, "turn on dark mode", "Dark mode"),
        (form, "turn off dark mode", ""),
        (form, "click it", " STOP"),
        (rows, "scroll to Cyd Fox and click it", "Cyd Fox@Cyd Fox"),
        (form, "show solved", " STOP"),
        (
            form,
            "type salt and pepper into Note, then Save and close",
            "'salt and pepper' into Note, Save and close",
        ),
        (form, "type made in Wales in Note", "'made in Wales' into Note"),
        (form, "fill in the form with name Bo and note: late", "'Bo' into Name, 'late' into Note"),
        (form, "set Note to salt and pepper", " STOP"),
        (form, "set Note to call me", " STOP"),
        (form, "set Age to old", " STOP"),
        ("Dropdown Size > Option Small|Option Large", "choose Large in Size", "Size, Large"),
    ];
    let results = cases.map(|(pages, goal, expected)| (goal, steps(goal, pages), expected));
    let wrong = Vec::from_iter(results.iter().filter(|(_, steps, expected)| steps != expected));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

proptest::proptest! {
    #[test]
    fn no_goal_causes_a_panic(goal in "x?((type|log in|set|Note|the|to|as|and|in|then|wait|scroll|it|7|é|\"|“|”|'|\\{A\\}|[,.:]) ?){1,12}") {
        if Goal::new(&goal).is_ok() {
            steps(&goal, "Field Note|Password Password|Button Log in|Button Delete@Note > Checkbox Note|Dropdown to");
        }
    }
}
