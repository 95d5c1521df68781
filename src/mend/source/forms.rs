//! The forms in which people type a locator, and what each client sends for it.

use locum_strategies::locator::{Locator, css_identifier};

use super::Language;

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
    /// `By.id("buy")`
    JavaCall,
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
}

impl By {
    /// In the order of each form's names.
    const ALL: [Self; 13] = [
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
        Form::PythonString.kind(using)
    }

    /// Whether only Appium takes it unchanged.
    pub fn needs_appium(self) -> bool {
        !matches!(self, Self::Css | Self::XPath | Self::Tag | Self::Link | Self::PartialLink)
    }

    /// The value with which it means the same as a CSS suggestion, so that `By::Id` can stay `By::Id`.
    pub fn short_form(self, suggestion: &Locator) -> Option<&str> {
        let is_plain = |value: &&str| {
            value.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
        };
        self.inside(suggestion).filter(is_plain)
    }

    /// The value for which a client sends this locator, if it does for any.
    pub fn value_of(self, sent: &Locator, language: Language) -> Option<String> {
        let values = [Some(sent.value.clone()), self.inside(sent).map(|escaped| escaped.replace('\\', ""))];
        values.into_iter().flatten().find(|value| self.wires(value, language).contains(sent))
    }

    /// What stands for its value in a CSS selector that has its shape.
    fn inside(self, locator: &Locator) -> Option<&str> {
        let css = Some(locator.value.trim_start_matches('*')).filter(|_| locator.using == "css selector")?;
        let attribute = |name: &str| {
            let quoted = css.strip_prefix('[')?.strip_prefix(name)?.strip_prefix('=')?.strip_suffix(']')?;
            quoted.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
        };
        match self {
            Self::Id => css.strip_prefix('#').or_else(|| attribute("id")),
            Self::Name => attribute("name"),
            Self::Class => css.strip_prefix('.'),
            Self::TestId => attribute("data-testid"),
            _ => None,
        }
    }

    /// What a client may send for it: first what goes to a browser, then what goes to Appium.
    pub fn wires(self, value: &str, language: Language) -> Vec<Locator> {
        let css = match (language, self) {
            (Language::Rust | Language::Python, Self::Id) => Some(format!("[id=\"{value}\"]")),
            (Language::Rust | Language::Python, Self::Name) => Some(format!("[name=\"{value}\"]")),
            (Language::Rust | Language::Python, Self::Class) => Some(format!(".{value}")),
            (Language::Java, Self::Id) => Some(format!("#{}", java_escape(value))),
            (Language::Java, Self::Name) => Some(format!("*[name='{}']", value.replace('\'', "\\'"))),
            (Language::Java, Self::Class) => Some(format!(".{}", java_escape(value))),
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
    /// Its name for each of [`By::ALL`], or nothing where it has none.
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
            Self::JavaHow => "CSS,XPATH,ID,NAME,CLASS_NAME,TAG_NAME,LINK_TEXT,PARTIAL_LINK_TEXT",
            Self::AndroidAnnotation => ",xpath,id,,className,tagName,,,,accessibility,,,uiAutomator",
            Self::IosAnnotation => {
                ",xpath,id,,className,tagName,,,,accessibility,iOSNsPredicate,iOSClassChain"
            }
        };
        By::ALL.into_iter().zip(names.split(',')).filter(|(_, name)| !name.is_empty())
    }

    pub fn kind(self, name: &str) -> Option<By> {
        self.names().find(|&(_, known)| known == name).map(|(by, _)| by)
    }

    pub fn name(self, by: By) -> Option<&'static str> {
        self.names().find(|&(known, _)| known == by).map(|(_, name)| name)
    }
}

/// Selenium for Java escapes more than CSS needs, hyphens too.
fn java_escape(value: &str) -> String {
    let spell = |(at, letter): (usize, char)| match letter {
        '0'..='9' if at == 0 => format!("\\3{letter} "),
        _ if letter.is_ascii_whitespace() || (letter.is_ascii_punctuation() && letter != '_') => {
            format!("\\{letter}")
        }
        _ => letter.to_string(),
    };
    value.char_indices().map(spell).collect()
}
