//! Recognising the code that says which kind of locator a value is, such as `By.ID`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::forms::{By, Form};
use super::language::Language;
use super::tree::{Kind, Node};

/// SeleniumLibrary's keywords whose first argument is a locator, without case or spaces.
static ROBOT_KEYWORD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"^(?:(?:double)?click(?:element|button|link|image)|input(?:text|password)|clearelementtext|element.*should.*|waituntil(?:element.*|page.*element)|pageshould.*(?:element|button|link|checkbox|textfield|list)|(?:un)?select(?:checkbox|fromlist.*|frame)|(?:checkbox|textfield|textarea|list).*should.*|get(?:text|value|element.*|webelements?|selectedlist.*)|choosefile|mouse(?:over|out|down|up)|presskeys|scrollelementintoview|submitform)$",
    )
    .ok()
});

#[derive(Clone)]
pub(super) struct Head<'a> {
    pub node: Node<'a>,
    pub form: Form,
    pub by: By,
    /// Where the kind is named, if another can be named there.
    pub name: Option<Range<usize>>,
}

impl<'a> Head<'a> {
    fn new(node: Node<'a>, form: Form) -> Option<Self> {
        Some(Self { node, form, by: form.kind(node.name())?, name: node.name_span() })
    }

    /// One whose value says which kind it is.
    fn open(node: Node<'a>, form: Form) -> Self {
        Self { node, form, by: By::Css, name: None }
    }
}

/// If this node names a kind of locator: that, and the expression of its value.
pub(super) fn head(node: Node<'_>) -> Option<(Head<'_>, Node<'_>)> {
    let (client, owner) = (node.language().client()?, node.owner().map_or("", Node::name));
    let is_of_by = matches!(owner, "By" | "AppiumBy" | "MobileBy");
    match (node.kind(), client) {
        (Kind::Call, _) if node.language() == Language::Robot => {
            ROBOT_KEYWORD.as_ref().filter(|keyword| keyword.is_match(node.name()))?;
            Some((Head::open(node, Form::Robot), first_argument(node)?))
        }
        (Kind::Call, _) => Some((of_call(node, client, is_of_by)?, first_argument(node)?)),
        (Kind::Member, Language::Python) if is_of_by => with_neighbour(node, Form::PythonConstant),
        (Kind::Member, Language::Java) if owner == "How" => with_neighbour(node, Form::JavaHow),
        (Kind::Member, Language::CSharp) if owner == "How" => with_neighbour(node, Form::DotNet),
        (Kind::Text, Language::Python) | (Kind::Symbol, Language::Ruby)
            if node.language() != Language::Robot =>
        {
            let outer = node.ancestors().find(|outer| !outer.is(Kind::Named))?;
            // `("id", "buy")` is as likely to be any other pair.
            let is_telling = ["xpath", "css"].contains(&node.name()) || node.name().contains(' ');
            let form = if client == Language::Ruby { Form::Ruby } else { Form::PythonString };
            let is_pair = outer.is(Kind::List) && outer.children().count() == 2;
            with_neighbour(node, form)
                .filter(|_| finds(outer) || (is_telling && (is_pair || outer.is(Kind::Call))))
        }
        (Kind::Named, _) => Some((Head::new(node, form_of_entry(node, client)?)?, node.first()?)),
        _ => None,
    }
}

fn first_argument(call: Node<'_>) -> Option<Node<'_>> {
    let named = call.children().find(|one| one.is(Kind::Named) && one.name() == "locator");
    named.or(call.children().nth(1)).map(Node::unnamed)
}

fn finds(call: Node<'_>) -> bool {
    let name = call.name();
    call.is(Kind::Call)
        && (name.starts_with("find_element") || name.starts_with("findElement") || name.ends_with("Located"))
}

fn of_call(call: Node<'_>, client: Language, is_of_by: bool) -> Option<Head<'_>> {
    let (name, code) = (call.name(), &call.file.code);
    let form = match client {
        Language::Python => {
            let kind = name.strip_prefix("find_element_by_").or(name.strip_prefix("find_elements_by_"))?;
            let name = call.name_span().map(|span| span.end - kind.len()..span.end);
            return Some(Head {
                node: call,
                form: Form::PythonMethod,
                by: Form::PythonMethod.kind(kind)?,
                name,
            });
        }
        Language::JavaScript if call.file.is_wdio && matches!(name, "$" | "$$") => {
            return Some(Head::open(call, Form::Wdio));
        }
        Language::JavaScript => Form::Script,
        Language::Rust => Form::RustCall,
        Language::CSharp => Form::DotNet,
        Language::Java if Form::Selenide.kind(&name.replace("$$", "$")).is_some() => {
            let by = Form::Selenide.kind(&name.replace("$$", "$"))?;
            return Some(Head { node: call, form: Form::Selenide, by, name: None });
        }
        Language::Java => Form::JavaCall,
        _ => return None,
    };
    let head = Head::new(call, form)?;
    if is_of_by {
        return Some(head);
    }
    // A static import brings in one kind, or all.
    let has_all = ["By.*", "By::*", "static OpenQA.Selenium.By"].iter().any(|all| code.contains(all));
    let is_imported = call.owner().is_none() && (has_all || code.contains(&format!(".By.{name}")));
    is_imported.then(|| Head { name: head.name.filter(|_| has_all), ..head })
}

/// A kind that stands beside its value, in a tuple or among arguments.
fn with_neighbour(node: Node<'_>, form: Form) -> Option<(Head<'_>, Node<'_>)> {
    let head = Head::new(node, form)?;
    let own = node.parent().filter(|outer| outer.is(Kind::Named)).unwrap_or(node);
    let outer = own.parent().filter(|outer| matches!(outer.kind(), Kind::List | Kind::Call))?;
    let all: Vec<_> = outer.children().skip(usize::from(outer.is(Kind::Call))).collect();
    let is_value = |one: &&Node<'_>| {
        one.is(Kind::Named) && ["value", "using", "Using", "selector", "locator"].contains(&one.name())
    };
    let at = all.iter().position(|&one| one == own)?;
    let placed = if own == node { all.get(at + 1) } else { all.first().filter(|_| at > 0) };
    Some((head, all.iter().find(is_value).or(placed.filter(|one| !one.is(Kind::Named)))?.unnamed()))
}

/// The form of `id = "buy"`, if it stands where that is a locator.
fn form_of_entry(entry: Node<'_>, client: Language) -> Option<Form> {
    let outer = entry.parent()?;
    let call = if outer.is(Kind::List) { outer.parent()? } else { outer };
    let is_telling = ["css", "xpath"].contains(&entry.name())
        && outer.children().filter(|it| it.is(Kind::Named)).count() == 1;
    match (client, call.name()) {
        (Language::Rust, "by") => Some(Form::RustAttribute),
        (Language::Java, "FindBy") => Some(Form::JavaAnnotation),
        (Language::Java, "AndroidFindBy") => Some(Form::AndroidAnnotation),
        (Language::Java, "iOSXCUITFindBy") => Some(Form::IosAnnotation),
        (Language::JavaScript, _) if finds(call) => Some(Form::Script),
        (Language::Ruby, _) if finds(call) || is_telling => Some(Form::Ruby),
        _ => None,
    }
}
