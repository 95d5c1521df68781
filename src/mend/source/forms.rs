//! The forms in which people type a locator, and what each client sends for it.

use locum_strategies::locator::{Locator, css_identifier, playwright};

use super::language::Language;

/// A kind of locator, as clients offer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum By {
    Css,
    XPath,
    Id,
    Name,
    Class,
    Tag,
    Link,
    PartialLink,
    TestId,
    Accessibility,
    Predicate,
    ClassChain,
    UiAutomator,
    /// An id, a name or a text with no prefix, of which Robot Framework makes an XPath.
    Bare,
    /// A selector of Playwright's.
    Playwright,
}

/// A syntax that names a kind of locator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `By::Id("buy")`
    RustCall,
    /// `#[by(id = "buy")]`
    RustAttribute,
    /// `By.ID, "buy"`
    PythonConstant,
    /// `find_element("id", "buy")`
    PythonString,
    /// `find_element_by_id("buy")`
    PythonMethod,
    /// `By.id("buy")`
    JavaCall,
    /// `$x("//a")` and `byId("buy")`, each of which needs an import of its own
    Selenide,
    /// `By.Id("buy")` and `[FindsBy(How = How.Id, Using = "buy")]`
    DotNet,
    /// `find_element(id: "buy")` and `find_element(:id, "buy")`
    Ruby,
    /// `id:buy`
    Robot,
    /// `@FindBy(id = "buy")`
    JavaAnnotation,
    /// `@FindBy(how = How.ID, using = "buy")`
    JavaHow,
    /// `@AndroidFindBy(id = "buy")`
    AndroidAnnotation,
    /// `@iOSXCUITFindBy(id = "buy")`
    IosAnnotation,
    /// `By.id('buy')` and `findElement({ id: 'buy' })`
    Script,
    /// `$('#buy')`, whose value says which kind it is
    Wdio,
    /// `page.getByRole('link')`
    Chain,
}

impl By {
    /// In the order of each form's names.
    pub const ALL: [Self; 13] = [
        Self::Css,
        Self::XPath,
        Self::Id,
        Self::Name,
        Self::Class,
        Self::Tag,
        Self::Link,
        Self::PartialLink,
        Self::TestId,
        Self::Accessibility,
        Self::Predicate,
        Self::ClassChain,
        Self::UiAutomator,
    ];

    /// The kind that is sent, unchanged, as this location strategy.
    pub fn of_strategy(using: &str) -> Option<Self> {
        Form::PythonString.kind(using).or((using == playwright::USING).then_some(Self::Playwright))
    }

    /// Whether only Appium takes it unchanged.
    pub fn needs_appium(self) -> bool {
        !matches!(
            self,
            Self::Css | Self::XPath | Self::Tag | Self::Link | Self::PartialLink | Self::Playwright
        )
    }

    /// The value with which it means the same as a CSS suggestion, so that `By::Id` can stay `By::Id`.
    pub fn short_form(self, suggestion: &Locator) -> Option<&str> {
        let is_plain = |value: &&str| {
            !value.is_empty() && value.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        };
        self.inside(suggestion).filter(is_plain)
    }

    /// The kind that WebdriverIO takes a string for, unless it has a syntax of its own for that.
    pub fn of_wdio(value: &str) -> Option<Self> {
        let is_path = ["/", "(", "./", "../", "*/"].iter().any(|start| value.starts_with(start));
        (!value.starts_with("aria/")).then_some(if is_path { Self::XPath } else { Self::Css })
    }

