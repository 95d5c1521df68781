//! Where locators are written, and how to write others there.
//!
//! Each test file becomes a tree of one shape. Values are followed back from each find, through variables, helpers and
//! data files, to the literals that they are made of. A find's call stack then says which of those ran.

mod chains;
mod edit;
mod files;
mod flow;
mod forms;
mod heads;
mod idioms;
mod language;
mod literal;
mod names;
mod origin;
mod origins;
mod parse;
mod ran;
mod rechain;
mod rewrite;
mod robot;
mod shapes;
mod sites;
mod spelling;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod typed;
mod usage;
mod values;

pub(crate) use edit::{KindChange, Rewrite, Unfit};
pub(crate) use files::{TestFiles, relative};
pub(crate) use forms::successors;
pub(crate) use rewrite::Known;
pub(crate) use sites::{Certainty, Site, Sources};
pub(crate) use spelling::Edit;
pub(crate) use tree::{Node, SourceFile};
pub(crate) use typed::chain_in;
