//! The changes to one source file.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use similar::TextDiff;
use tempfile::NamedTempFile;

use crate::source::SourceFile;

/// The changes to one source file.
pub(crate) struct Patch {
    file: Rc<SourceFile>,
    /// Stretches of its code that do not overlap, each with what replaces it.
    pub(super) edits: Vec<(Range<usize>, String)>,
}

/// A file's new content, ready beside it.
pub(super) struct Staged<'a> {
    file: &'a SourceFile,
    content: tempfile::TempPath,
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

    /// Does all that is likely to fail, and changes nothing yet.
    pub(super) fn stage(&self) -> Result<Staged<'_>, PatchError> {
        let SourceFile { path, name, code, .. } = &*self.file;
        let attempt = || {
            let permissions = path.metadata()?.permissions();
            // Replacing a file needs no right to write it, so the system is asked.
            let opened = std::fs::File::options().append(true).open(path);
            if opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
                return Err(io::Error::other("it is read-only"));
            }
            if std::fs::read(path)? != code.as_bytes() {
                return Err(io::Error::other("it has just changed; run the command again"));
            }
            let mut content = NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
            content.write_all(self.code().as_bytes())?;
            content.as_file().set_permissions(permissions)?;
            Ok(Staged { file: &self.file, content: content.into_temp_path() })
        };
        attempt().map_err(|source| PatchError { name: name.clone(), source })
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<(), PatchError> {
        let failed = |error: tempfile::PathPersistError| PatchError {
            name: self.file.name.clone(),
            source: error.error,
        };
        self.content.persist(&self.file.path).map_err(failed)
    }
}
