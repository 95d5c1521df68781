//! From a file of Robot Framework to [our tree](super::tree).

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::forms::split_prefix;
use super::language::Language;
use super::tree::{Draft, Kind};

type Cell = Range<usize>;

/// The most cells of a set-up that are read.
const MOST_CELLS: usize = 64;

/// What stands between two cells.
static SEPARATOR: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?:^|\s+)\|(?:\s+|$)|\s*\t\s*|\s{2,}|\s*$").ok());

pub(super) fn parse(code: &str) -> Draft {
    let (reader, mut section) = (Reader { code }, String::new());
    let mut drafts: Vec<Draft> = Vec::new();
    for (is_indented, cells) in reader.rows() {
        let Some((first, rest)) = cells.split_first() else { continue };
        let span = reader.span(&cells);
        if code[first.clone()].trim_start_matches('\u{feff}').starts_with('*') {
            section = normal(code[first.clone()].trim_matches(['*', '\u{feff}']));
        } else if section.starts_with("variable") {
            let value = match rest {
                [only] if code[first.clone()].starts_with('$') => reader.value(only.clone()),
                _ => Draft::new(Kind::List, span.clone(), reader.arguments(rest)),
            };
            drafts.push(Draft::new(Kind::Declare, span, vec![reader.variable(first.clone()), value]));
        } else if section.starts_with("setting") || section.starts_with("comment") {
            let runs_a_keyword =
                ["setup", "teardown"].iter().any(|end| normal(&code[first.clone()]).ends_with(end));
            drafts.extend(
                reader.step(rest).into_iter().filter(|_| runs_a_keyword && section.starts_with("setting")),
            );
        } else if !is_indented {
            let function = Draft::new(Kind::Function, span, reader.step(rest));
            drafts.push(function.named(&normal(&code[first.clone()]), first.start));
        } else if let Some(function) = drafts.last_mut().filter(|last| last.kind == Kind::Function) {
            function.span.end = span.end;
            function.children.extend(reader.step(&cells));
        } else {
            drafts.extend(reader.step(&cells));
        }
    }
    Draft::new(Kind::Block, 0..code.len(), drafts)
}

/// A name as Robot compares it.
fn normal(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "")
}

struct Reader<'a> {
    code: &'a str,
}

