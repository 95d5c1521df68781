//! The changes to one source file.

use std::io;

use similar::TextDiff;

use crate::mend::source::{Edit, SourceFile};
use crate::mend::user_file;

/// The changes to one source file.
pub(crate) struct Patch<'a> {
    file: &'a SourceFile,
    /// Stretches of its code that do not overlap, each with what replaces it.
    pub(super) edits: Vec<Edit>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot rewrite {name}: {source}")]
pub(super) struct PatchError {
    name: String,
    source: io::Error,
}

impl<'a> Patch<'a> {
    pub(super) fn new(file: &'a SourceFile) -> Self {
        Self { file, edits: Vec::new() }
    }

    fn code(&self) -> String {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut code, mut copied) = (String::new(), 0);
        for (span, text) in edits {
            code.extend([&self.file.code[copied..span.start], text]);
            copied = span.end;
        }
        code + &self.file.code[copied..]
    }

    /// As a unified diff, which `git apply` and `patch -p1` take.
    pub fn diff(&self) -> Vec<u8> {
        let (name, code) = (&self.file.name, self.code());
        let diff = TextDiff::from_lines(&self.file.code, &code);
        let header = format!("--- a/{name}\n+++ b/{name}\n");
        [header.into_bytes(), self.file.encoded(&diff.unified_diff().to_string())].concat()
    }

    /// Asks all that is likely to fail, and changes nothing yet.
    pub(super) fn check(&self) -> Result<(), PatchError> {
        let SourceFile { path, code, .. } = self.file;
        let attempt = || {
            if let Err(error) = std::fs::File::options().append(true).open(path) {
                let is_read_only = error.kind() == io::ErrorKind::PermissionDenied;
                return Err(if is_read_only { io::Error::other("it is read-only") } else { error });
            }
            if std::fs::read(path)? != self.file.encoded(code) {
                return Err(io::Error::other("it has just changed; run the command again"));
            }
            Ok(())
        };
        attempt().map_err(|source| self.failed(source))
    }

    pub(super) fn write(&self) -> Result<(), PatchError> {
        user_file::rewrite(&self.file.path, &self.file.encoded(&self.code()))
            .map_err(|source| self.failed(source))
    }

    fn failed(&self, source: io::Error) -> PatchError {
        PatchError { name: self.file.name.clone(), source }
    }
}
