//! The lines that each find of a run came from, where its client says.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use locum_strategies::key::Key;
use serde::{Deserialize, Serialize};

use crate::{Error, files};

/// A line of a source file that was running.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Frame {
    /// With forward slashes. It is stored as a path from the project's folder, if it lies there.
    pub file: String,
    pub line: usize,
}

impl Frame {
    /// Reads `file:line`.
    pub fn parse(text: &str) -> Option<Self> {
        let (file, line) = text.rsplit_once(':')?;
        Some(Self { file: file.replace('\\', "/"), line: line.parse().ok()? })
    }
}

/// One way in which the tests came to ask for a key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FindStack {
    pub key: Key,
    /// The innermost comes first.
    pub frames: Vec<Frame>,
}

const FOLDER: &str = "stacks";

/// Appends a stack to this process's file in a run's folder, in one write.
pub(crate) fn write(run: &Path, stack: &FindStack) -> Result<(), Error> {
    let path = run.join(FOLDER).join(format!("{}.ndjson", std::process::id()));
    let append = || -> io::Result<()> {
        std::fs::create_dir_all(run.join(FOLDER))?;
        let line = serde_json::to_string(stack)? + "\n";
        File::options().append(true).create(true).open(&path)?.write_all(line.as_bytes())
    };
    append().map_err(Error::file(&path))
}

/// The stacks in a run's folder. A line that is damaged, or still being written, is left out.
pub(crate) fn read(run: &Path) -> BTreeSet<FindStack> {
    let texts: Vec<_> = files::list(&run.join(FOLDER)).into_iter().flat_map(std::fs::read).collect();
    let lines = texts.iter().flat_map(|text| text.split(|&byte| byte == b'\n'));
    lines.flat_map(serde_json::from_slice).collect()
}
