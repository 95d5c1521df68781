//! WebDriver.

pub(crate) mod dialogs;
pub(crate) mod proxy;
pub(crate) mod side_channel;
pub(crate) mod stand_in;
pub(crate) mod thirtyfour;
pub(crate) mod wire;
