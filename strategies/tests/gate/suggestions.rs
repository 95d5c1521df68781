//! The locator that is suggested for the marked element, its grade and its causes.

use locum_strategies::case::Case;
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::settings::{Settings, SuggestionLanguage};
use locum_strategies::suggest::{Grade, Purpose, Request, Suggestion, causes, suggestions};
use proptest::prelude::*;

use crate::page::case;

const CLICKED: bool = true;
const READ: bool = false;

fn locator(value: &str) -> Locator {
    if value.starts_with(['/', '(']) { Locator::xpath(value) } else { Locator::css(value) }
}

fn recorded(old: &str, operated: bool, before: &str, after: &str) -> (Case, Vec<usize>) {
    let (mut case, nodes) = case(old, before, after);
    (case.locator, case.baseline.operated) = (locator(old), operated);
    (case, nodes)
}

fn best((case, nodes): &(Case, Vec<usize>), purpose: Purpose, settings: &Settings) -> Suggestion {
    let request = Request { case, variant: 0, nodes, scoped: false, purpose };
    suggestions(&Describer::new(&case.scene, settings), &request).remove(0)
}

/// Holds each row of locator, use and new page to its suggestion and grade.
#[track_caller]
fn check(rows: &[(&str, bool, &str, &str, Grade)]) {
    let fault = |&(old, operated, page, expected, grade): &(&str, bool, &str, &str, Grade)| {
        let new =
            best(&recorded(old, operated, "<p it=''/>", page), Purpose::Heal, &Settings::default()).locator;
        let graded = Grade::of(&locator(old), &new);
        ((&new, graded) != (&locator(expected), grade)).then(|| format!("{old}: {new} is {graded}"))
    };
    let faults: Vec<_> = rows.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[rustfmt::skip]
fn only_the_broken_part_changes_and_the_spelling_stays() {
    use Grade::{Fair, Strong};
    check(&[
        ("#bar  button[ title ^= \"Go\" ]", CLICKED, "<p id='bar'><x-button it='' id='go' title='Go on'/></p>", "#bar  x-button[ title ^= \"Go\" ]", Strong),
        ("li.a-mod-current .a-Tab-label", READ, "<li class='z-mod-current b-mod-current'><i it='' class='b-Tab-label'/></li>", "li.b-mod-current .b-Tab-label", Strong),
        ("[data-test-id=pay]", CLICKED, "<a it='' data-testid='pay'/>", "[data-testid=pay]", Strong),
        ("//li[contains(@class,'row')]/b[.='a.txt']", CLICKED, "<li class='row'><p class='row-name'><b it=''>a.txt</b></p></li>", "//li[contains(@class,'row')]//b[.='a.txt']", Strong),
        ("form>input", CLICKED, "<form><p><input it='' name='q'/></p></form>", "input[name='q']", Strong),
        ("#find>input", CLICKED, "<form id='find'><p><input it='' name='q'/></p></form>", "#find input", Strong),
        ("(//button[text()='Stop'])[2]", CLICKED, "<x-b><i>Stop</i></x-b><x-b it=''><i>Stop</i></x-b>", "(//x-b[.='Stop'])[2]", Strong),
        ("//a[@role='tab' and .=\"Dismiss\"]", CLICKED, "<a it='' role='tab'>Don't</a>", "//a[@role='tab' and .=\"Don't\"]", Fair),
        ("a[data-command='menu:run']", CLICKED, "<a it='' title='Run' data-command='cell:go'/>", "a[data-command='cell:go']", Strong),
        ("[id=\"save\"]", CLICKED, "<a it='' id='keep'/>", "#keep", Strong),
        ("//p[@class='fold'][contains(.,'Tags')]", CLICKED, "<h4 it=''>Tags (2)</h4>", "//h4[contains(.,'Tags')]", Fair),
        ("//td[.='lr']/following-sibling::td[1]", READ, "<p><b>lr</b><b it=''>0.1</b></p>", "//b[.='lr']/following-sibling::b[1]", Strong),
        ("#grid tbody tr", READ, "<table class='stock'><thead><tr/></thead><tbody><tr it=''/><tr it=''/></tbody></table>", "table.stock tbody tr", Fair),
        ("//h6[.='History']/following-sibling::p//a", READ, "<h6>History (2)</h6><p><a it=''/></p>", "//h6[starts-with(normalize-space(), 'History')]/following-sibling::p//a", Strong),
        ("b.tag-status.primary", READ, "<b it='' class='tag-status--primary'/>", "b.tag-status--primary", Fair),
        (".editor .Mirror", READ, "<p class='editor'><b it='' class='cm-box cm-focused'>x</b></p>", ".editor .cm-box", Fair),
        (".grid a.css-1yeqtq2", READ, "<p class='grid'><a it='' href='/runs/8f31'/><a it='' href='/runs/77c0'/><a href='/'/></p>", ".grid a[href*='/runs/']", Fair),
    ]);
}

#[test]
fn an_attribute_that_was_there_all_along_is_no_new_name_of_another() {
    let field = |attributes: &str| format!("<input it='' type='email' {attributes}/>");
    for (now, expected) in [("id='contact'", "#contact"), ("data-testid='email'", "[data-testid=\"email\"]")]
    {
        let case = recorded("[id=\"email\"]", CLICKED, &field("id='email'"), &field(now));
        assert_eq!(best(&case, Purpose::Heal, &Settings::default()).locator, locator(expected));
    }
}

#[test]
#[rustfmt::skip]
fn a_state_is_never_dropped_in_silence() {
    use Grade::{Fair, Strong, Weak};
    check(&[
        (".tab.active", READ, "<b it='' class='tab' id='one'/>", "#one", Weak),
        (".tab[aria-selected=true]", READ, "<b it='' class='tab' aria-busy='true'/>", "b.tab", Weak),
        (".tab--active", READ, "<b it='' id='one'/>", "#one", Weak),
        ("#bar .tab.active", READ, "<p id='bar'><b it='' class='pill active'/></p>", "#bar .pill.active", Fair),
        (".tabs li.active a", READ, "<p class='tabs'><li><a it='' href='#a' class='go active'/></li><li><a class='go'/></li></p>", "a.go.active", Fair),
        ("li.open a", READ, "<p class='show'><a it='' class='item'/></p><p><a class='item'/></p>", "p.show a.item", Fair),
        (".note.note-error", READ, "<b it='' class='note note-danger'/>", ".note.note-danger", Fair),
        ("#box.in h3", READ, "<p id='box' class='show'><i><b><u><h3 it=''/></u></b></i></p>", "#box.show h3", Fair),
        (".form-error", READ, "<b it='' id='problem'/>", "#problem", Strong),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_the_test_reads_and_what_is_data_stay_out() {
    use Grade::{Fair, Weak};
    check(&[
        ("#x", CLICKED, "<button it=''>Send</button><button>No</button>", "//button[normalize-space()='Send']", Fair),
        ("#x", READ, "<button it='' title='Send'>Send</button><button>No</button>", "main > button:nth-of-type(1)", Weak),
        ("#x", READ, "<p title='Editor is in Insert mode'><b it=''>Insert</b></p><b/>", "p[title^='Editor is in'] b", Fair),
        ("#x", READ, "<h2>All</h2><h2 it=''><b title='churn'>churn</b></h2>", "h2:has(> b[title])", Fair),
        ("#x", CLICKED, "<a it=''>Last opened March 3, 2026</a><a>No</a>", "//a[starts-with(normalize-space(), 'Last opened')]", Fair),
        ("#x", CLICKED, "<a it='' id='tab-2' class='css-1x2y3z help'/>", "a.help", Fair),
        ("#x", CLICKED, "<table><tr><td><a href='/u/ann'>Ann</a></td></tr><tr><td><a it='' href='/u/bob'>Bob</a></td></tr></table>", "table > tr:nth-of-type(2) > td > a", Weak),
        ("//p[2]/p[1]/a", READ, "<table><tr><td><a it='' href='/v/1'>V 1</a></td></tr><tr><td><a href='/v/2'>V 2</a></td></tr></table>", "(//a[contains(@href, '/v/')])[1]", Fair),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_value_is_known_by_its_caption_and_an_argument_is_kept() {
    use Grade::{Fair, Strong};
    let details = "<table><tr><th>Status</th><td>Done</td></tr><tr><th>Duration</th><td it=''>30s</td></tr></table>";
    check(&[
        ("#x", READ, details, "//tr[th='Duration']/td", Fair),
        ("//p[@data-qa='item'][p[1]='Duration']/p[3]", READ, details, "//tr[th='Duration']/td", Fair),
        ("#x", READ, "<dl><dt>Tax</dt><dd>1</dd><dt>Total</dt><dd it=''>9</dd></dl>", "//dt[normalize-space()='Total']/following-sibling::dd[1]", Fair),
        ("#x", CLICKED, "<label>Mail <input it=''/></label><label>Name <input/></label>", "//label[normalize-space()='Mail']/input", Fair),
        ("//ul[li/a[@title='fraud']]//b[@data-qa='edit']", CLICKED, "<p><a title='fraud'/><b it='' data-cy='edit'/></p>", "//p[a[@title='fraud']]/b[@data-cy='edit']", Strong),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_key_comes_first_and_no_anchor_state_or_branch_is_lost() {
    use Grade::{Fair, Strong, Weak};
    check(&[
        (".pay-now", CLICKED, "<button it='' class='pay-later' data-testid='pay'/>", "[data-testid='pay']", Strong),
        ("#bar .go", CLICKED, "<p id='bar'><a it='' class='cta' data-qa='next'/></p>", "#bar [data-qa='next']", Strong),
        (".bin", CLICKED, "<button><i it='' class='el-icon'/>Delete</button>", "//button[normalize-space()='Delete']//i", Fair),
        ("#x", READ, "<b/><b it='' id='doc-8'/>", "#doc-8", Strong),
        ("#list > i", READ, "<div id='list'><p><b/><b it=''/></p></div>", "#list > p > b:nth-of-type(2)", Weak),
        ("#ok, #okay", CLICKED, "<a it='' data-qa='yes'/>", "#ok, #okay, [data-qa='yes']", Fair),
        ("//a[@id='ok'] | //b", CLICKED, "<i it='' data-qa='yes'/>", "//a[@id='ok'] | //b | //i[@data-qa='yes']", Fair),
        (".collapsed", READ, "<b it='' id='more' aria-expanded='false'/>", "#more[aria-expanded='false']", Strong),
        ("#x", CLICKED, "<a it='' id='b2'/>", "#b2", Fair),
    ]);
}

#[test]
fn only_a_heal_of_a_locator_that_took_the_first_of_several_may_do_so_too() {
    let cells = |class: &str, others: &str| {
        format!(
            "<p class='cell'><b it='' class='{class}'>a</b></p><p class='cell'><b class='{others}'>b</b></p>"
        )
    };
    let (after, settings) = (cells("x-input", "x-input"), Settings::default());
    let several = recorded(".cell .input", READ, &cells("input", "input"), &after);
    let expected = Suggestion { locator: locator(".cell .x-input"), first_suffices: true };
    assert_eq!(best(&several, Purpose::Heal, &settings), expected);
    let alone = Suggestion {
        locator: locator("(//*[contains(@class, 'cell')]//*[contains(@class, 'x-input')])[1]"),
        first_suffices: false,
    };
    assert_eq!(best(&several, Purpose::Proposal, &settings), alone);
    let single = recorded(".cell .input", READ, &cells("input", "output"), &after);
    assert_eq!(Grade::of(&single.0.locator, &best(&single, Purpose::Heal, &settings).locator), Grade::Weak);
}

#[test]
fn a_team_gets_the_language_that_it_asks_for() {
    for (language, old, page, expected) in [
        (SuggestionLanguage::Xpath, "b#go", "<a it='' id='go'/>", "//a[@id='go']"),
        (SuggestionLanguage::Xpath, "#go", "<b/><b it=''/>", "//main/b[2]"),
        (SuggestionLanguage::Css, "//b[.='Go']", "<a it='' class='next'>Go</a>", "a.next"),
    ] {
        let mut settings = Settings::default();
        settings.suggestions.language = language;
        let case = recorded(old, CLICKED, "<p it=''/>", page);
        assert_eq!(best(&case, Purpose::Heal, &settings).locator, locator(expected));
    }
}

#[test]
fn locators_that_broke_for_one_reason_get_one_cause() {
    for (old, new, expected) in [
        ("button.go", "x-button.go", "tag `button` became `x-button`"),
        (
            "//button[@title='A']",
            "//x-button[@title='B']",
            "tag `button` became `x-button`; title `A` became `B`",
        ),
        ("li.p-mod-on .p-Tab-label", "li.lm-mod-on .lm-Tab-label", "class prefix `p-` became `lm-`"),
        ("[data-qa=a]", "[data-cy=a]", "attribute `data-qa` became `data-cy`"),
        ("[id=\"a\"]", "#b", "id `a` became `b`"),
        ("#a > b", "#a b", "a child is now nested deeper"),
        ("div.a", "p[title='b']", ""),
        ("#a", "//a[.='b']", ""),
    ] {
        assert_eq!(causes(&locator(old), &locator(new)).join("; "), expected);
    }
}

proptest! {
    #[test]
    fn no_locator_is_too_broken_to_mend(old in "(a|b|é|1|@id|text\\(\\)|contains\\(| and |::|[/.#:>+ ,='\"\\\\()\\[\\]]){0,14}") {
        let case = recorded(&old, CLICKED, "<p it=''/>", "<p id='é'><b it='' class='a'>x</b></p>");
        let new = best(&case, Purpose::Heal, &Settings::default()).locator;
        prop_assert!(Grade::of(&case.0.locator, &new) == Grade::Weak || !new.value.contains(":nth-of-type"));
        prop_assert!(causes(&case.0.locator, &case.0.locator).is_empty());
    }
}
