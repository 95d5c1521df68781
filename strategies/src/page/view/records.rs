//! Which elements are records: the rows, cards and options whose text is the application's data.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use super::Atom;
use crate::page::scene::{Role, Row, Tree};
use crate::page::text::tokens;

/// A box with more atoms than this is a part of the layout.
const MOST_IN_RECORD: usize = 30;
/// How far above a list's entry the menu that it is in may be.
const MENU_REACH: usize = 4;
const NO_CARDS: [&str; 8] = ["td", "th", "cell", "gridcell", "section", "form", "fieldset", "label"];
/// The tags, roles and words of classes that mark a list as the application's own.
const MENUS: &str = "nav navbar navigation header menu menubar tablist tabs tabbar toolbar breadcrumb breadcrumbs \
    pagination pager sidebar";

/// For each element, whether it is a record. `spans` are the elements' atoms.
pub(super) fn find(tree: &Tree<'_>, atoms: &[Atom], spans: &[Range<usize>]) -> Vec<bool> {
    let mut is_record = vec![false; spans.len()];
    let inside = |node: usize| &atoms[spans[node].clone()];
    let is_form = |node: usize| {
        let has_label = |atom: &Atom| atom.text.words().is_some_and(|label| !label.is_empty());
        let in_form = || tree.ancestors(node).any(|up| tree.node(up).tag == "form");
        inside(node)
            .iter()
            .any(|atom| matches!(atom.role, Role::Field | Role::Select) && (has_label(atom) || in_form()))
    };
    for parent in
        (0..spans.len()).filter(|&parent| !spans[parent].is_empty() && tree.subtree(parent).len() > 1)
    {
        // The options of a `select` are parts of one control.
        if spans[parent].len() == 1 && inside(parent)[0].role == Role::Select {
            continue;
        }
        let is_layout = LazyCell::new(|| tree.children(parent).any(is_form));
        let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
        let mut is_menu = None;
        let mut is_in_menu = || *is_menu.get_or_insert_with(|| in_menu(tree, parent));
        for child in tree.children(parent).filter(|&child| !spans[child].is_empty()) {
            let element = tree.node(child);
            let is_small = spans[child].len() <= MOST_IN_RECORD;
            match tree.row_kind(child) {
                Some(Row::OfTable) => {
                    is_record[child] = !tree.children(child).all(|cell| is_header(tree, cell))
                }
                Some(Row::Choice) => is_record[child] = true,
                Some(Row::OfList | Row::Article) => {
                    is_record[child] = is_small && !*is_layout && !is_in_menu()
                }
                None if NO_CARDS.contains(&element.role_or_tag()) => {}
                _ if is_small && spans[child].len() > 1 => {
                    alike.entry((&element.tag, element.classes().next())).or_default().push(child);
                }
                _ => {}
            }
        }
        for mut cards in alike.into_values().filter(|cards| cards.len() > 1) {
            let cards_have_buttons = inside(cards[0]).iter().any(|atom| atom.role == Role::Button);
            let says = |atom: &Atom| {
                matches!(atom.role, Role::Content | Role::Heading)
                    || (atom.role == Role::Hyperlink && cards_have_buttons)
            };
            cards.retain(|&card| inside(card).iter().any(says) && !is_form(card));
            let shares_control = |pair: &[usize]| {
                let mut controls = inside(pair[0]).iter().filter(|atom| atom.role.is_control());
                controls.any(|one| {
                    inside(pair[1]).iter().any(|other| (other.role, &other.text) == (one.role, &one.text))
                })
            };
            if (cards.len() > 2 || cards.windows(2).any(shares_control)) && !is_in_menu() {
                cards.into_iter().for_each(|card| is_record[card] = true);
            }
        }
    }
    is_record
}

fn is_header(tree: &Tree<'_>, cell: usize) -> bool {
    let element = tree.node(cell);
    element.tag == "th"
        || element.attribute("role") == Some("columnheader")
        || tree.ancestors(cell).take(2).any(|up| tree.node(up).tag == "thead")
}

fn in_menu(tree: &Tree<'_>, list: usize) -> bool {
    let is_menu = |word: &str| MENUS.split(' ').any(|menu| menu == word);
    std::iter::once(list).chain(tree.ancestors(list).take(MENU_REACH)).enumerate().any(|(level, up)| {
        let element = tree.node(up);
        let names = element.attribute("id").into_iter().chain(element.classes()).filter(|_| level < 2);
        is_menu(&element.tag)
            || element.attribute("role").is_some_and(is_menu)
            || names.flat_map(tokens).any(|word| is_menu(&word))
    })
}
