//! Which element is the recorded one.

use locum_strategies::case::Case;
use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::doubts::Doubt;

use crate::page::{HEALED, case, check, decision};

#[test]
fn the_same_words_in_another_form_heal() {
    let link =
        |id: &str, text: &str| format!("<a it='' id='{id}' href='/page'>{text}</a><a href='/x'>Other</a>");
    let pairs = [
        ("Don't save", "Don’t save"),
        ("Sign in", "SIGN IN"),
        ("Prêt ?", "Pre\u{302}t\u{a0}?"),
        ("Order history", "Order<br/>history"),
        ("Data tables", "DataTables"),
        ("Inbox (3)", "Inbox (12)"),
        ("Inbox <span class='badge'>3</span>", "Inbox <span class='badge'>12</span>"),
        ("Reports <small class='label'>new</small>", "Reports"),
        ("Next", "Next →"),
        ("More...", "More…"),
    ];
    check(&pairs.map(|(old, new)| ("#old", link("old", old), link("fresh", new), HEALED)));
}

#[test]
fn another_meaning_in_the_same_place_is_refused() {
    let pairs = [
        ("Enable alerts", "Disable alerts"),
        ("Follow", "Unfollow"),
        ("Save", "Don't save"),
        ("Delete", "Delete all"),
        ("Delete", "Delete account"),
        ("Pay $10", "Pay $100"),
        ("Plan A", "Plan B"),
        ("Export CSV", "Export PDF"),
        ("Zoom +", "Zoom -"),
        ("Save", "Save and close"),
        ("Approve", "Reject"),
        ("Sign in", "Sign up"),
        ("Sign out", "Log out"),
        ("Copy →", "Copy ←"),
        ("Add -$20", "Add $20"),
        ("Archive", "Publish"),
        ("Tallenna", "Poista"),
        ("3件を保存する", "3件を削除する"),
        ("บันทึกไฟล์", "ลบไฟล์"),
    ];
    let button =
        |id, label| format!("<form><input name='a'/><button id='{id}' class='btn'>{label}</button></form>");
    let marked = |label| button("old", label).replace("<button", "<button it=''");
    check(&pairs.map(|(old, new)| ("#old", marked(old), button("fresh", new), Rule::Reworded)));
}

#[test]
fn a_new_label_and_a_new_id_do_not_excuse_each_other() {
    let form = |button: &str| format!("<form><input name='user'/><input name='pass'/>{button}</form>");
    check(&[
        (
            "#a",
            "<a it='' id='a' href='/docs'>Manual</a>".to_owned(),
            "<a href='/docs'>Handbook</a>".to_owned(),
            Rule::Reworded,
        ),
        (
            "#b",
            "<a it='' id='b' href='/docs'>Manual</a>".to_owned(),
            "<a href='/blog'>Handbook</a>".to_owned(),
            Rule::Reworded,
        ),
        (
            "#c",
            form("<button it='' id='c'>Sign in</button>"),
            form("<button>Continue</button>"),
            Rule::Reworded,
        ),
        ("#d", form("<button it='' id='d'>Save</button>"), form("<button>Delete</button>"), Rule::Reworded),
        (
            "#e",
            "<label>Mail <input it='' id='e' name='mail'/></label>".to_owned(),
            "<label>Your address <input name='mail'/></label>".to_owned(),
            Rule::Reworded,
        ),
        (
            "#f",
            "<label>Mail <input it='' id='f' name='mail'/></label>".to_owned(),
            "<label>Phone <input name='phone'/></label>".to_owned(),
            Rule::Likeness,
        ),
    ]);
}

