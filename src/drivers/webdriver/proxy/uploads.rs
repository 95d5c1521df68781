//! Files that a remote client sends for a file field. A grid takes them, and a plain driver does not.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;
use tempfile::TempDir;

use crate::drivers::webdriver::wire::Answer;

/// The commands, in today's spelling and in the older one.
pub(super) const COMMANDS: [&str; 2] = ["se/file", "file"];

/// The files so far, which last as long as the proxy.
pub(super) struct Uploads {
    megabytes: u32,
    folders: Mutex<Vec<TempDir>>,
}

impl Uploads {
    pub fn new(megabytes: u32) -> Self {
        Self { megabytes, folders: Mutex::default() }
    }

    /// Unpacks the one file in a command's body, and answers with its path.
    pub fn take(&self, body: &[u8]) -> Answer {
        match self.unpack(body) {
            Ok(path) => Answer::success(path.to_string_lossy().into()),
            Err(cause) => {
                Answer::failure(400, "invalid argument", &format!("locum cannot keep the file: {cause}"))
            }
        }
    }

    fn unpack(&self, body: &[u8]) -> Result<PathBuf, Box<dyn std::error::Error>> {
        let body: Value = serde_json::from_slice(body)?;
        // Python's client breaks the Base64 into lines.
        let packed = body["file"].as_str().ok_or("it has no `file`")?.replace(['\r', '\n'], "");
        let mut archive = zip::ZipArchive::new(Cursor::new(STANDARD.decode(packed)?))?;
        if archive.len() != 1 {
            return Err("the archive must hold one file".into());
        }
        let file = archive.by_index(0)?;
        let inside = file.enclosed_name();
        let name = inside.as_deref().and_then(Path::file_name).ok_or("its name is no file's name")?;
        let folder = tempfile::Builder::new().prefix("locum-upload-").tempdir()?;
        let (path, most) = (folder.path().join(name), u64::from(self.megabytes) * 1_000_000);
        if io::copy(&mut file.take(most + 1), &mut std::fs::File::create(&path)?)? > most {
            return Err(format!("it is larger than {} MB; raise --max-body", self.megabytes).into());
        }
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).push(folder);
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn body(name: &str, contents: &[u8]) -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
        serde_json::json!({ "file": STANDARD.encode(archive.finish().unwrap().into_inner()) })
            .to_string()
            .into()
    }

    #[test]
    fn a_file_stays_in_its_folder_and_within_the_limit() {
        let uploads = Uploads::new(1);
        let path = uploads.unpack(&body("a/list.csv", b"1,2")).unwrap();
        assert!(path.ends_with("list.csv") && std::fs::read(&path).unwrap() == b"1,2");
        for (body, cause) in [
            (body("../up", b""), "no file's name"),
            (body("large", &vec![0; 1_000_001]), "larger than 1 MB"),
            (b"{}".to_vec(), "no `file`"),
        ] {
            assert!(uploads.unpack(&body).unwrap_err().to_string().contains(cause), "{cause}");
        }
        drop(uploads);
        assert!(!path.exists());
    }
}
