//! One place where a locator is written, and how to write another there.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use locum_strategies::locator::Locator;

use super::forms::{By, Form};
use super::lexer::Token;
use super::quoted::Quoted;
use super::scan::{Built, Head};
use super::{Language, literal};
use crate::mend::signals::{Place, Respelling};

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

/// One place where a locator, or a part of one, is written.
#[derive(Debug)]
pub(crate) struct Site {
    pub file: Rc<SourceFile>,
    line: usize,
    /// Its first token.
    span: Range<usize>,
    quoted: Option<Quoted>,
    pub(super) value: Value,
}

/// What stands at a site.
#[derive(Debug)]
pub(super) enum Value {
    /// A whole value, and what its client may send for it. It has a head if it stands right in a locator.
    Literal { head: Option<Head>, wires: Vec<Locator> },
    /// A cell of Robot Framework, which holds the kind and the value.
    Cell(Cell),
    /// A value that is put together at run time.
    Built(Built),
    /// The only argument of a call, which may be of a function that makes locators.
    Argument,
}

/// What to change at a site.
#[derive(Debug)]
pub(crate) struct Rewrite {
    pub edits: Vec<(Range<usize>, String)>,
    /// What the client will then send in place of each locator.
    pub wires: Vec<Locator>,
}

const OTHER_USES: &str = "the text is not written in a locator here, and may have other uses";

impl Site {
    pub(super) fn new(file: &Rc<SourceFile>, token: &Token<'_>, value: Value) -> Rc<Self> {
        let (line, span, quoted) = (token.line, token.span(), token.quoted.clone());
        Rc::new(Self { file: Rc::clone(file), line, span, quoted, value })
    }

    pub fn place(&self) -> Place {
        let before = self.file.code[..self.span.start].rsplit('\n').next().unwrap_or_default();
        let column = before.trim_start_matches('\u{feff}').chars().count() + 1;
        Place { file: self.file.name.clone(), line: self.line, column }
    }

    /// Whether it makes its locators at run time, and so may make several.
    pub fn is_built(&self) -> bool {
        matches!(self.value, Value::Built(_))
    }

    /// What its client may send for it, if it is a whole value.
    pub fn wires(&self) -> &[Locator] {
        match &self.value {
            Value::Literal { wires, .. } | Value::Cell(Cell { wires, .. }) => wires,
            _ => &[],
        }
    }

    /// Its text, where the client sends a locator that its author would not know.
    pub(super) fn written_otherwise(&self) -> Option<String> {
        matches!(self.value, Value::Cell(_)).then(|| self.file.code[self.span.clone()].to_owned())
    }

    /// The arguments with which it builds this locator, if it can.
    pub(super) fn arguments(&self, sent: &Locator) -> Option<Vec<String>> {
        let Value::Built(built) = &self.value else { return None };
        let value = built.head.by.value_of(sent, self.file.language)?;
        Some(built.template.arguments(&value)?.into_iter().map(str::to_owned).collect())
    }

    /// How to make this site find what each suggestion finds, where the client sent the locator before it.
    pub fn rewrite(&self, changes: &[(&Locator, &Locator)]) -> Result<Rewrite, String> {
        let head = match &self.value {
            Value::Cell(cell) if cell.is_surely_a_locator => {
                self.check_encoding()?;
                let (_, suggestion) = changes.first().ok_or(OTHER_USES)?;
                if changes.iter().any(|(_, other)| other != suggestion) {
                    return Err("its uses need different suggestions".to_owned());
                }
                let (text, wire) = cell.written(suggestion)?;
                return Ok(Rewrite {
                    edits: vec![(self.span.clone(), text)],
                    wires: vec![wire; changes.len()],
                });
            }
            Value::Literal { head: Some(head), .. } => head,
            Value::Built(built) if !built.is_shared => &built.head,
            _ => return Err(OTHER_USES.to_owned()),
        };
        self.check_encoding()?;
        let written = changes.iter().map(|(sent, suggestion)| self.written(head, sent, suggestion));
        let written = written.collect::<Result<Vec<_>, _>>()?;
        let Some(&(by, value, _)) =
            written.first().filter(|first| written.iter().all(|other| other.0 == first.0))
        else {
            return Err("its arguments need different kinds of locator".to_owned());
        };
        let mut edits = self.with_kind(head, by)?;
        if let Value::Built(built) = &self.value {
            let old = |sent| head.by.value_of(sent, self.file.language).unwrap_or_default();
            let values: Vec<_> =
                changes.iter().zip(&written).map(|((sent, _), new)| (old(sent), new.1.to_owned())).collect();
            edits.extend(
                built.template.edits(&values, self.file.language).map_err(|unfit| unfit.to_string())?,
            );
        } else {
            edits.push(self.with_text(value));
        }
        Ok(Rewrite { edits, wires: written.into_iter().map(|(_, _, wire)| wire).collect() })
    }

