//! The file that a written test goes into. It may replace an earlier test only while nobody has changed that.

use std::path::{Path, PathBuf};

use super::OperateError;
use crate::mend::user_file;
use crate::{Error, files};

pub(crate) struct Output {
    pub path: PathBuf,
    /// It holds an empty file for each test that was written, named by its digest.
    written: PathBuf,
}

impl Output {
    /// `dir` is locum's folder.
    pub fn new(path: PathBuf, dir: &Path) -> Result<Self, OperateError> {
        let output = Self { path, written: dir.join("operations/written") };
        output.check().map(|()| output)
    }

    fn receipt(&self, test: &str) -> PathBuf {
        self.written.join(locum_strategies::digest(&[test]))
    }

    fn check(&self) -> Result<(), OperateError> {
        let is_as_written = |text: String| text.is_empty() || self.receipt(&text).exists();
        let is_free = !self.path.exists()
            || (self.path.is_file() && std::fs::read_to_string(&self.path).is_ok_and(is_as_written));
        if is_free { Ok(()) } else { Err(OperateError::Occupied(self.path.clone())) }
    }

    /// Fails if the file was edited while the goal was being reached.
    pub fn write(&self, test: &str) -> Result<(), OperateError> {
        self.check()?;
        user_file::rewrite(&self.path, test.as_bytes()).map_err(Error::file(&self.path))?;
        // Without it, the next run only asks for another name.
        let _ = files::write(&self.receipt(test), &[]);
        Ok(())
    }
}