    /// What a place of this kind takes, in words.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Css => "a CSS selector",
            Self::XPath => "an XPath",
            Self::Id | Self::Bare => "an id",
            Self::Name => "a name",
            Self::Class => "a class",
            Self::Tag => "a tag",
            Self::Link | Self::PartialLink => "a link's text",
            Self::TestId => "a test id",
            Self::Accessibility => "an accessibility id",
            Self::Predicate => "a predicate",
            Self::ClassChain => "a class chain",
            Self::UiAutomator => "a UiSelector",
            Self::Playwright => "a locator of Playwright's",
        }
    }

    /// Each kind and value for which some client may send this locator.
    pub fn values(sent: &Locator) -> Vec<(Self, String)> {
        let mut all: Vec<_> =
            Self::of_strategy(&sent.using).map(|by| (by, sent.value.clone())).into_iter().collect();
        for by in [Self::Id, Self::Name, Self::Class, Self::TestId, Self::Tag] {
            let Some(inside) = by.inside(sent) else { continue };
            let spaced = (by == Self::Class).then(|| inside.replace('.', " "));
            let values = [inside.to_owned(), unescaped(inside)].into_iter().chain(spaced);
            all.extend(values.map(|value| (by, value)));
        }
        // Each keyword of Robot makes its own XPath of a bare value, and all of them start so.
        let bare = sent.value.split_once("(@id=").and_then(|(_, rest)| {
            let (id, rest) = rest.split_once(" or @name=")?;
            id.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']).filter(|_| rest.starts_with(id))
        });
        all.extend(bare.map(|value| (Self::Bare, value.to_owned())));
        all.dedup();
        all
    }

    /// What stands for its value in a CSS selector that has its shape.
    fn inside(self, locator: &Locator) -> Option<&str> {
        let css = Some(locator.value.trim_start_matches('*')).filter(|_| locator.using == "css selector")?;
        let attribute = |name: &str| {
            let quoted = css
                .strip_prefix('[')?
                .strip_prefix(name)?
                .trim_start()
                .strip_prefix('=')?
                .strip_suffix(']')?;
            quoted.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
        };
        match self {
            Self::Id => css.strip_prefix('#').or_else(|| attribute("id")),
            Self::Name => attribute("name"),
            Self::Class => css.strip_prefix('.'),
            Self::TestId => attribute("data-testid"),
            Self::Tag => Some(css),
            _ => None,
        }
    }

    /// What a client may send for it: first what goes to a browser, then what goes to Appium.
    pub fn wires(self, value: &str, language: Language) -> Vec<Locator> {
        let css = match (language, self) {
            (_, Self::Playwright) => return vec![playwright::locator(playwright::links(value))],
            (Language::Rust | Language::Python, Self::Id) => Some(format!("[id=\"{value}\"]")),
            (Language::Rust | Language::Python, Self::Name) => Some(format!("[name=\"{value}\"]")),
            (Language::Rust | Language::Python, Self::Class) => Some(format!(".{value}")),
            (Language::Java | Language::CSharp | Language::Ruby, Self::Id) => {
                Some(format!("#{}", escape(value)))
            }
            (Language::CSharp, Self::Name) => Some(format!("*[name =\"{}\"]", escape(value))),
            (Language::Ruby, Self::Name) => Some(format!("*[name='{}']", escape(value))),
            (Language::Java, Self::Name) => Some(format!("*[name='{}']", value.replace('\'', "\\'"))),
            (Language::Java | Language::CSharp | Language::Ruby, Self::Class) => {
                Some(format!(".{}", escape(value)))
            }
            (Language::JavaScript, Self::Id) => Some(format!("*[id=\"{}\"]", css_identifier(value))),
            (Language::JavaScript, Self::Name) => Some(format!("*[name=\"{}\"]", css_identifier(value))),
            (Language::JavaScript, Self::Class) => {
                Some(value.split_whitespace().map(|class| format!(".{}", css_identifier(class))).collect())
            }
            (_, Self::TestId) => Some(format!("[data-testid=\"{value}\"]")),
            // thirtyfour sends a tag as CSS, and so did earlier releases of Selenium.
            (_, Self::Tag) => Some(value.to_owned()),
            _ => None,
        };
        let is_converted = css.is_some()
            && (language == Language::Rust || (language == Language::JavaScript && self != Self::Tag));
        let using = Form::PythonString.name(self).filter(|_| !is_converted);
        css.map(Locator::css).into_iter().chain(using.map(|using| Locator::new(using, value))).collect()
    }
}

