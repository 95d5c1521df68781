//! One link of a selector, as the call that a client made it from.

use super::engine;

/// The options of `getByRole` that a link holds, in its order: each as the link and as JavaScript name it.
const ROLE_OPTIONS: [(&str, &str); 9] = [
    ("checked", "checked"),
    ("disabled", "disabled"),
    ("selected", "selected"),
    ("expanded", "expanded"),
    ("include-hidden", "includeHidden"),
    ("level", "level"),
    ("name", "name"),
    ("description", "description"),
    ("pressed", "pressed"),
];
/// The methods that ask for a text, each with its engine or its attribute.
const BY_TEXT: [(&str, &str); 2] = [("getByText", "internal:text"), ("getByLabel", "internal:label")];
const BY_ATTRIBUTE: [(&str, &str); 3] =
    [("getByPlaceholder", "placeholder"), ("getByAltText", "alt"), ("getByTitle", "title")];
/// The engines that take one argument, each with its method and its option.
const OTHERS: [(&str, &str, &str); 8] = [
    ("internal:has-text", "filter", "hasText"),
    ("internal:has-not-text", "filter", "hasNotText"),
    ("internal:has", "filter", "has"),
    ("internal:has-not", "filter", "hasNot"),
    ("visible", "filter", "visible"),
    ("internal:and", "and", ""),
    ("internal:or", "or", ""),
    ("internal:chain", "locator", ""),
];

/// A call such as `getByRole('link', { name: 'Pay' })`. Its names are JavaScript's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// Such as `getByRole`. A link of CSS, or of a kind that is not known, is a `locator`.
    pub method: &'static str,
    /// Each after the name of its option. The first argument has an empty name.
    pub arguments: Vec<(&'static str, Argument)>,
    /// The attribute that it reads, where that is a test id or holds words.
    pub attribute: String,
}

/// What a call is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A string.
    Text(String),
    /// A regular expression, as `/source/flags`.
    Pattern(String),
    /// A number, `true` or `false`.
    Word(String),
    /// Another locator, as its selector.
    Locator(String),
}

impl Call {
    /// A call with one string.
    pub fn new(method: &'static str, text: &str) -> Self {
        let attribute = BY_ATTRIBUTE.iter().find(|(own, _)| *own == method).map_or("", |(_, name)| name);
        Self {
            method,
            arguments: vec![("", Argument::Text(text.to_owned()))],
            attribute: attribute.to_owned(),
        }
    }

    /// The call that gives a link.
    pub fn read(link: &str) -> Self {
        engine(link)
            .and_then(|(name, body)| Self::of(name, body))
            .unwrap_or_else(|| Self::new("locator", link))
    }

    fn of(engine: &str, body: &str) -> Option<Self> {
        let call = |method, arguments| Some(Self { method, arguments, attribute: String::new() });
        let worded = |(text, is_exact): (Argument, bool)| {
            [("", text)].into_iter().chain(is_exact.then(exact)).collect::<Vec<_>>()
        };
        if let Some((method, _)) = BY_TEXT.iter().find(|(_, own)| *own == engine) {
            return call(method, worded(json_text(body)?));
        }
        if let Some(&(_, method, option)) = OTHERS.iter().find(|(own, ..)| *own == engine) {
            let argument = match option {
                "visible" => Argument::Word(body.to_owned()),
                "hasText" | "hasNotText" => json_text(body).filter(|(_, is_exact)| !is_exact)?.0,
                _ => Argument::Locator(serde_json::from_str(body).ok()?),
            };
            return call(method, vec![(option, argument)]);
        }
        match (engine, body) {
            ("nth", "0") => call("first", Vec::new()),
            ("nth", "-1") => call("last", Vec::new()),
            ("nth", _) => call("nth", vec![("", Argument::Word(body.parse::<i64>().ok()?.to_string()))]),
            ("internal:role" | "role", _) => Self::by_role(body),
            ("internal:attr" | "internal:testid", _) => {
                let [(attribute, text, is_exact)] = <[_; 1]>::try_from(attributes(body)?).ok()?;
                let known = BY_ATTRIBUTE.iter().find(|(_, own)| *own == attribute).map(|(method, _)| *method);
                let method = if engine == "internal:testid" { "getByTestId" } else { known? };
                let arguments = worded((text, is_exact && method != "getByTestId"));
                Some(Self { method, arguments, attribute: attribute.to_owned() })
            }
            _ => None,
        }
    }

    fn by_role(body: &str) -> Option<Self> {
        let (role, rest) = body.split_at(body.find('[').unwrap_or(body.len()));
        let mut call = Self::new("getByRole", role);
        for (name, value, is_exact) in attributes(rest)? {
            call.arguments.push((ROLE_OPTIONS.iter().find(|(own, _)| *own == name)?.1, value));
            call.arguments.extend((is_exact && !call.is_exact()).then(exact));
        }
        // People write the name first.
        call.arguments
            .sort_by_key(|(name, _)| ["", "name", "exact"].iter().position(|it| it == name).unwrap_or(3));
        Some(call)
    }

