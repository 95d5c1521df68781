//! Why a run, or a signal in it, could not be had.

use std::path::PathBuf;

use crate::Error;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    Stored(#[from] Error),
    #[error("{0} holds no run; name a locum folder such as .locum, or a folder of them")]
    NoRun(PathBuf),
    #[error("{0} holds no run named {1:?}; `locum runs` lists them")]
    NoSuchRun(PathBuf, String),
    #[error("the run has no signal {0:?}; `locum report` lists its ids")]
    UnknownId(String),
    #[error("more than one signal's id starts with {0:?}; give more of it")]
    AmbiguousId(String),
    #[error("signal {0} has no saved scene; raise runs.scenes_megabytes and run the tests again")]
    NoCase(String),
}
