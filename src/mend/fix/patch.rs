//! The changes to one source file.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use similar::TextDiff;

use crate::mend::source::SourceFile;
use crate::mend::user_file;

/// The changes to one source file.
pub(crate) struct Patch {
    file: Rc<SourceFile>,
    /// Stretches of its code that do not overlap, each with what replaces it.
    pub(super) edits: Vec<(Range<usize>, String)>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot rewrite {name}: {source}")]
pub(super) struct PatchError {
    name: String,
    source: io::Error,
}

impl Patch {
    pub(super) fn new(file: &Rc<SourceFile>) -> Self {
        Self { file: Rc::clone(file), edits: Vec::new() }
    }

    fn code(&self) -> String {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(span, _)| span.start);
        let (mut code, mut copied) = (String::new(), 0);
        for (span, text) in edits {
            code.extend([&self.file.code[copied..span.start], text]);
            copied = span.end;
        }
        code + &self.file.code[copied..]
    }

    /// As a unified diff, which `git apply` and `patch -p1` take.
    pub fn diff(&self) -> String {
        let (name, code) = (&self.file.name, self.code());
        let diff = TextDiff::from_lines(&self.file.code, &code);
        diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string()
    }

    /// Asks all that is likely to fail, and changes nothing yet.
    pub(super) fn check(&self) -> Result<(), PatchError> {
        let SourceFile { path, code, .. } = &*self.file;
        let attempt = || {
            if let Err(error) = std::fs::File::options().append(true).open(path) {
                let is_read_only = error.kind() == io::ErrorKind::PermissionDenied;
                return Err(if is_read_only { io::Error::other("it is read-only") } else { error });
            }
            if std::fs::read(path)? != code.as_bytes() {
                return Err(io::Error::other("it has just changed; run the command again"));
            }
            Ok(())
        };
        attempt().map_err(|source| self.failed(source))
    }

    pub(super) fn write(&self) -> Result<(), PatchError> {
        user_file::rewrite(&self.file.path, self.code().as_bytes()).map_err(|source| self.failed(source))
    }

    fn failed(&self, source: io::Error) -> PatchError {
        PatchError { name: self.file.name.clone(), source }
    }
}