    /// The argument of this name.
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|(own, _)| *own == name).map(|(_, argument)| argument)
    }

    /// The same call with another string for an argument, or with one more.
    pub fn with(mut self, name: &'static str, text: &str) -> Self {
        self.arguments.retain(|(own, _)| *own != name);
        let at = if name.is_empty() { 0 } else { self.arguments.len().min(1) };
        self.arguments.insert(at, (name, Argument::Text(text.to_owned())));
        self
    }

    /// The same call, for the whole of its text and in the same letter case.
    pub fn exactly(mut self) -> Self {
        self.arguments.extend((!self.is_exact()).then(exact));
        self
    }

    /// Whether its text must be the whole, in the same letter case.
    pub fn is_exact(&self) -> bool {
        self.method == "getByTestId" || self.argument("exact") == Some(&exact().1)
    }

    /// Whether it picks among the matches so far, and does not search in them.
    pub fn narrows(&self) -> bool {
        matches!(self.method, "filter" | "first" | "last" | "nth" | "and")
    }

    /// The link that a client makes of it.
    pub fn link(&self) -> String {
        let ending = if self.is_exact() { 's' } else { 'i' };
        let spell = |argument: &Argument, is_json: bool| match argument {
            Argument::Text(text) if is_json => format!("{}{ending}", serde_json::Value::from(&**text)),
            Argument::Text(text) => format!("\"{}\"{ending}", text.replace('\\', r"\\").replace('"', "\\\"")),
            Argument::Pattern(text) | Argument::Word(text) => text.clone(),
            Argument::Locator(selector) => serde_json::Value::from(&**selector).to_string(),
        };
        let Some((option, first)) = self.arguments.first() else {
            return format!("nth={}", if self.method == "last" { -1 } else { 0 });
        };
        match (self.method, first) {
            ("locator", Argument::Text(link)) => link.clone(),
            ("nth", _) => format!("nth={}", spell(first, false)),
            ("getByRole", Argument::Text(role)) => {
                let option = |(name, own): &(&str, &str)| {
                    Some(format!("[{name}={}]", spell(self.argument(own)?, false)))
                };
                format!("internal:role={role}{}", ROLE_OPTIONS.iter().filter_map(option).collect::<String>())
            }
            ("getByTestId", _) => format!("internal:testid=[{}={}]", self.attribute, spell(first, false)),
            _ if !self.attribute.is_empty() => {
                format!("internal:attr=[{}={}]", self.attribute, spell(first, false))
            }
            (method, _) => {
                let by_text = BY_TEXT.iter().find(|(own, _)| *own == method).map(|(_, engine)| engine);
                let other = OTHERS.iter().find(|(_, own, name)| *own == method && name == option);
                let engine = by_text.or(other.map(|(engine, ..)| engine)).unwrap_or(&"");
                format!("{engine}={}", spell(first, true))
            }
        }
    }
}

fn exact() -> (&'static str, Argument) {
    ("exact", Argument::Word("true".to_owned()))
}

/// `"Save"i`, `"Save"s` or `/save/i`, and whether it is exact.
fn json_text(body: &str) -> Option<(Argument, bool)> {
    if body.starts_with('/') {
        return Some((Argument::Pattern(body.to_owned()), false));
    }
    let text = serde_json::from_str(body.strip_suffix(['i', 's']).unwrap_or(body)).ok()?;
    Some((Argument::Text(text), !body.ends_with('i')))
}

/// Each `[name=value]`, and whether its text is exact.
fn attributes(mut rest: &str) -> Option<Vec<(&str, Argument, bool)>> {
    let mut all = Vec::new();
    while !rest.is_empty() {
        let (name, value) = rest.strip_prefix('[')?.split_once('=')?;
        let (argument, after) = match value.chars().next()? {
            '"' => quoted(&value[1..])?,
            '/' => {
                let (pattern, after) = value.split_at(pattern_end(value)?);
                (Argument::Pattern(pattern.to_owned()), after)
            }
            _ => {
                let (word, after) = value.split_at(value.find(']')?);
                (Argument::Word(word.to_owned()), after)
            }
        };
        let is_exact = matches!(argument, Argument::Text(_)) && !after.starts_with('i');
        all.push((name, argument, is_exact));
        rest = after.trim_start_matches(['i', 's']).strip_prefix(']')?;
    }
    Some(all)
}

/// A string up to its closing quote, and what follows.
fn quoted(text: &str) -> Option<(Argument, &str)> {
    let (mut plain, mut letters) = (String::new(), text.chars());
    loop {
        match letters.next()? {
            '"' => return Some((Argument::Text(plain), letters.as_str())),
            '\\' => plain.push(letters.next()?),
            letter => plain.push(letter),
        }
    }
}

/// The length of a regular expression with its flags.
fn pattern_end(text: &str) -> Option<usize> {
    let (mut is_in_class, mut letters) = (false, text.char_indices().skip(1));
    loop {
        match letters.next()? {
            (_, '\\') => drop(letters.next()),
            (_, mark @ ('[' | ']')) => is_in_class = mark == '[',
            (at, '/') if !is_in_class => return text[at..].find(']').map(|flags| at + flags),
            _ => {}
        }
    }
}