impl Reader<'_> {
    /// The cells of each row, with those of the lines that continue it, and whether it is indented.
    fn rows(&self) -> Vec<(bool, Vec<Cell>)> {
        let (mut rows, mut offset) = (Vec::<(bool, Vec<Cell>)>::new(), 0);
        for line in self.code.split_inclusive('\n') {
            let (mut cells, mut start) = (Vec::new(), 0);
            for separator in SEPARATOR.iter().flat_map(|pattern| pattern.find_iter(line)) {
                cells.push(offset + start..offset + separator.start());
                start = separator.end();
            }
            let is_indented =
                line.strip_prefix('|').map_or(line, str::trim_start).starts_with([' ', '\t', '|']);
            let text = |cell: &Cell| &self.code[cell.clone()];
            let cells = cells.into_iter().take_while(|cell| !text(cell).starts_with('#'));
            let cells: Vec<Cell> = cells.filter(|cell| !["", "|"].contains(&text(cell))).collect();
            // Two bars in a row share the space between them.
            let cells: Vec<Cell> = cells
                .into_iter()
                .map(|cell| cell.end - text(&cell).trim_start_matches("| ").len()..cell.end)
                .collect();
            match (cells.split_first(), rows.last_mut()) {
                (Some((first, rest)), Some((_, row))) if text(first) == "..." => row.extend_from_slice(rest),
                (Some(_), _) => rows.push((is_indented, cells)),
                (None, _) => {}
            }
            offset += line.len();
        }
        rows
    }

    fn span(&self, cells: &[Cell]) -> Range<usize> {
        cells.first().zip(cells.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    fn step(&self, cells: &[Cell]) -> Vec<Draft> {
        let is_target = |cell: &&Cell| {
            let text = &self.code[(*cell).clone()];
            text.starts_with(['$', '@', '&']) && text.trim_end_matches(['=', ' ']).ends_with('}')
        };
        let (targets, rest) = cells.split_at(cells.iter().take_while(is_target).count());
        let Some((keyword, arguments)) = rest.split_first() else { return Vec::new() };
        let (span, name) =
            (self.span(cells), normal(self.code[keyword.clone()].rsplit('.').next().unwrap_or_default()));
        let node = |kind, children| Draft::new(kind, span.clone(), children);
        let value = match (name.as_str(), arguments) {
            ("[documentation]" | "[tags]" | "comment", _) => return Vec::new(),
            ("[setup]" | "[teardown]", _) => {
                return self.step(arguments.get(..MOST_CELLS).unwrap_or(arguments));
            }
            ("[arguments]", _) => return arguments.iter().map(|cell| self.parameter(cell.clone())).collect(),
            ("return" | "[return]", _) => node(Kind::Return, self.arguments(arguments)),
            ("for", [target, _, values @ ..]) => {
                let mut values = node(Kind::List, self.arguments(values));
                let list = values.children.pop_if(|last| self.code[last.span.clone()].starts_with('@'));
                node(
                    Kind::Each,
                    [self.variable(target.clone())].into_iter().chain(list).chain([values]).collect(),
                )
            }
            ("setvariable", [only]) => self.value(only.clone()),
            ("var", [target, value, ..]) => {
                node(Kind::Declare, vec![self.variable(target.clone()), self.value(value.clone())])
            }
            ("settestvariable" | "setsuitevariable" | "setglobalvariable", [target, value]) => {
                node(Kind::Assign, vec![self.variable(target.clone()), self.value(value.clone())])
            }
            _ => {
                let children =
                    [Draft::new(Kind::Other, 0..0, Vec::new())].into_iter().chain(self.arguments(arguments));
                node(Kind::Call, children.collect()).named(&name, keyword.start)
            }
        };
        let step = match targets {
            [target] => node(Kind::Declare, vec![self.variable(target.clone()), value]),
            _ => value,
        };
        // Any step may be in a branch, so none is sure to run before another.
        vec![node(Kind::Block, vec![step])]
    }

    /// `${name}`, or `${name}=default`.
    fn parameter(&self, cell: Cell) -> Draft {
        let end = self.code[cell.clone()].find("}=").map_or(cell.end, |at| cell.start + at + 1);
        let default = (end + 1 < cell.end).then(|| self.value(end + 1..cell.end));
        let kind = if self.code[cell.clone()].starts_with('$') { Kind::Parameter } else { Kind::Rest };
        Draft { kind, children: default.into_iter().collect(), ..self.variable(cell.start..end) }
    }

    /// `${name}`, `${name.key}` or `${name}[key]`.
    fn variable(&self, cell: Cell) -> Draft {
        let mut words = self.code[cell.clone()].split(['{', '}', '.', '[', ']']).skip(1);
        let name = Draft::new(Kind::Name, cell.clone(), Vec::new())
            .named(&normal(words.next().unwrap_or_default()), 0);
        let key = words.find(|key| key.starts_with(char::is_alphanumeric));
        key.map_or(name.clone(), |key| Draft::new(Kind::Member, cell, vec![name]).named(&normal(key), 0))
    }

    fn arguments(&self, cells: &[Cell]) -> Vec<Draft> {
        let argument = |cell: &Cell| {
            let text = &self.code[cell.clone()];
            let is_name = |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            match text.split_once('=').map(|(name, _)| name).filter(is_name) {
                Some(name) if split_prefix(text).is_none() => {
                    let value = self.value(cell.start + name.len() + 1..cell.end);
                    Draft::new(Kind::Named, cell.clone(), vec![value]).named(&normal(name), cell.start)
                }
                _ => self.value(cell.clone()),
            }
        };
        cells.iter().map(argument).collect()
    }

    /// A cell, which may hold a chain of locators.
    fn value(&self, cell: Cell) -> Draft {
        let mut start = cell.start;
        let link = |text: &str| {
            let span = start..start + text.len();
            start = span.end + " >> ".len();
            let is_variable = text.get(1..2) == Some("{")
                && text.starts_with(['$', '@', '&'])
                && text.split_once('}').is_some_and(|(_, rest)| {
                    rest.is_empty() || (rest.starts_with('[') && !rest.contains(['=', '@']))
                });
            if is_variable {
                return self.variable(span);
            }
            Draft::text(self.code, span, Language::Robot, |hole| self.variable(hole))
        };
        let mut links: Vec<Draft> = self.code[cell.clone()].split(" >> ").map(link).collect();
        if links.len() == 1 { links.swap_remove(0) } else { Draft::new(Kind::Either, cell, links) }
    }
}