impl Form {
    /// Its name for each of [`By::ALL`], or nothing where it has none. Second names follow in the same order.
    fn names(self) -> impl Iterator<Item = (By, &'static str)> {
        let names = match self {
            Self::RustCall => "Css,XPath,Id,Name,ClassName,Tag,LinkText,PartialLinkText,Testid",
            Self::RustAttribute => "css,xpath,id,name,class,tag,link,partial_link,testid",
            Self::PythonConstant => {
                "CSS_SELECTOR,XPATH,ID,NAME,CLASS_NAME,TAG_NAME,LINK_TEXT,PARTIAL_LINK_TEXT,,\
                 ACCESSIBILITY_ID,IOS_PREDICATE,IOS_CLASS_CHAIN,ANDROID_UIAUTOMATOR"
            }
            Self::PythonString => {
                "css selector,xpath,id,name,class name,tag name,link text,partial link text,,\
                 accessibility id,-ios predicate string,-ios class chain,-android uiautomator"
            }
            Self::JavaCall => {
                "cssSelector,xpath,id,name,className,tagName,linkText,partialLinkText,,\
                 accessibilityId,iOSNsPredicateString,iOSClassChain,androidUIAutomator"
            }
            Self::JavaAnnotation | Self::Script => {
                "css,xpath,id,name,className,tagName,linkText,partialLinkText"
            }
            Self::Wdio => "$,$",
            Self::Chain => "",
            Self::PythonMethod => {
                "css_selector,xpath,id,name,class_name,tag_name,link_text,partial_link_text"
            }
            Self::Selenide => {
                "$,$x,byId,byName,byClassName,byTagName,byLinkText,byPartialLinkText,,,,,,byCssSelector,byXpath"
            }
            Self::DotNet => "CssSelector,XPath,Id,Name,ClassName,TagName,LinkText,PartialLinkText",
            Self::Ruby => {
                "css,xpath,id,name,class,tag_name,link_text,partial_link_text,,,,,,,,,,class_name,,link"
            }
            Self::Robot => "css,xpath,id,name,class,tag,link,partial link",
            Self::JavaHow => "CSS,XPATH,ID,NAME,CLASS_NAME,TAG_NAME,LINK_TEXT,PARTIAL_LINK_TEXT",
            Self::AndroidAnnotation => ",xpath,id,,className,tagName,,,,accessibility,,,uiAutomator",
            Self::IosAnnotation => {
                ",xpath,id,,className,tagName,,,,accessibility,iOSNsPredicate,iOSClassChain"
            }
        };
        By::ALL.into_iter().cycle().zip(names.split(',')).filter(|(_, name)| !name.is_empty())
    }

    pub fn kind(self, name: &str) -> Option<By> {
        self.names().find(|&(_, known)| known == name).map(|(by, _)| by)
    }

    pub fn name(self, by: By) -> Option<&'static str> {
        self.names().find(|&(known, _)| known == by).map(|(_, name)| name)
    }
}

/// Selenium for Java, .NET and Ruby escapes more than CSS needs, hyphens too.
fn escape(value: &str) -> String {
    let spell = |(at, letter): (usize, char)| match letter {
        '0'..='9' if at == 0 => format!("\\3{letter} "),
        _ if letter.is_ascii_whitespace() || (letter.is_ascii_punctuation() && letter != '_') => {
            format!("\\{letter}")
        }
        _ => letter.to_string(),
    };
    value.char_indices().map(spell).collect()
}

/// A name of CSS without its escapes.
fn unescaped(name: &str) -> String {
    let (mut plain, mut letters) = (String::new(), name.chars());
    while let Some(letter) = letters.next() {
        // A leading digit is written by its code, as `\32 `.
        if let ('\\', [b'3', digit @ b'0'..=b'9', b' ', ..]) = (letter, letters.as_str().as_bytes()) {
            plain.push(char::from(*digit));
            letters.nth(2);
        } else {
            plain.extend(if letter == '\\' { letters.next() } else { Some(letter) });
        }
    }
    plain
}

/// The kind that a text of Robot Framework names, and the length of its prefix. An XPath needs none.
pub(super) fn split_prefix(text: &str) -> Option<(By, usize)> {
    if text.trim_start_matches('(').starts_with("//") {
        return Some((By::XPath, 0));
    }
    let (prefix, value) = text.split_once([':', '='])?;
    Some((Form::Robot.kind(&prefix.trim_end().to_lowercase())?, text.len() - value.trim_start().len()))
}

/// The same selector with the other kind of quotes, if it has only one kind.
pub(super) fn with_other_quotes(selector: &str) -> Option<String> {
    match (selector.contains('"'), selector.contains('\'')) {
        _ if selector.contains('\\') => None,
        (true, false) => Some(selector.replace('"', "'")),
        (false, true) => Some(selector.replace('\'', "\"")),
        _ => None,
    }
}

/// Every locator that a client may send once a suggestion has been written into a source.
pub(crate) fn successors(suggestion: &Locator) -> Vec<Locator> {
    let sent = |by: By| {
        let of_client = move |client| by.wires(by.short_form(suggestion)?, client).into_iter().next();
        Language::CLIENTS.into_iter().filter_map(of_client)
    };
    let requoted = with_other_quotes(&suggestion.value).map(|value| Locator::new(&suggestion.using, value));
    let short = [By::Id, By::Name, By::Class, By::TestId].into_iter().flat_map(sent);
    let tag = By::Tag.short_form(suggestion).map(|tag| Locator::new("tag name", tag));
    let mut all: Vec<_> = [suggestion.clone()].into_iter().chain(requoted).chain(short).chain(tag).collect();
    all.dedup();
    all
}
