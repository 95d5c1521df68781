//! The two ways in which a test's commands reach the [middleware](crate::middleware). Neither has a rule of its own.

pub(crate) mod proxy;
pub(crate) mod thirtyfour;
