//! Comparing text as a reader would.

mod identifier;
mod lexicon;
mod normalise;
mod terms;
mod wording;

pub(crate) use identifier::Identifier;
pub(crate) use lexicon::{is_date_word, is_elapsed_word, is_state_word};
pub use normalise::{normalise, squash, words};
pub(crate) use terms::{Term, Terms, folded, numbers, term};
pub(crate) use wording::{Wording, is_unspaced, overlap, tokens};

/// Whether two labels say the same, in the same words or in others: "Sign in" and "Log in".
pub fn mean_the_same(one: &str, other: &str) -> bool {
    let (one, other) = (Wording::new(one), Wording::new(other));
    !one.is_empty() && one.concepts() == other.concepts()
}

/// Whether a text names an action that loses something, as far as the word lists know.
pub fn is_destructive(text: &str) -> bool {
    Wording::new(text).is_destructive()
}

/// Whether a request names a loss, and each one that a label names.
pub fn asks_to_destroy(request: &str, label: &str) -> bool {
    let (request, label) = (Wording::new(request), Wording::new(label));
    let asked = request.concepts();
    request.is_destructive()
        && label.concepts().iter().all(|one| !lexicon::is_destructive(one) || asked.contains(one))
}
