//! Calls that only build, copy or format a value, and so are no calls to follow.

use super::language::Language;
use super::tree::{Draft, Kind};

/// Methods that give their receiver, or its members, in another type.
#[rustfmt::skip]
const COPIES: [&str; 15] = [
    "freeze", "dup", "to_s", "to_string", "to_owned", "into", "as_str", "as_ref", "clone", "copied", "unwrap", "iter",
    "into_iter", "toString", "ToString",
];
const COLLECTIONS: [&str; 8] = ["listOf", "setOf", "arrayOf", "mapOf", "asList", "of", "vec", "dict"];

/// What a call comes to. Its first child is its receiver.
pub(super) fn simplified(mut call: Draft, language: Language) -> Draft {
    call.children = call.children.into_iter().map(as_named).collect();
    let Some(receiver) = call.children.first() else { return call };
    let is_static = receiver.span.is_empty()
        || (receiver.kind == Kind::Name && ["String", "string", "util", "Object"].contains(&&*receiver.name));
    let marks =
        if matches!(language, Language::Python | Language::Rust | Language::CSharp) { "{" } else { "%" };
    let (kind, name, first) = match (&*call.name, call.children.len() - 1) {
        (name, 0) if COPIES.contains(&name) => return call.children.swap_remove(0),
        ("str" | "from" | "valueOf" | "freeze" | "raw", 1) if is_static => {
            return call.children.swap_remove(1);
        }
        ("format" | "Format" | "sprintf" | "formatted", 1..) => (Kind::Format, marks, usize::from(is_static)),
        ("concat", 1..) => (Kind::Join, "", usize::from(is_static)),
        (name, _) if COLLECTIONS.contains(&name) => (Kind::List, "", 1),
        // In Ruby, to read an attribute is to call it.
        (_, 0) if language == Language::Ruby && !receiver.span.is_empty() => {
            return Draft { kind: Kind::Member, ..call };
        }
        _ => return call,
    };
    let mut children = call.children.split_off(first);
    if (kind, language) == (Kind::Format, Language::Rust) {
        children.extend(children.first().map(captured).unwrap_or_default());
    }
    Draft::new(kind, call.span, children).named(name, call.name_at)
}

/// Some grammars read `name = value` among arguments as an assignment.
pub(super) fn as_named(mut draft: Draft) -> Draft {
    match (draft.kind, &draft.children[..]) {
        (Kind::Assign, [key, _]) => {
            let named = Draft::new(Kind::Named, draft.span, Vec::new()).named(&key.name, key.name_at);
            Draft { children: draft.children.split_off(1), ..named }
        }
        _ => draft,
    }
}

/// The variables that a pattern of `format!` names, as further arguments.
fn captured(pattern: &Draft) -> Vec<Draft> {
    let names = pattern.name.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    let argument = |name: &str| {
        let node =
            |kind, children| Draft::new(kind, pattern.span.clone(), children).named(name, pattern.name_at);
        node(Kind::Named, vec![node(Kind::Name, Vec::new())])
    };
    names.filter(|name| name.starts_with(char::is_alphabetic)).map(argument).collect()
}
