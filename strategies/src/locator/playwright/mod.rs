//! Playwright's selectors. One is a chain of links, and each link is what one call of a client adds.

mod call;
mod code;
pub(super) mod reading;

pub use call::{Argument, Call};
pub use code::Style;

use super::{DEEPEST, Locator};

/// The location strategy of a locator whose value is a selector of Playwright's.
pub const USING: &str = "playwright";
/// What stands between two links.
pub const JOINT: &str = " >> ";

/// The links of a selector. A `>>` in quotes is text.
pub fn links(selector: &str) -> Vec<&str> {
    let (mut all, mut start, mut quote, mut letters) = (Vec::new(), 0, None, selector.char_indices());
    while let Some((at, letter)) = letters.next() {
        // In `text=it's`, the quote opens nothing.
        let is_in_text =
            || selector[start..at].trim_start().strip_prefix("text=").is_some_and(|it| !it.is_empty());
        match (letter, quote) {
            ('\\', _) => drop(letters.next()),
            (_, Some(open)) => quote = (letter != open).then_some(open),
            ('"' | '\'' | '`', None) if !is_in_text() => quote = Some(letter),
            ('>', None) if selector[at..].starts_with(">>") => {
                all.push(selector[start..at].trim());
                start = at + 2;
                letters.next();
            }
            _ => {}
        }
    }
    all.push(selector[start..].trim());
    all.retain(|link| !link.is_empty());
    all
}

/// The locator that these links make, in the spelling that all clients share.
pub fn locator<'a>(links: impl IntoIterator<Item = &'a str>) -> Locator {
    Locator::new(USING, plain(links, 0))
}

/// A locator of CSS or XPath as Playwright takes it. Any other stays as it is.
pub fn adopted(other: &Locator) -> Locator {
    match other.using.as_str() {
        "xpath" if !is_xpath(&other.value) => Locator::new(USING, format!("xpath={}", other.value)),
        "xpath" | "css selector" => Locator::new(USING, &other.value),
        _ => other.clone(),
    }
}

/// The CSS or XPath of a link, if it is one of those, after the prefix that it is written with.
pub(crate) fn bare(link: &str) -> Option<(&str, Locator)> {
    match engine(link) {
        Some(("css", value)) => Some(("css=", Locator::css(value))),
        Some(("xpath", value)) => Some(("xpath=", Locator::xpath(value))),
        Some(_) => None,
        None if link.starts_with(['"', '\'']) => None,
        None if is_xpath(link) => Some(("", Locator::xpath(link))),
        None => Some(("", Locator::css(link))),
    }
}

/// The name and the body of a link such as `nth=2`.
pub fn engine(link: &str) -> Option<(&str, &str)> {
    let is_of_name = |letter: char| letter.is_ascii_alphanumeric() || "_-+:*".contains(letter);
    let (name, body) = link.split_once('=')?;
    Some((name.trim(), body)).filter(|(name, _)| !name.is_empty() && name.chars().all(is_of_name))
}

fn is_xpath(link: &str) -> bool {
    link.trim_start_matches('(').starts_with("//") || link.starts_with("..")
}

/// Older clients for Python escape all but ASCII, and a description is no part of what is found.
fn plain<'a>(all: impl IntoIterator<Item = &'a str>, depth: usize) -> String {
    let respelled = |link: &str| {
        let mut call = Call::read(link);
        for (_, argument) in &mut call.arguments {
            if let Argument::Locator(inner) = argument {
                *inner = plain(links(inner), depth + 1);
            }
        }
        call.link()
    };
    let kept = all.into_iter().filter(|link| !link.starts_with("internal:describe="));
    let spell =
        |link: &str| if link.contains("\\u") && depth < DEEPEST { respelled(link) } else { link.to_owned() };
    kept.map(spell).collect::<Vec<_>>().join(JOINT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_is_cut_at_its_joints_and_not_in_its_texts() {
        for (selector, expected) in [
            ("li>>a >> nth=0", vec!["li", "a", "nth=0"]),
            (r#"internal:text="a >> \" >> b"i >> b"#, vec![r#"internal:text="a >> \" >> b"i"#, "b"]),
            ("text=it's >> a > b", vec!["text=it's", "a > b"]),
        ] {
            assert_eq!(links(selector), expected);
        }
    }

    #[test]
    fn every_client_gives_one_locator_for_the_same_calls() {
        let old = r#"internal:text="Gr\u00f6\u00dfe"i >> internal:describe="size" >> internal:has="internal:label=\"\\u00e9\"s""#;
        let new = r#"internal:text="Größe"i >> internal:has="internal:label=\"é\"s""#;
        assert_eq!(locator(links(old)).value, new);
    }

    #[test]
    fn a_link_is_read_as_the_call_that_made_it() {
        for (link, script, python) in [
            (
                r#"internal:role=tab[selected=true][include-hidden=true][name="It's \"on\""s]"#,
                r#"getByRole('tab', { name: 'It\'s "on"', exact: true, selected: true, includeHidden: true })"#,
                r#"get_by_role("tab", name="It's \"on\"", exact=True, selected=True, include_hidden=True)"#,
            ),
            (
                "internal:text=/^a.b/i",
                "getByText(/^a.b/i)",
                r#"get_by_text(re.compile("^a.b", re.IGNORECASE))"#,
            ),
            (r#"internal:attr=[alt="Logo"i]"#, "getByAltText('Logo')", r#"get_by_alt_text("Logo")"#),
            (r#"internal:testid=[data-qa="x"s]"#, "getByTestId('x')", r#"get_by_test_id("x")"#),
            (r#"internal:has-text="Bob"i"#, "filter({ hasText: 'Bob' })", r#"filter(has_text="Bob")"#),
            (
                r#"internal:or="a >> nth=0""#,
                "or(page.locator('a').first())",
                r#"or_(page.locator("a").first)"#,
            ),
            ("nth=2", "nth(2)", "nth(2)"),
            ("[name='q']", r#"locator("[name='q']")"#, r#"locator("[name='q']")"#),
        ] {
            let call = Call::read(link);
            assert_eq!(call.link(), link);
            assert_eq!(
                [Style::SCRIPT, Style::PYTHON].map(|style| style.call(&call, &|_| None)),
                [script, python]
            );
        }
    }
}
