//! A pool of Tesseract engines. One is slow to start, and serves one thread at a time.

use std::ffi::{CStr, CString};
use std::sync::{Mutex, MutexGuard, PoisonError};

use image::GrayImage;
use tesseract::plumbing::TessBaseApi;
use tesseract::plumbing::tesseract_sys::{TessOcrEngineMode_OEM_LSTM_ONLY, TessPageSegMode_PSM_RAW_LINE};

use crate::page::geometry::Rect;
use crate::vision::{LANGUAGE_FOLDER, ReadError, Word};

static IDLE: Mutex<Vec<Engine>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Engine>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Engine {
    api: TessBaseApi,
    languages: Vec<String>,
}

impl Engine {
    /// Lends `work` an idle engine, or a new one. An engine that failed is not used again.
    pub fn with<T>(
        languages: &[String],
        work: impl FnOnce(&mut Self) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let waiting = idle().extract_if(.., |engine| engine.languages == languages).next();
        let mut engine = waiting.map_or_else(|| Self::start(languages), Ok)?;
        process::use_one_thread();
        let done = work(&mut engine)?;
        idle().push(engine);
        Ok(done)
    }

    fn start(languages: &[String]) -> Result<Self, ReadError> {
        let preferred = LANGUAGE_FOLDER.get().and_then(|folder| CString::new(folder.as_str()).ok());
        let started = preferred.and_then(|folder| Self::start_from(Some(&folder), languages).ok());
        started.map_or_else(|| Self::start_from(None, languages), Ok)
    }

    fn start_from(folder: Option<&CStr>, languages: &[String]) -> Result<Self, ReadError> {
        // Given several languages, Tesseract skips a missing one in silence.
        if languages.len() > 1 {
            languages.iter().try_for_each(|language| load(folder, language).map(drop))?;
        }
        let mut api = load(folder, &if languages.is_empty() { "eng".into() } else { languages.join("+") })?;
        api.set_page_seg_mode(TessPageSegMode_PSM_RAW_LINE);
        // Every line arrives dark on white, so a second try in negative is wasted.
        api.set_variable(c"tessedit_do_invert", c"0").map_err(failed)?;
        process::stop_engines_at_exit();
        Ok(Self { api, languages: languages.to_vec() })
    }

    /// The words of one line of dark text on white.
    pub fn read_line(&mut self, line: &GrayImage) -> Result<Vec<Word>, ReadError> {
        let (width, height) = (line.width() as i32, line.height() as i32);
        self.api.set_image(line.as_raw(), width, height, 1, width).map_err(failed)?;
        self.api.set_source_resolution(200);
        self.api.recognize().map_err(failed)?;
        let table = self.api.get_tsv_text(0).map_err(failed)?;
        Ok(table.as_ref().to_string_lossy().lines().filter_map(word_in_row).collect())
    }
}

fn load(folder: Option<&CStr>, language: &str) -> Result<TessBaseApi, ReadError> {
    let missing = || ReadError::Language(language.into());
    let name = CString::new(language).ok().filter(|name| !name.is_empty()).ok_or_else(missing)?;
    let mut api = TessBaseApi::create();
    // Tesseract knows this name on Windows too.
    api.set_variable(c"debug_file", c"/dev/null").map_err(failed)?;
    api.init_4(folder, Some(&name), TessOcrEngineMode_OEM_LSTM_ONLY).map_err(|_| missing())?;
    Ok(api)
}

fn word_in_row(row: &str) -> Option<Word> {
    let cells: Vec<&str> = row.split('\t').collect();
    let ["5", .., x, y, width, height, confidence, text] = cells[..] else { return None };
    let rect = Rect::new(x.parse().ok()?, y.parse().ok()?, width.parse().ok()?, height.parse().ok()?);
    let confidence = (confidence.parse::<f32>().ok()? / 100.0).clamp(0.0, 1.0);
    (!text.trim().is_empty()).then(|| Word { text: text.trim().into(), rect, confidence })
}

fn failed(cause: impl ToString) -> ReadError {
    ReadError::Library { library: "Tesseract", cause: cause.to_string() }
}

#[cfg(unix)]
mod process {
    use std::ffi::{c_int, c_void};
    use std::sync::Once;

    /// Tesseract's OpenMP threads spend longer waiting for each other than working. It is too late
    /// for `OMP_THREAD_LIMIT` once the process runs, so this thread's parallel regions are turned off.
    pub fn use_one_thread() {
        // SAFETY: the name is a C string, and OpenMP's standard gives the function this signature.
        unsafe {
            let found = libc::dlsym(libc::RTLD_DEFAULT, c"omp_set_max_active_levels".as_ptr());
            if let Some(set_levels) = std::mem::transmute::<*mut c_void, Option<extern "C" fn(c_int)>>(found)
            {
                set_levels(0);
            }
        }
    }

    /// Tesseract reports a leak for each dictionary still in use when its own statics are destroyed.
    pub fn stop_engines_at_exit() {
        extern "C" fn stop() {
            super::idle().clear();
        }
        static REGISTERED: Once = Once::new();
        // SAFETY: `stop` does not unwind. It is registered after those statics, so it runs before them.
        REGISTERED.call_once(|| _ = unsafe { libc::atexit(stop) });
    }
}

#[cfg(not(unix))]
mod process {
    pub fn use_one_thread() {}
    pub fn stop_engines_at_exit() {}
}
