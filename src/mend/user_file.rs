//! Rewriting a file that is the user's, such as a test.
//!
//! It is written in place. A new file under its name would have another owner and no hard links, and could be left behind.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

/// Gives a file new content, or makes it. On a full disk, or after Ctrl-C, it has the old content or the new.
pub(crate) fn rewrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let _whole = Uninterrupted::begin();
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    let length = file.seek(io::SeekFrom::End(0))?;
    // Only growing needs room, so that comes first, and can be taken back.
    let (over, beyond) = content.split_at(content.len().min(usize::try_from(length).unwrap_or(usize::MAX)));
    if let Err(error) = file.write_all(beyond) {
        return file.set_len(length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(over)?;
    file.set_len(content.len() as u64)
}

/// While it lasts, a request to stop this thread's process waits.
pub(crate) struct Uninterrupted {
    /// The signals that were held back before.
    #[cfg(unix)]
    before: libc::sigset_t,
}

impl Uninterrupted {
    #[cfg(unix)]
    pub fn begin() -> Self {
        // SAFETY: a set of signals is plain data, and each pointer is to one that outlives the call.
        unsafe {
            let (mut stops, mut before) = (std::mem::zeroed(), std::mem::zeroed());
            libc::sigemptyset(&mut stops);
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
                libc::sigaddset(&mut stops, signal);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &stops, &mut before);
            Self { before }
        }
    }

    #[cfg(not(unix))]
    pub fn begin() -> Self {
        Self {}
    }
}

#[cfg(unix)]
impl Drop for Uninterrupted {
    fn drop(&mut self) {
        // SAFETY: the set is the one that the system gave, and no old one is asked for.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, std::ptr::null_mut()) };
    }
}