fn table(rows: &[&str], mark: &str, key: &str) -> String {
    let row = |(at, name): (usize, &&str)| {
        let it = if *name == mark { "it=''" } else { "" };
        format!("<tr><td>{name}</td><td>Active</td><td><button {it} id='{key}{at}'>Edit</button></td></tr>")
    };
    format!("<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
}

#[test]
fn a_row_is_known_by_its_record() {
    check(&[
        (
            "#a1",
            table(&["Ann", "Bob", "Cyd"], "Bob", "a"),
            table(&["Cyd", "Dee", "Ann", "Bob"], "Bob", "b"),
            HEALED,
        ),
        (
            "#a1",
            table(&["Ann", "Bob", "Cyd"], "Bob", "a"),
            table(&["Ann", "Dee", "Cyd"], "", "b"),
            Rule::Owner,
        ),
        ("#a0", table(&["Bob"], "Bob", "a"), table(&["Dee"], "", "b"), Rule::Owner),
        (
            "#a0",
            table(&["Ann Lee", "Bob"], "Ann Lee", "a"),
            table(&["Ann Lee Jr", "Bob"], "", "b"),
            Rule::Owner,
        ),
        ("#a0", table(&["1041", "1042"], "1041", "a"), table(&["1043", "1042"], "", "b"), Rule::Owner),
        (
            "#a0",
            table(&["Order 1041", "Order 1042"], "Order 1041", "a"),
            table(&["Order 1043", "Order 1042"], "", "b"),
            Rule::Owner,
        ),
    ]);
}

#[test]
fn a_card_or_a_section_is_known_by_its_title() {
    let card = |title: &str, button: &str| {
        format!("<div class='card'><h3>{title}</h3><p>In stock</p>{button}</div>")
    };
    let (old, new, plain) =
        ("<button it='' id='a'>Add</button>", "<button it='' class='n'>Add</button>", "<button>Add</button>");
    let address = |title: &str, it: &str| {
        format!("<fieldset><legend>{title}</legend><label>Street <input {it}/></label></fieldset>")
    };
    check(&[
        ("#a", card("Lamp", old) + &card("Desk", plain), card("Desk", plain) + &card("Lamp", new), HEALED),
        (
            "#a",
            card("Lamp", old) + &card("Desk", plain),
            card("Sofa", plain) + &card("Desk", plain),
            Rule::Owner,
        ),
        ("#a", card("Lamp", old) + &card("Desk", ""), card("Lamp", "") + &card("Desk", plain), Rule::Screen),
        ("#a", card("Lamp", old) + &card("Desk", plain), card("Sofa", plain), Rule::Owner),
        (
            "#add-lamp",
            "<h3>Lamp</h3><button it='' id='add-lamp'>Add</button>".to_owned(),
            "<h3>Desk</h3><button id='add-desk'>Add</button>".to_owned(),
            Rule::Screen,
        ),
        (
            "#a",
            address("Billing", "it='' id='a'") + &address("Shipping", ""),
            address("Shipping", "") + &address("Billing", "it=''"),
            HEALED,
        ),
        ("#a", address("Billing", "it='' id='a'"), address("Shipping", ""), Rule::Screen),
        (
            "#a",
            "<h2>Step 1</h2><button it='' id='a'>Next</button>".to_owned(),
            "<h2>Step 2</h2><button id='b'>Next</button>".to_owned(),
            Rule::Screen,
        ),
        (
            "#a",
            "<h1>Profile</h1><button it='' id='a'>Save</button>".to_owned(),
            "<h1>Your account</h1><button id='b'>Save</button>".to_owned(),
            Rule::Screen,
        ),
        (
            "#a",
            "<h1>Order 1041</h1><button it='' id='a'>Refund</button>".to_owned(),
            "<h1>Order 7788</h1><button it='' id='b'>Refund</button>".to_owned(),
            HEALED,
        ),
    ]);
}

#[test]
fn a_label_that_names_itself_may_move_to_another_group() {
    let menu = |group: &str, link: &str| {
        format!("<ul><li><span>{group}</span><ul><li>{link}</li></ul></li><li>Help</li></ul>")
    };
    check(&[(
        "#a",
        menu("Examples", "<a it='' id='a' href='/a'>Invoices</a>"),
        menu("Pages", "<a it='' href='/b'>Invoices</a>"),
        HEALED,
    )]);
}

#[test]
fn a_new_member_of_a_series_is_not_an_old_one_renamed() {
    let links = |plans: &[&str], mark: &str| {
        let link = |plan: &&str| {
            format!("<a {} href='/plans/{plan}'>Details</a>", if *plan == mark { "it=''" } else { "" })
        };
        plans.iter().map(link).collect::<String>()
    };
    check(&[
        (".solo", links(&["solo", "team"], "solo"), links(&["pro", "team"], ""), Rule::Meaning),
        (".solo", links(&["solo", "team"], "solo"), links(&["team", "pro", "solo"], "solo"), HEALED),
    ]);
}

#[test]
fn an_icon_is_known_by_its_markup() {
    let icon = |name: &str, more: &str| format!("<button {more}><i class='fa fa-{name}'></i></button>");
    check(&[
        (
            "#a",
            icon("trash", "it='' id='a'") + &icon("pen", ""),
            icon("pen", "") + &icon("trash", "it=''"),
            HEALED,
        ),
        (
            "#a",
            icon("trash", "it='' id='a'") + &icon("pen", ""),
            icon("pen", "") + &icon("star", ""),
            Rule::Picture,
        ),
        ("#a", icon("arrow-up", "it='' id='a'"), icon("arrow-down", ""), Rule::Picture),
        (
            "#a",
            icon("trash", "it='' id='a' aria-label='Delete'"),
            "<button it=''>Delete</button>".to_owned(),
            HEALED,
        ),
    ]);
}

#[test]
fn a_value_is_known_by_its_caption() {
    let sums = |total: &str, tax: &str, more: &str| {
        format!("<p>Tax <b>{tax}</b></p><p>Total <b {more}>{total}</b></p>")
    };
    check(&[
        ("#a", sums("$10.00", "$2.00", "it='' id='a'"), sums("$99.50", "$10.00", "it='' id='b'"), HEALED),
        // With no key and another value, it may be an estimate that stands there until `#sum` comes.
        ("#sum", sums("$10.00", "$2.00", "it='' id='sum'"), sums("$99.50", "$10.00", ""), Rule::Alive),
        ("#a", sums("$10.00", "$2.00", "it='' id='a'"), "<p>Tax <b>$10.00</b></p>".to_owned(), Rule::Screen),
        (
            "#a",
            "<p>Updated <b it='' id='a'>3.5.2025</b></p>".to_owned(),
            "<p>Updated <b it='' id='b'>19.6.2026</b></p>".to_owned(),
            HEALED,
        ),
        (
            "#a",
            "<p>Customer: <b it='' id='a'>Ann Lee</b></p>".to_owned(),
            "<p>Agent: <b>Ann Lee</b></p>".to_owned(),
            Rule::Screen,
        ),
    ]);
}

#[test]
fn another_role_or_state_is_refused() {
    check(&[
        ("#a", "<button it='' id='a'>Search</button>", "<h2>Search</h2>", Rule::Role),
        ("#a", "<button it='' id='a'>Search</button>", "<input placeholder='Search'/>", Rule::Role),
        ("#a", "<button it='' id='a'>Send</button>", "<button disabled=''>Send</button>", Rule::State),
        (
            "#a",
            "<button it='' id='a'>Send</button>",
            "<button hidden=''>Send</button><button it=''>Send</button>",
            HEALED,
        ),
        ("#a", "<button it='' id='a'>Send</button>", "<dialog><button>Send</button></dialog>", Rule::Screen),
        ("#a", "<button it='' id='a'>Send</button>", "<a it='' role='button' href='#'>Send</a>", HEALED),
        ("#a", "<input it='' id='a' type='submit' value='Send'/>", "<button it=''>Send</button>", HEALED),
    ]);
}

#[test]
fn a_key_that_says_the_opposite_is_refused() {
    check(&[
        (
            "#billing-city",
            "<input it='' id='billing-city' placeholder='City'/>",
            "<input id='shipping-city' placeholder='City'/>",
            Rule::Alive,
        ),
        (
            "#old-pass",
            "<input it='' id='old-pass' type='password'/>",
            "<input id='new-pass' type='password'/>",
            Rule::Alive,
        ),
        (
            "#old-save",
            "<button it='' id='old-save'>Save</button>",
            "<button id='new-save'>Save</button>",
            Rule::Alive,
        ),
    ]);
}

#[test]
fn a_heading_may_have_another_long_number_and_still_be_the_same() {
    let page = |title: &str, id: &str| format!("<h1>{title}</h1><button it='' id='{id}'>Authorize</button>");
    check(&[("#sign", page("Orders 2024", "sign"), page("Orders 2025", "sign-btn"), HEALED)]);
}

#[test]
fn twins_are_ambiguous() {
    let (twins, _) = case("#a", "<button it='' id='a'>Go</button>", "<button>Go</button><button>Go</button>");
    assert_eq!(decision(&twins).outcome, Outcome::Ambiguous);
}

#[test]
fn a_reason_does_not_quote_a_masked_value() {
    let page = |id: &str| {
        format!("<a it='' id='{id}' href='/files/[redacted]tgkdv'>Export</a><a href='/x'>Help</a>")
    };
    let reason = decision(&case("#export", &page("export"), &page("export-link")).0).reason;
    assert!(reason.contains("the same href, ") && !reason.contains("tgkdv"), "{reason}");
}

#[test]
fn one_that_became_two_is_ambiguous_unless_one_keeps_what_it_had() {
    for (tag, key) in [("button", "onclick"), ("a", "href"), ("button", "name"), ("button", "class")] {
        let one = |more: &str| format!("<p><{tag} {more}>Save for later</{tag}></p>");
        let page =
            |choices: String| format!("<section><h2>Not sure?</h2>{choices}</section><h2>Delivery</h2>");
        let before = page(one(&format!("it='' id='later' {key}='keep'")));
        let both_new = page(one(&format!("{key}='device'")) + one(&format!("{key}='account'")).as_str());
        assert_eq!(decision(&case("#later", &before, &both_new).0).outcome, Outcome::Ambiguous, "{key}");
        if key == "href" || key == "name" {
            let kept = one(&format!("it='' {key}='keep'")) + one(&format!("{key}='account'")).as_str();
            check(&[("#later", before, page(kept), HEALED)]);
        }
    }
}

#[test]
fn a_page_that_is_more_like_another_recorded_view_is_in_that_state() {
    let step = |text: &str, id: &str| {
        format!(
            "<a class='menu'>Shop</a><a class='menu'>Help</a><p>{text}</p><label>Mail <input id='mail'/></label><button it='' id='{id}'>Next</button>"
        )
    };
    let (payment, address) = (step("How do you pay?", "payment"), step("Where do you live now?", "address"));
    let (mut waiting, _) = case("#payment", &payment, &address);
    let doubted = |case: &Case| {
        decision(case).candidates[0].evidence.iter().any(|seen| seen.doubts.0.contains_key(&Doubt::OtherView))
    };
    assert!(!doubted(&waiting));
    waiting.likest_view = case("#address", &address, "").0.baseline.views().pop_first();
    assert!(doubted(&waiting));
}

#[test]
fn variants_that_point_apart_are_ambiguous() {
    let both = "<button>Approve</button><button>Request</button>";
    let (mut by_role, _) = case("#a", "<button it='' id='a'>Approve</button><button>Request</button>", both);
    let (other, _) = case("#a", "<button>Approve</button><button it='' id='a'>Request</button>", both);
    by_role.baseline.variants.extend(other.baseline.variants);
    assert_eq!(decision(&by_role).rule, Rule::Variants);
}

#[test]
fn a_label_needs_a_second_witness_and_the_same_view() {
    let save = |it: &str| format!("<button {it}>Save</button>");
    let (old, new, other) = (save("it='' id='a'"), save("it=''"), save(""));
    let panel = |tab: &str, button: &str| {
        format!(
            "<p role='tab' aria-selected='true'>{tab}</p><div role='tabpanel'>{button}<button>Cancel</button></div>"
        )
    };
    let form = |field: &str, button: &str| {
        format!("<form><label>{field} <input/></label><p><button>Cancel</button>{button}</p></form>")
    };
    let dialog = |text: &str, button: &str| format!("<dialog><h2>Sure?</h2><p>{text}</p>{button}</dialog>");
    let among = |texts: [&str; 3], button: &str| {
        format!("<div><p>{}</p><p>{}</p>{button}<p>{}</p></div>", texts[0], texts[1], texts[2])
    };
    check(&[
        ("#a", panel("Mail", &old), panel("Mail", &new), HEALED),
        ("#a", panel("Mail", &old), panel("Billing", &other), Rule::Screen),
        ("#a", form("Street", &old), form("Street", &new), HEALED),
        ("#a", form("Street", &old), form("Password", &other), Rule::Screen),
        ("#a", dialog("The draft is kept.", &old), dialog("The account is closed.", &other), Rule::Screen),
        (
            "#a",
            among(["Draft", "Notes", "Tags"], &old),
            among(["Prices", "Stock", "Tax"], &other),
            Rule::Screen,
        ),
        ("#a", format!("<h1>Edit</h1>{old}"), format!("<h1>Edit</h1><h2>Lamp</h2>{other}"), Rule::Screen),
        // A title that is no heading any more is the same view.
        (
            "#a",
            format!("<h1>Edit</h1><div><h3>Stock</h3>{old}</div>"),
            format!("<h1>Edit</h1><div><p>Stock</p>{new}</div>"),
            HEALED,
        ),
    ]);
}

#[test]
fn a_row_is_the_same_while_its_other_cells_change() {
    let rows = |first: &str, second: &str, it: &str| {
        format!(
            "<table><tr><td>Acme</td><td>{first}</td><td><button>Refund</button></td></tr>\
             <tr><td>Globex</td><td>{second}</td><td><button {it}>Refund</button></td></tr></table>"
        )
    };
    check(&[("#a", rows("12 runs", "40 runs", "it='' id='a'"), rows("15 runs", "43 runs", "it=''"), HEALED)]);
}

#[test]
fn real_markup_heals() {
    check(&[
        (
            "button[title=Run]",
            "<button it='' title='Run'/><a href='/b'>B</a>",
            "<x-button it='' role='button' title='Run'/><a href='/b'>B</a>",
            HEALED,
        ),
        (
            "[data-test-id=go]",
            "<button it='' data-test-id='go'/><button/>",
            "<button/><button it='' data-testid='go'/>",
            HEALED,
        ),
        (
            "select",
            "<label for='c'>Country</label><select it='' id='c'/>",
            "<label for='c'>Country</label><input it='' id='c' role='combobox'/>",
            HEALED,
        ),
        (
            "//div/*[name()='svg']",
            "<div><svg it='' aria-label='Share'/></div>",
            "<p><svg it='' aria-label='Share'/></p>",
            HEALED,
        ),
        (
            "/html/body/main/table/tr[2]/td",
            "<table><tr><td>Lamp</td></tr><tr><td it=''>Desk</td></tr></table>",
            "<div><table><tr><td>Lamp</td></tr><tr><td it=''>Desk</td></tr></table></div>",
            HEALED,
        ),
    ]);
}
