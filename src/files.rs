//! How locum's files are named, versioned and written.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageReader, RgbImage};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The format version of every file that this release writes. The same types read the earlier formats.
pub(crate) const VERSION: u32 = 3;

/// Everything in locum's folder but the baselines is output.
const GITIGNORE: &str = "# Commit the baselines, and nothing else.\n/*\n!/.gitignore\n!/baselines/\n.tmp*\n";

/// A stored value, after its format version.
#[derive(Serialize)]
pub(crate) struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    value: T,
}

impl<T> Versioned<T> {
    pub fn new(value: T) -> Self {
        Self { version: VERSION, value }
    }
}

/// Reads JSON that was written as [`Versioned`]. `path` names it in errors.
pub(crate) fn parse<T: DeserializeOwned>(json: &str, path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let json = json.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| {
        if json.lines().any(|line| line.starts_with("<<<<<<<")) {
            Error::damaged(path, "it holds merge conflict markers")
        } else {
            Error::damaged(path, error)
        }
    };
    match serde_json::from_str::<Header>(json).map_err(damaged)?.version {
        version if version > VERSION => Err(Error::Newer { path: path.to_owned(), version }),
        _ => serde_json::from_str(json).map_err(damaged),
    }
}

/// Reads a file that was written as [`Versioned`].
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(Error::file(path))?;
    parse(std::str::from_utf8(&bytes).map_err(|error| Error::damaged(path, error))?, path)
}

/// Replaces a file in one step, so that a crash leaves the old content or the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || {
        std::fs::create_dir_all(folder)?;
        // `make_in` gives the usual permissions, where a temporary file would be private.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        // Unlike `persist`, this also replaces a file that a reader has open on Windows.
        std::fs::rename(file.into_temp_path(), path)
    };
    attempt().map_err(Error::file(path))
}

/// Makes locum's folder, with the file that keeps its output out of git.
pub(crate) fn prepare(dir: &Path) -> Result<(), Error> {
    let gitignore = dir.join(".gitignore");
    if gitignore.exists() { Ok(()) } else { write(&gitignore, GITIGNORE.as_bytes()) }
}

/// The entries of a folder, in order. A folder that is not there has none.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A file name for any text: a few of its words, then `digest`, which keeps names apart.
///
/// It is safe on Windows and on disks that ignore letter case, and never leaves its folder.
pub(crate) fn name(text: &str, digest: &str) -> String {
    let slug = slug(text);
    format!("{}-{digest}", if slug.is_empty() { "root" } else { &slug })
}

/// The words with which a text's [`name`] starts.
pub(crate) fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(40);
    slug.trim_end_matches('-').to_owned()
}

/// What matters more when an image is encoded.
#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Fast,
    Small,
}

/// An image as PNG.
pub(crate) fn png(image: &RgbImage, compression: Compression) -> Vec<u8> {
    let mut bytes = Vec::new();
    let compression = match compression {
        Compression::Small => CompressionType::Best,
        Compression::Fast => CompressionType::Fast,
    };
    // Writing to memory fails only for an empty image, which then reads back as none.
    let _ =
        image.write_with_encoder(PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Adaptive));
    bytes
}

/// Decodes a PNG or a JPEG, within the `image` crate's limit of 512 MB.
pub(crate) fn decode(bytes: &[u8]) -> image::ImageResult<RgbImage> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.decode()?.into_rgb8())
}