    /// Its code from the locator's kind to its value, as it is and with a suggestion, if that is on one line.
    pub(super) fn respelled(&self, sent: &Locator, suggestion: &Locator) -> Option<Respelling> {
        let code = &self.file.code;
        let head = match &self.value {
            Value::Literal { head: Some(head), .. } => {
                vec![&head.name].into_iter().chain(&head.owner).collect()
            }
            Value::Cell(_) => Vec::new(),
            _ => return None,
        };
        let parts = || head.iter().copied().chain([&self.span]);
        let (start, mut end) = (parts().map(|part| part.start).min()?, parts().map(|part| part.end).max()?);
        let start =
            ["By::", "By."].iter().find_map(|path| code[..start].strip_suffix(path)).map_or(start, str::len);
        let is_open = code.get(start..self.span.start)?.contains('(');
        end += usize::from(is_open && code[end..].starts_with(')'));
        let old = code.get(start..end).filter(|old| !old.contains('\n'))?;
        let (mut new, mut edits) = (old.to_owned(), self.rewrite(&[(sent, suggestion)]).ok()?.edits);
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, text) in edits {
            let within = range.start.checked_sub(start)?..range.end.checked_sub(start)?;
            new.get(within.clone())?;
            new.replace_range(within, &text);
        }
        Some(Respelling { old: old.to_owned(), new })
    }

    /// The one argument with which this site would build a suggestion as it is, and what it would send.
    pub(super) fn argument_for(&self, sent: &Locator, suggestion: &Locator) -> Option<(String, Locator)> {
        let Value::Built(built) = &self.value else { return None };
        let (by, value, wire) = self.written(&built.head, sent, suggestion).ok()?;
        let argument = built.template.arguments(value).filter(|_| by == built.head.by)?.pop()?;
        Some((argument.to_owned(), wire))
    }

    pub(super) fn check_encoding(&self) -> Result<(), String> {
        self.file.is_utf8.then_some(()).ok_or_else(|| "the file is not UTF-8".to_owned())
    }

    /// The kind and the value to write for a suggestion, and what the client will send for them.
    fn written<'a>(
        &self,
        head: &Head,
        sent: &Locator,
        suggestion: &'a Locator,
    ) -> Result<(By, &'a str, Locator), String> {
        let language = self.file.language;
        let written = match head.by.short_form(suggestion).filter(|_| sent.using == suggestion.using) {
            Some(value) => {
                head.by.wires(value, language).into_iter().next().map(|wire| (head.by, value, wire))
            }
            None => By::of_strategy(&suggestion.using).map(|by| (by, &*suggestion.value, suggestion.clone())),
        };
        written
            .filter(|(by, value, wire)| {
                head.form.name(*by).is_some() && by.wires(value, language).contains(wire)
            })
            .ok_or_else(|| format!("a locator by {} cannot be written in this form", suggestion.using))
    }

    /// The edits that make a head name another kind of locator.
    fn with_kind(&self, head: &Head, by: By) -> Result<Vec<(Range<usize>, String)>, String> {
        let SourceFile { code, language, knows_appium, .. } = &*self.file;
        let Some(name) = head.form.name(by).filter(|_| by != head.by && head.form != Form::Wdio) else {
            return Ok(Vec::new());
        };
        let mut edits = Vec::new();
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
        Ok(edits)
    }

    /// The edit that gives its literal another value, in the same quotes unless those would need new escapes.
    pub(super) fn with_text(&self, value: &str) -> (Range<usize>, String) {
        let SourceFile { code, language, .. } = &*self.file;
        let in_place = self.quoted.as_ref().and_then(|quoted| {
            let body = quoted.spell(value, *language)?;
            let suits = if quoted.is_raw {
                value.contains(['"', '\\'])
            } else {
                !body.contains('\\') || code[quoted.body.clone()].contains('\\')
            };
            suits.then(|| (quoted.body.clone(), body))
        });
        in_place.unwrap_or_else(|| {
            (self.span.clone(), literal::write(value, &code[self.span.clone()], *language))
        })
    }
}

/// Every locator that a client may send once a suggestion has been written into a source.
pub(crate) fn successors(suggestion: &Locator) -> impl Iterator<Item = Locator> {
    let sent = move |by: By| {
        let languages = [Language::Rust, Language::Python, Language::Java, Language::JavaScript];
        languages
            .into_iter()
            .filter_map(move |language| by.wires(by.short_form(suggestion)?, language).into_iter().next())
    };
    [By::Id, By::Name, By::Class, By::TestId].into_iter().flat_map(sent).chain([suggestion.clone()])
}

/// One locator in a Robot Framework file.
#[derive(Debug)]
pub(super) struct Cell {
    /// Its kind with the text that names it, such as `css:`. A bare id, name or text has none.
    pub prefix: Option<(By, String)>,
    /// What SeleniumLibrary may send for it.
    pub wires: Vec<Locator>,
    /// A bare word in a variable may have other uses.
    pub is_surely_a_locator: bool,
}
