//! Locators in the files of Robot Framework, as its SeleniumLibrary reads them.

use std::rc::Rc;
use std::sync::LazyLock;

use locum_strategies::locator::Locator;
use regex::Regex;

use super::forms::By;
use super::lexer::{Kind, Token};
use super::site::{Cell, Site, SourceFile, Value};
use super::{Language, Wanted};

/// The prefixes, without case or spaces.
const PREFIXES: [(&str, By); 8] = [
    ("css", By::Css),
    ("xpath", By::XPath),
    ("id", By::Id),
    ("name", By::Name),
    ("class", By::Class),
    ("tag", By::Tag),
    ("link", By::Link),
    ("partiallink", By::PartialLink),
];

struct Syntax {
    /// Between two cells, or two locators of a chain.
    separator: Regex,
    /// SeleniumLibrary's keywords whose first argument is a locator.
    keyword: Regex,
    escape: Regex,
    /// What a cell cannot hold as it is.
    special: Regex,
}

static SYNTAX: LazyLock<Option<Syntax>> = LazyLock::new(|| {
    Some(Syntax {
        separator: Regex::new(r"(?:^|\s+)\|(?:\s+|$)|\s*\t\s*|\s{2,}| >> |\s*$").ok()?,
        keyword: Regex::new(
            r"(?i)^(?:SeleniumLibrary\.)?(?:(?:Double )?Click (?:Element|Button|Link|Image)|Input (?:Text|Password)|Clear Element Text|Element .*|Wait Until (?:Element .*|Page .* Element)|Page Should .* (?:Element|Button|Link|Checkbox|Textfield|List)|(?:Un)?select (?:Checkbox|From List .*|Frame)|Checkbox Should .*|Text(?:field|area) .*|List .*|Get (?:Text|Value|Element .*|WebElements?|Selected List .*)|Choose File|Mouse .*|Press Keys|Scroll Element Into View|Submit Form)$",
        )
        .ok()?,
        escape: Regex::new(r"\\(?:x20|(.))").ok()?,
        special: Regex::new(r"\\|[$@&%]\{|\| |  ").ok()?,
    })
});

/// The cells of a file that are locators.
pub(super) fn sites(file: &Rc<SourceFile>, wanted: &Wanted<'_>) -> Vec<Rc<Site>> {
    let Some(syntax) = SYNTAX.as_ref() else { return Vec::new() };
    let (mut sites, mut line_start) = (Vec::new(), 0);
    for (index, line) in file.code.split_inclusive('\n').enumerate() {
        let (mut start, mut before) = (0, "");
        for separator in syntax.separator.find_iter(line) {
            let source = &line[start..separator.start()];
            if source.starts_with('#') || source.ends_with("Documentation]") || source == "Documentation" {
                break;
            }
            if let Some(cell) = Cell::read(source, before, wanted, syntax) {
                let token = Token {
                    source,
                    start: line_start + start,
                    line: index + 1,
                    kind: Kind::Other,
                    quoted: None,
                };
                sites.push(Site::new(file, &token, Value::Cell(cell)));
            }
            (start, before) = (separator.end(), source);
        }
        line_start += line.len();
    }
    sites
}

impl Cell {
    fn read(source: &str, before: &str, wanted: &Wanted<'_>, syntax: &Syntax) -> Option<Self> {
        let text = syntax.escape.replace_all(source, |found: &regex::Captures<'_>| {
            found.get(1).map_or(" ", |it| it.as_str()).to_owned()
        });
        if let Some((by, value)) = split(&text) {
            let prefix = Some((by, text[..text.len() - value.len()].to_owned()));
            return Some(Self {
                prefix,
                wires: by.wires(value, Language::Python),
                is_surely_a_locator: true,
            });
        }
        let is_surely_a_locator = syntax.keyword.is_match(before);
        if text.is_empty() || !(is_surely_a_locator || before.starts_with("${")) {
            return None;
        }
        // Each keyword makes its own XPath of a bare value, and all of them start so.
        let quote = if text.contains('\'') { '"' } else { '\'' };
        let keys = format!("(@id={quote}{text}{quote} or @name={quote}{text}{quote}");
        let sent =
            wanted.iter().filter(|(value, _)| value.contains(&keys)).flat_map(|(_, locators)| locators);
        let wires: Vec<Locator> = sent.copied().cloned().collect();
        (!wires.is_empty()).then_some(Self { prefix: None, wires, is_surely_a_locator })
    }

    /// The cell for a suggestion, and what will be sent for it.
    pub fn written(&self, suggestion: &Locator) -> Result<(String, Locator), String> {
        let unfit = || format!("a locator by {} cannot be written in this form", suggestion.using);
        let (old, prefix) = self.prefix.clone().unwrap_or_else(|| (By::Id, "id:".to_owned()));
        let (by, value) = match old.short_form(suggestion) {
            Some(value) => (old, value),
            None => (By::of_strategy(&suggestion.using).ok_or_else(unfit)?, suggestion.value.as_str()),
        };
        let (name, _) = PREFIXES.iter().find(|(_, known)| *known == by).ok_or_else(unfit)?;
        let separator = if prefix.contains('=') { '=' } else { ':' };
        let keeps_prefix = by == old && (!prefix.is_empty() || split(value) == Some((by, value)));
        let prefix = if keeps_prefix { prefix } else { format!("{name}{separator}") };
        let syntax = SYNTAX.as_ref().filter(|_| !value.contains(char::is_control) && !value.contains(" >> "));
        let escaped = syntax.ok_or_else(unfit)?.special.replace_all(value, |found: &regex::Captures<'_>| {
            if &found[0] == "  " { r" \x20".to_owned() } else { format!("\\{}", &found[0]) }
        });
        let wire = by.wires(value, Language::Python).into_iter().next().ok_or_else(unfit)?;
        Ok((format!("{prefix}{escaped}"), wire))
    }
}

/// The kind that a text names, and its value.
fn split(text: &str) -> Option<(By, &str)> {
    if text.trim_start_matches('(').starts_with("//") {
        return Some((By::XPath, text));
    }
    let (prefix, value) = text.split_once([':', '='])?;
    let prefix = prefix.to_lowercase().replace(' ', "");
    PREFIXES.iter().find(|(name, _)| *name == prefix).map(|&(_, by)| (by, value.trim_start()))
}
