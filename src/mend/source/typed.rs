//! A locator of Playwright's that a person has typed as code.

use locum_strategies::locator::Locator;
use locum_strategies::locator::playwright::{links, locator};

use super::chains::chains_ending_at;
use super::files::of_code;
use super::flow::Flow;
use super::language::Language;
use super::names::Names;

const MOST_STEPS: usize = 1000;

/// What `getByRole('button', { name: 'Pay' })` or `page.get_by_label("Name")` finds by, if it has only plain arguments.
pub(crate) fn chain_in(code: &str) -> Option<Locator> {
    let code = format!("page.{}", code.trim().trim_start_matches("page."));
    [Language::Python, Language::JavaScript].into_iter().find_map(|language| {
        let files = [of_code(code.clone(), language)?];
        let flow = Flow::new(Names::new(&files));
        flow.steps_left.set(MOST_STEPS);
        let whole = files[0].nodes().filter(|node| node.span() == (0..code.len()));
        let chain = whole.flat_map(|node| chains_ending_at(&flow, node)).next()?;
        // JavaScript's options would pass for a map in Python, and be left out.
        let has_options = files[0].nodes().any(|node| node.is(super::tree::Kind::List));
        (language != Language::Python || !has_options).then_some(())?;
        let mut text = String::new();
        for piece in &chain.pieces {
            let usual = text.ends_with("internal:testid=[").then_some("data-testid");
            text.push_str(piece.as_ref().map(|written| written.text.as_str()).or(usual)?);
        }
        Some(locator(links(&text)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_in_either_language_gives_its_selector_and_css_gives_none() {
        for (code, selector) in [
            ("getByRole('button', { name: 'Pay' })", Some(r#"internal:role=button[name="Pay"i]"#)),
            (r#"page.get_by_label("Name", exact=True).first"#, Some(r#"internal:label="Name"s >> nth=0"#)),
            ("getByTestId('pay')", Some(r#"internal:testid=[data-testid="pay"s]"#)),
            ("getByText(name)", None),
            ("li.first", None),
        ] {
            assert_eq!(chain_in(code).map(|it| it.value).as_deref(), selector, "{code}");
        }
    }
}
