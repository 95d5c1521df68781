//! Reading a goal as a list of things to do. It knows English alone, and nothing of the page.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::OperateError;
use super::step::Key;
use super::variables::has_variable;

/// In characters. A goal is a few sentences.
const LONGEST: usize = 4000;
/// The most words in a field's name, where nothing marks its end.
const LONGEST_NAME: usize = 4;
/// Words of a request to sign in that are neither the user nor the password.
const SIGN_IN_WORDS: &str = "as with using and the a my user username name email login password token / , :";

/// One thing to do, with the words that asked for it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    pub text: String,
    pub intent: Intent,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Intent {
    Click(String),
    /// Type or choose. Each pair is one way to read the words as a field and its value.
    Fill(Vec<(String, String)>),
    Tick(String, bool),
    Press(Key),
    SignIn {
        user: Option<String>,
        password: String,
    },
    Search(String),
    /// Send the form that was filled in, by the button that says this if there is one.
    Submit(String),
    /// To a text, or else one screen down.
    Scroll(Option<String>),
    Wait(String),
    /// No rule reads it.
    Free,
    // These only follow from others.
    Password(String),
    SignedIn,
    EnterIfNeeded,
    SubmitIfNeeded,
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    SignIn,
    SignOut,
    Search,
    Form,
    Set,
    Type,
    Choose,
    Tick,
    Untick,
    Press,
    Submit,
    Scroll,
    Wait,
    Click,
}

/// How a clause can start. The first that fits counts.
const VERBS: [(Verb, &str); 14] = [
    (Verb::SignIn, "(?:log|sign)[ -]?(?:in|on)"),
    (Verb::SignOut, "(?:log|sign)[ -]?(?:out|off)"),
    (Verb::Search, "search(?: for)?|look up"),
    (Verb::Form, "fill(?: in| out)?|complete"),
    (Verb::Set, "set|change"),
    (Verb::Type, "type(?: in)?|enter|write|put"),
    (Verb::Choose, "choose|select|pick"),
    (Verb::Tick, "tick|check|enable|(?:turn|switch) on"),
    (Verb::Untick, "untick|uncheck|disable|(?:turn|switch) off"),
    (Verb::Press, "press|hit"),
    (Verb::Submit, "(?:submit|send|save)(?: it| the form| the changes)?$"),
    (Verb::Scroll, "scroll(?: down)?(?: to)?"),
    (Verb::Wait, "wait (?:for|until)"),
    (Verb::Click, "(?:click|tap)(?: on)?|open|(?:go|navigate|switch) to|visit|show(?: me)?|follow|expand"),
];

struct Syntax {
    verbs: Vec<(Verb, Regex)>,
    quoted: Regex,
    separator: Regex,
    after_value: Regex,
    after_field: Regex,
    word: Regex,
}

static SYNTAX: LazyLock<Option<Syntax>> = LazyLock::new(|| {
    let verb = |(verb, words)| {
        Some((
            verb,
            Regex::new(&format!(r"(?i)^(?:(?:please|first|now|finally),? )*(?:{words})(?:\s+|$)")).ok()?,
        ))
    };
    Some(Syntax {
        verbs: VERBS.into_iter().map(verb).collect::<Option<_>>()?,
        quoted: Regex::new(r#""[^"]*"|“[^”]*”|‘[^’]*’|\B'[^']+'\B"#).ok()?,
        separator: Regex::new(r"(?i)(?:[,;.](?:\s|$)|\s*\n|\s+and\s|\s+then\s)(?:\s*(?:and|then)\s)*\s*")
            .ok()?,
        after_value: Regex::new(r"(?i)\s+(?:into|in|as|from|for|under)\s+").ok()?,
        after_field: Regex::new(r"(?i)\s+(?:to|with|as|is)\s+|\s*[:=]\s*").ok()?,
        word: Regex::new(r"[^\s,]+").ok()?,
    })
});

pub(super) fn parse(goal: &str) -> Result<Vec<Clause>, OperateError> {
    if goal.chars().count() > LONGEST {
        return Err(OperateError::Goal(format!("is over {LONGEST} characters long; split it into several")));
    }
    let clauses = SYNTAX.as_ref().map(|syntax| syntax.clauses(goal.trim())).unwrap_or_default();
    if clauses.is_empty() {
        return Err(OperateError::Goal("is empty; say what to do, such as \"click Reports\"".into()));
    }
    Ok(clauses)
}

/// A text without the quotes around it.
pub(super) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('“', '”'), ('‘', '’'), ('\'', '\'')].into_iter().find_map(inside).unwrap_or(text)
}

/// What a text gives in quotes or as a variable.
pub(super) fn values_in(text: &str) -> Vec<String> {
    let Some(syntax) = SYNTAX.as_ref() else { return Vec::new() };
    let words = syntax.find(&syntax.word, text).into_iter().map(|at| text[at].trim_end_matches(['.', ';']));
    words
        .filter(|word| unquoted(word) != *word || has_variable(word))
        .map(|word| unquoted(word).to_owned())
        .collect()
}

