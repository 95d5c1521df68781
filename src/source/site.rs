//! One place where a locator is written, and how to write another there.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use locum_strategies::model::locator::Locator;

use super::forms::{By, Form};
use super::scan::Head;
use super::{Language, literal};
use crate::signals::Place;

/// A source file that holds a locator of interest.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    /// Its path from the working directory, with forward slashes.
    pub name: String,
    pub code: String,
    pub(super) language: Language,
    /// Whether `code` is exactly its bytes.
    pub(super) is_utf8: bool,
    /// Whether it imports Appium's client.
    pub(super) knows_appium: bool,
}

/// One place where a locator is written.
#[derive(Debug)]
pub(crate) struct Site {
    pub file: Rc<SourceFile>,
    pub place: Place,
    /// What its client may send for it.
    pub wires: Vec<Locator>,
    pub(super) literal: Range<usize>,
    /// The kind of locator, where the literal stands right in one.
    pub(super) head: Option<Head>,
}

/// What to change at a site.
#[derive(Debug)]
pub(crate) struct Rewrite {
    pub edits: Vec<(Range<usize>, String)>,
    /// What the client will then send.
    pub wire: Locator,
}

impl Site {
    /// How to make this site, for which the client sent `sent`, find what `suggestion` finds.
    pub fn rewrite(&self, sent: &Locator, suggestion: &Locator) -> Result<Rewrite, String> {
        let SourceFile { code, language, is_utf8, knows_appium, .. } = &*self.file;
        let head =
            self.head.as_ref().ok_or("the text is not written in a locator here, and may have other uses")?;
        if !is_utf8 {
            return Err("the file is not UTF-8".to_owned());
        }
        let cannot = || format!("a locator by {} cannot be written in this form", suggestion.using);
        let short = short_form(head.by, suggestion).filter(|_| sent.using == suggestion.using);
        let (by, value, wire) = match short {
            Some(value) => {
                (head.by, value, head.by.wires(value, *language).into_iter().next().ok_or_else(cannot)?)
            }
            None => (
                By::of_strategy(&suggestion.using).ok_or_else(cannot)?,
                &*suggestion.value,
                suggestion.clone(),
            ),
        };
        let name =
            head.form.name(by).filter(|_| by.wires(value, *language).contains(&wire)).ok_or_else(cannot)?;
        let mut edits = Vec::new();
        if by != head.by {
            if let Some(owner) =
                head.owner.clone().filter(|owner| by.needs_appium() && &code[owner.clone()] == "By")
            {
                edits.push((
                    owner,
                    knows_appium.then(|| "AppiumBy".to_owned()).ok_or("the file does not import AppiumBy")?,
                ));
            }
            let quoted = || literal::write(name, &code[head.name.clone()], *language);
            edits.push((
                head.name.clone(),
                if head.form == Form::PythonString { quoted() } else { name.to_owned() },
            ));
        }
        edits.push((self.literal.clone(), literal::write(value, &code[self.literal.clone()], *language)));
        Ok(Rewrite { edits, wire })
    }
}

/// The value for which `by` means the same as a CSS suggestion, so that `By::Id` can stay `By::Id`.
fn short_form(by: By, suggestion: &Locator) -> Option<&str> {
    let css = Some(&suggestion.value).filter(|_| By::of_strategy(&suggestion.using) == Some(By::Css))?;
    let value = match by {
        By::Id => css.strip_prefix('#')?,
        By::TestId => css.strip_prefix("[data-testid=\"")?.strip_suffix("\"]")?,
        _ => return None,
    };
    let is_plain = value.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    is_plain.then_some(value)
}

/// Every locator that a client may send once a suggestion has been written into a source.
pub(crate) fn successors(suggestion: &Locator) -> impl Iterator<Item = Locator> {
    let id = short_form(By::Id, suggestion);
    let languages = [Language::Rust, Language::Python, Language::Java, Language::JavaScript];
    let short =
        languages.into_iter().filter_map(move |language| By::Id.wires(id?, language).into_iter().next());
    short.chain([suggestion.clone()])
}
