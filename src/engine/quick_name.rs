//! What a match is called, as the check after each find tells it. While that is as recorded, the locator has not drifted.

use locum_strategies::page::scene::Secrets;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct QuickName {
    /// Its tag, and the attributes that name it.
    markup: String,
    /// What it says, where that names it.
    text: Option<String>,
    /// The heading over it, for a locator that counts places.
    title: Option<String>,
}

impl QuickName {
    pub fn is_unknown(&self) -> bool {
        self.markup.is_empty()
    }

    /// Its digests once it is masked: with its text, without, and with its text and no title, as format 1 has it.
    pub fn digests(&self, secrets: &Secrets) -> [String; 3] {
        let digest = |text: &str| format!("{:x}", fnv(&secrets.scrub(text)));
        let title = self.title.as_ref().map(|title| format!("-{}", digest(title))).unwrap_or_default();
        let whole = self
            .text
            .as_ref()
            .map_or_else(|| digest(&self.markup), |text| digest(&format!("{},{text}", self.markup)));
        [format!("{whole}{title}"), format!("{}{title}", digest(&self.markup)), whole]
    }
}

/// FNV-1a over UTF-16, without digits and spaces. Baselines hold it, so it must not change.
fn fnv(text: &str) -> u32 {
    let kept = text.replace(|letter: char| letter.is_ascii_digit() || letter.is_whitespace(), "");
    kept.encode_utf16()
        .fold(0x811c_9dc5, |hash: u32, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193))
}
