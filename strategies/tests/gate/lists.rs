//! A list heals whole, at its new length, or not at all.

use locum_strategies::decision::Rule;

use crate::page::{HEALED, check};

/// A list of `names`, which are marked if `it` says so, above another list.
fn list(names: &str, class: &str, it: &str) -> String {
    let item = |name| format!("<li {it} class='{class}'><b>{name}</b><button>Add</button></li>");
    let items: String = names.split_whitespace().map(item).collect();
    format!("<h1>Stock</h1><ul class='list'>{items}</ul><ul><li>Free returns</li><li>Fast delivery</li></ul>")
}

#[test]
fn a_renamed_list_comes_back_at_its_new_length() {
    let before = || list("Lamp Desk Sofa", "card", "it=''");
    check(&[
        (".card", before(), list("Lamp Desk Sofa", "tile", "it=''"), HEALED),
        (".card", before(), list("Rug Lamp Desk Sofa Vase", "tile", "it=''"), HEALED),
        (".card", before(), list("Lamp Desk", "tile", "it=''"), HEALED),
    ]);
}

#[test]
fn a_list_with_none_of_its_members_stays_empty() {
    let before = || list("Lamp Desk Sofa", "card", "it=''");
    check(&[
        (".card", before(), list("", "card", ""), Rule::Likeness),
        (".card", before(), list("Loading Loading Loading", "skeleton", ""), Rule::Owner),
    ]);
}

#[test]
fn a_part_of_a_list_never_heals_to_the_whole() {
    let rows = |class: &str, it: &str| {
        format!(
            "<ul><li {it} class='row {class}'>Ann</li><li class='row'>Bob</li><li {it} class='row {class}'>Cyd</li></ul>"
        )
    };
    check(&[
        (".selected", rows("selected", "it=''"), rows("", ""), Rule::List),
        (".vip", rows("vip", "it=''"), rows("", ""), Rule::List),
        (".vip", rows("vip", "it=''"), rows("gold", ""), Rule::Alive),
    ]);
}
