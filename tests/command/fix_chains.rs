//! `locum fix` in suites of Playwright's: the exact change of each kind of chain.

use serde_json::json;

use crate::fix_forms::fix;
use crate::runs::{healed, project_with};

const LINK: &str = r#"internal:role=link[name="Pay"i]"#;
const BUTTON: &str = r#"internal:role=button[name="Pay"i]"#;

/// Each case is its heals, from one selector to another, and the code.
#[track_caller]
fn assert_chains(name: &str, cases: &[(&[(&str, &str)], &str)]) {
    let failure = |(heals, code): &(&[(&str, &str)], &str)| {
        let heal = |(old, new): &(&str, &str)| {
            let mut heal = healed("/", "", "");
            heal["key"]["locator"] = json!({"using": "playwright", "value": old});
            heal["event"]["decided"]["suggestion"] = json!({"using": "playwright", "value": new});
            heal
        };
        fix(&project_with(&heals.iter().map(heal).collect::<Vec<_>>()), &[(name, code)]).err()
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[rustfmt::skip]
fn a_chain_in_python_is_changed_in_its_own_style() {
    assert_chains("test_pay.py", &[
        (&[(LINK, BUTTON)], r#"page.get_by_role("«link¦button»", name="Pay").click()"#),
        (&[(LINK, BUTTON)], "PAY = 'Pay'\npage.get_by_role('«link¦button»', name=PAY).click()"),
        (&[("#pay", "#pay-now")], "PAY = '«#pay¦#pay-now»'\npage.locator(PAY).click()"),
        (&[("#pay", "#pay-now")], "page.click('«#pay¦#pay-now»')"),
        (&[("#pay", BUTTON)], "page.«locator('#pay')¦get_by_role('button', name='Pay')».click()"),
        (&[("#pay", r#"internal:label="It's \"é\""s"#)], r##"page.«locator("#pay")¦get_by_label("It's \"é\"", exact=True)».fill("")"##),
        (&[("#pay", "#pay-now >> nth=0")], "page.«locator('#pay')¦locator('#pay-now').first».click()"),
        (&[(r#"internal:testid=[data-qa="a"s]"#, r#"internal:testid=[data-qa="b"s]"#)], "page.get_by_test_id('«a¦b»').click()"),
        (&[(r#"internal:testid=[data-qa="a"s]"#, BUTTON)], "page.«get_by_test_id('a')¦get_by_role('button', name='Pay')».click()"),
        (&[("#card", "#card-2"), ("#pay", BUTTON)],
            "page.frame_locator('«#card¦#card-2»').«locator('#pay')¦get_by_role('button', name='Pay')».click()"),
        (&[("tr >> nth=1 >> .edit", "tr >> nth=1 >> .change")],
            "for row in page.locator('tr').all():\n    row.locator('«.edit¦.change»').click()"),
        (&[(r#"li >> internal:has-text="Bob"i >> .x >> nth=0"#, r#"tr >> internal:has-text="Bob"i >> .y >> nth=0"#)],
            "def test_it(page, who):\n    page.locator('«li¦tr»', has_text=who).locator('«.x¦.y»').first.click()"),
        (&[(LINK, BUTTON), (r#"internal:role=link[name="Buy"i]"#, r#"internal:role=button[name="Buy"i]"#)],
            "def press(page, name):\n    page.get_by_role('«link¦button»', name=name).click()\npress(page, 'Pay')\npress(page, 'Buy')"),
        // A helper's callers count on it to take CSS.
        (&[("#pay", BUTTON)], "def press(page, css):\n    page.locator(css).click()\npress(page, '#pay')"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_chain_in_typescript_is_changed_in_its_own_style() {
    assert_chains("pay.spec.ts", &[
        (&[(LINK, BUTTON)], "await page.getByRole('«link¦button»', { name: 'Pay' }).click();"),
        (&[(LINK, r#"internal:role=button[name="Pay now"s]"#)],
            "await page.«getByRole('link', { name: 'Pay' })¦getByRole('button', { name: 'Pay now', exact: true })».click();"),
        (&[("internal:role=link[name=/pay/i]", "internal:role=button[name=/pay/i]")],
            "await page.getByRole('«link¦button»', { name: /pay/i }).click();"),
        (&[(r#"internal:text="Pay"i"#, BUTTON)],
            "const press = (name) => page.«getByText(name)¦getByRole('button', { name })».click();\npress('Pay');"),
        (&[(&format!(".bar >> {LINK}"), LINK)], "await page«\n  .locator('.bar')¦»\n  .getByRole('link', { name: 'Pay' }).click();"),
        (&[(LINK, &format!("internal:role=dialog >> {LINK}"))],
            "await page.«¦getByRole('dialog').»getByRole('link', { name: 'Pay' }).describe('pay').click();"),
        (&[("#cart >> .pay", "#basket >> .buy"), ("#cart >> .undo", "#basket >> .back"), ("#cart >> b", "#basket >> b")],
            "class Cart {\n  constructor(page) { this.box = page.locator('«#cart¦#basket»'); this.pay = this.box.locator('«.pay¦.buy»'); }\n  \
             get undo() { return this.box.locator('«.undo¦.back»'); }\n  total() { return this.box.locator('b').innerText(); }\n}"),
        (&[(r#"li >> internal:has="internal:role=link[name=\"Pay\"i]""#, r#"li >> internal:has="internal:text=\"Pay\"i""#)],
            "const row = (name) => page.locator('li').filter({ has: page.«getByRole('link', { name })¦getByText(name)» });\nrow('Pay').click();"),
        (&[(LINK, BUTTON)], "import { screen } from '@testing-library/dom';\nscreen.getByRole('link', { name: 'Pay' });"),
    ]);
}