impl Syntax {
    /// Where a pattern matches outside quotes.
    fn find(&self, pattern: &Regex, text: &str) -> Vec<Range<usize>> {
        let masked =
            self.quoted.replace_all(text, |quoted: &regex::Captures<'_>| "x".repeat(quoted[0].len()));
        pattern.find_iter(&masked).map(|found| found.range()).collect()
    }

    fn verb<'a>(&self, text: &'a str) -> Option<(Verb, &'a str)> {
        self.verbs.iter().find_map(|(verb, pattern)| Some((*verb, &text[pattern.find(text)?.end()..])))
    }

    /// Splits at each separator after which `starts` says that something new starts.
    fn split<'a>(&self, text: &'a str, starts: impl Fn(&str, &str) -> bool) -> Vec<&'a str> {
        let separators = self.find(&self.separator, text);
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (index, separator) in separators.iter().enumerate() {
            let next = &text[separator.end..separators.get(index + 1).map_or(text.len(), |next| next.start)];
            if next.is_empty() || starts(&text[separator.clone()], next) {
                pieces.push(text[start..separator.start].trim());
                start = separator.end;
            }
        }
        pieces.push(text[start..].trim());
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    fn clauses(&self, goal: &str) -> Vec<Clause> {
        // "Save and continue" is one label, so a comma or "and" ends a clause only before a verb.
        let starts = |separator: &str, next: &str| {
            separator.contains(['.', ';', '\n'])
                || separator.to_lowercase().contains("then")
                || self.verb(next).is_some()
        };
        let mut clauses: Vec<Clause> = Vec::new();
        for text in self.split(goal, starts) {
            let intents = match (self.verb(text), clauses.last().map(|last| &last.intent)) {
                (Some((Verb::Click, it)), Some(Intent::Scroll(Some(target))))
                    if it.eq_ignore_ascii_case("it") =>
                {
                    vec![Intent::Click(target.clone())]
                }
                (Some((verb, rest)), _) => self.intents(verb, rest, text),
                // "Click File, then Save as".
                (None, Some(Intent::Click(_))) if !text.starts_with(char::is_lowercase) => {
                    vec![Intent::Click(text.into())]
                }
                (None, _) => vec![Intent::Free],
            };
            clauses.extend(intents.into_iter().map(|intent| Clause { text: text.to_owned(), intent }));
        }
        let last = clauses.len().saturating_sub(1);
        let kept = clauses
            .into_iter()
            .enumerate()
            .filter(|(at, one)| one.intent != Intent::SubmitIfNeeded || *at == last);
        kept.map(|(_, clause)| clause).collect()
    }

    fn intents(&self, verb: Verb, rest: &str, whole: &str) -> Vec<Intent> {
        let value = || unquoted(rest).to_owned();
        vec![match verb {
            Verb::SignIn => return self.sign_in(rest, whole),
            Verb::SignOut => Intent::Click("sign out".into()),
            Verb::Submit => Intent::Submit(whole.split(' ').next().unwrap_or_default().into()),
            Verb::Scroll => Intent::Scroll(Some(value()).filter(|target| !target.is_empty())),
            _ if rest.is_empty() => Intent::Click(whole.into()),
            Verb::Search => Intent::Search(value()),
            Verb::Form => return self.form(rest),
            Verb::Set => return self.fills(rest, &self.after_field, |field, value| (field, value)),
            Verb::Type | Verb::Choose => {
                let mut fills = self.fills(rest, &self.after_value, |value, field| (field, value));
                if let [Intent::Fill(readings)] = &mut fills[..]
                    && readings.is_empty()
                {
                    readings.push((String::new(), value()));
                    if verb == Verb::Choose {
                        return vec![Intent::Click(rest.into())];
                    }
                }
                return fills;
            }
            Verb::Tick | Verb::Untick => Intent::Tick(rest.into(), verb == Verb::Tick),
            Verb::Press => Key::named(rest).map_or_else(|| Intent::Click(rest.into()), Intent::Press),
            Verb::Wait => Intent::Wait(
                unquoted(rest.trim_end_matches(" to appear").trim_end_matches(" appears")).into(),
            ),
            Verb::Click => Intent::Click(rest.into()),
        }]
    }

    /// Pairs that have `joint` between their two sides. `order` gives those as field and value.
    fn fills(
        &self,
        text: &str,
        joint: &Regex,
        order: impl Fn(String, String) -> (String, String),
    ) -> Vec<Intent> {
        let readings = |pair: &str| {
            let sides = |at: Range<usize>| {
                order(unquoted(&pair[..at.start]).into(), unquoted(&pair[at.end..]).into())
            };
            self.find(joint, pair).into_iter().map(sides).collect::<Vec<_>>()
        };
        let pairs = self.split(text, |_, next| !readings(next).is_empty());
        // In "type salt and pepper into Note", the first piece is no pair.
        let pairs = if pairs.iter().any(|pair| readings(pair).is_empty()) { vec![text] } else { pairs };
        pairs.into_iter().map(|pair| Intent::Fill(readings(pair))).collect()
    }

    /// "the form with name Ann and city York", or "Name with Ann".
    fn form(&self, text: &str) -> Vec<Intent> {
        let joint = self.find(&self.after_field, text).into_iter().next();
        let Some(joint) = joint.filter(|joint| text[..joint.start].to_lowercase().ends_with("form")) else {
            return self.fills(text, &self.after_field, |field, value| (field, value));
        };
        let fill = |pair: &str| {
            let spaces =
                self.find(&self.word, pair).into_iter().take(LONGEST_NAME).map(|word| word.end..word.end);
            let marked = self.find(&self.after_field, pair);
            let joints: Vec<_> = if marked.is_empty() { spaces.collect() } else { marked };
            let readings = joints
                .into_iter()
                .map(|at| (unquoted(&pair[..at.start]).to_owned(), unquoted(&pair[at.end..]).to_owned()));
            Intent::Fill(readings.filter(|(_, value)| !value.is_empty()).collect())
        };
        self.split(&text[joint.end..], |_, _| true)
            .into_iter()
            .map(fill)
            .chain([Intent::SubmitIfNeeded])
            .collect()
    }

    fn sign_in(&self, text: &str, whole: &str) -> Vec<Intent> {
        let words: Vec<&str> = self.find(&self.word, text).into_iter().map(|at| &text[at]).collect();
        let is_filler = |word: &str| SIGN_IN_WORDS.split(' ').any(|filler| word.eq_ignore_ascii_case(filler));
        let (mut values, mut has_more) = (Vec::new(), false);
        for (at, word) in words.iter().enumerate().filter(|(_, word)| !is_filler(word)) {
            let starts_a_clause =
                at > 0 && words[at - 1] == "and" && at + 1 < words.len() && values_in(word).is_empty();
            has_more |= starts_a_clause || values.len() == 2;
            values.extend((!has_more).then(|| unquoted(word).to_owned()));
        }
        let Some(password) = values.pop() else { return vec![Intent::Click(whole.into())] };
        let user = values.pop();
        if !words.first().is_some_and(|first| is_filler(first))
            || (user.is_none() && words[0].eq_ignore_ascii_case("as"))
        {
            return vec![Intent::Free];
        }
        [Intent::SignIn { user, password }].into_iter().chain(has_more.then_some(Intent::Free)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Intent::*;
    use super::*;

    fn fill(readings: &[(&str, &str)]) -> Intent {
        Fill(readings.iter().map(|&(field, value)| (field.into(), value.into())).collect())
    }

    #[test]
    fn a_goal_is_read_as_its_steps() {
        let click = |label: &str| Click(label.into());
        let sign_in = |user: Option<&str>| SignIn { user: user.map(Into::into), password: "{KEY}".into() };
        for (goal, intents) in [
            ("Click File, then Save and close.", vec![click("File"), click("Save and close")]),
            ("open Shop and choose Large in Size", vec![click("Shop"), fill(&[("Size", "Large")])]),
            (
                "type “in, then out” into Note; press Enter",
                vec![fill(&[("Note", "in, then out")]), Press(Key::Enter)],
            ),
            ("type salt and pepper in Note", vec![fill(&[("Note", "salt and pepper")])]),
            (
                "type made in Wales in Note",
                vec![fill(&[("Wales in Note", "made"), ("Note", "made in Wales")])],
            ),
            (
                "set Town to York and Fee to 1.50, and save",
                vec![fill(&[("Town", "York")]), fill(&[("Fee", "1.50")]), Submit("save".into())],
            ),
            (
                "fill in the form with first name Bo",
                vec![fill(&[("first", "name Bo"), ("first name", "Bo")]), SubmitIfNeeded],
            ),
            (
                "fill out the form with Town: York, untick Post",
                vec![fill(&[("Town", "York")]), Tick("Post".into(), false)],
            ),
            ("Sign in as ann with the password {KEY}", vec![sign_in(Some("ann"))]),
            ("login with {KEY} and count the orders", vec![sign_in(None), Free]),
            ("log in as ann", vec![Free]),
            ("Scroll down to Terms and click it", vec![Scroll(Some("Terms".into())), click("Terms")]),
            (
                "search for 'tea and cake'\r\nwait for Results",
                vec![Search("tea and cake".into()), Wait("Results".into())],
            ),
            ("Who ordered what?", vec![Free]),
        ] {
            assert_eq!(
                parse(goal).unwrap().into_iter().map(|clause| clause.intent).collect::<Vec<_>>(),
                intents,
                "{goal}"
            );
        }
    }

    proptest::proptest! {
        #[test]
        fn no_goal_causes_a_panic(goal in "((type|log in|fill in the form|with|as|and|in|then|é|\"|“|”|'|\\{A\\}|[,.:]) ?){0,12}") {
            let _ = (parse(&goal), values_in(&goal));
        }
    }
}
