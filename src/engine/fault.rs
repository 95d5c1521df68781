//! Why a look at the page came to nothing.

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    /// The cause must hold no credentials.
    #[error("the driver could not be reached: {0}")]
    Transport(String),
    /// `is_transient` if the code only says that an element, a frame or a window has gone.
    #[error("the driver answered \"{code}\": {}", message.lines().next().unwrap_or_default())]
    Driver { code: String, message: String, is_transient: bool },
    #[error("the driver's answer could not be read: {0}")]
    Unreadable(String),
    /// The page is past a limit, or gets in the way.
    #[error("{0}")]
    Page(String),
    #[error("the browser went to another page")]
    Navigated,
    #[error("the page has opened a dialog")]
    Dialog,
    #[error("locum panicked, which is a bug")]
    Bug,
    #[error(transparent)]
    Files(#[from] crate::Error),
}

impl Fault {
    /// Whether it only means that the page moved on while locum was looking.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Navigated | Self::Dialog | Self::Driver { is_transient: true, .. })
    }
}
