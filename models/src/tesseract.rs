//! Tesseract's C interface.
//!
//! The `tesseract` crate links at build time, so the binary would not start without the library and would pay for
//! loading it on every run. Most screens never need it, so it is opened on first use, and that takes `unsafe`.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{NonNull, null};
use std::sync::OnceLock;

use libloading::Library;

use crate::ModelError;

const LIBRARIES: [&str; 6] = [
    "libtesseract.so.5",
    "libtesseract.so.4",
    "libtesseract.5.dylib",
    "/opt/homebrew/lib/libtesseract.5.dylib",
    "/usr/local/lib/libtesseract.5.dylib",
    "libtesseract-5.dll",
];
const SINGLE_LINE: c_int = 7;

type Handle = *mut c_void;

struct Functions {
    version: unsafe extern "C" fn() -> *const c_char,
    create: unsafe extern "C" fn() -> Handle,
    delete: unsafe extern "C" fn(Handle),
    set_variable: unsafe extern "C" fn(Handle, *const c_char, *const c_char) -> c_int,
    init: unsafe extern "C" fn(Handle, *const c_char, *const c_char) -> c_int,
    loaded_languages: unsafe extern "C" fn(Handle) -> *mut *mut c_char,
    delete_texts: unsafe extern "C" fn(*mut *mut c_char),
    set_mode: unsafe extern "C" fn(Handle, c_int),
    set_image: unsafe extern "C" fn(Handle, *const u8, c_int, c_int, c_int, c_int),
    text: unsafe extern "C" fn(Handle) -> *mut c_char,
    delete_text: unsafe extern "C" fn(*const c_char),
    confidence: unsafe extern "C" fn(Handle) -> c_int,
    /// OpenMP's `omp_set_max_active_levels`, where the build uses OpenMP.
    set_parallel_levels: Option<unsafe extern "C" fn(c_int)>,
    _library: Library,
}

fn functions() -> Option<&'static Functions> {
    static FUNCTIONS: OnceLock<Option<Functions>> = OnceLock::new();
    // SAFETY: the signatures are those of tesseract/capi.h, and the library stays loaded beside its functions.
    let open = || unsafe {
        let library = LIBRARIES.iter().find_map(|name| Library::new(*name).ok())?;
        Some(Functions {
            version: *library.get("TessVersion").ok()?,
            create: *library.get("TessBaseAPICreate").ok()?,
            delete: *library.get("TessBaseAPIDelete").ok()?,
            set_variable: *library.get("TessBaseAPISetVariable").ok()?,
            init: *library.get("TessBaseAPIInit3").ok()?,
            loaded_languages: *library.get("TessBaseAPIGetLoadedLanguagesAsVector").ok()?,
            delete_texts: *library.get("TessDeleteTextArray").ok()?,
            set_mode: *library.get("TessBaseAPISetPageSegMode").ok()?,
            set_image: *library.get("TessBaseAPISetImage").ok()?,
            text: *library.get("TessBaseAPIGetUTF8Text").ok()?,
            delete_text: *library.get("TessDeleteText").ok()?,
            confidence: *library.get("TessBaseAPIMeanTextConf").ok()?,
            set_parallel_levels: library.get("omp_set_max_active_levels").ok().map(|symbol| *symbol),
            _library: library,
        })
    };
    FUNCTIONS.get_or_init(open).as_ref()
}

/// One Tesseract engine, which reads single lines on the calling thread.
pub struct Tesseract {
    functions: &'static Functions,
    handle: NonNull<c_void>,
}

// SAFETY: an engine keeps no thread-local state, and `&mut self` keeps two threads from using it at once.
unsafe impl Send for Tesseract {}

impl Tesseract {
    /// An engine for Tesseract's language codes, joined by `+`.
    pub fn new(languages: &str) -> Result<Self, ModelError> {
        let absent = || {
            ModelError::Tesseract("Tesseract is not installed; install it (Debian: apt install tesseract-ocr)".into())
        };
        let lacks = |code: &str| {
            let package = code.replace('_', "-").to_lowercase();
            ModelError::Tesseract(format!(
                "Tesseract lacks the language {code:?}; install it (Debian: apt install tesseract-ocr-{package})"
            ))
        };
        let functions = functions().ok_or_else(absent)?;
        let codes = CString::new(languages).map_err(|_| lacks(languages))?;
        // SAFETY: the handle is fresh and not null, and each string outlives the call that reads it.
        let (engine, loaded) = unsafe {
            let engine = Self { functions, handle: NonNull::new((functions.create)()).ok_or_else(absent)? };
            let handle = engine.handle.as_ptr();
            let nowhere = if cfg!(windows) { c"NUL" } else { c"/dev/null" };
            (functions.set_variable)(handle, c"debug_file".as_ptr(), nowhere.as_ptr());
            let started = (functions.init)(handle, null(), codes.as_ptr()) == 0;
            (functions.set_mode)(handle, SINGLE_LINE);
            // Lines arrive dark on light, so a second, inverted try would only double the time.
            (functions.set_variable)(handle, c"tessedit_do_invert".as_ptr(), c"0".as_ptr());
            let loaded = if started { engine.languages() } else { Vec::new() };
            (engine, loaded)
        };
        match languages.split('+').find(|code| !loaded.iter().any(|known| known == code)) {
            Some(code) => Err(lacks(code)),
            None => Ok(engine),
        }
    }

    fn languages(&self) -> Vec<String> {
        // SAFETY: the array ends with a null, and is freed only after its strings are copied.
        unsafe {
            let list = (self.functions.loaded_languages)(self.handle.as_ptr());
            let entries = (0..).map(|index| *list.add(index)).take_while(|entry| !entry.is_null());
            let languages = entries.map(|entry| CStr::from_ptr(entry).to_string_lossy().into_owned()).collect();
            (self.functions.delete_texts)(list);
            languages
        }
    }

    /// The library's version.
    pub fn version(&self) -> String {
        // SAFETY: it returns a static string.
        unsafe { CStr::from_ptr((self.functions.version)()).to_string_lossy().into_owned() }
    }

    /// Reads dark text on a light ground from rows of `width` grey bytes. Gives the text and a confidence from 0 to 1.
    pub fn read_line(&mut self, grey: &[u8], width: usize) -> (String, f32) {
        let (Ok(columns @ 1..), Ok(rows @ 1..)) = (c_int::try_from(width), c_int::try_from(grey.len() / width.max(1)))
        else {
            return (String::new(), 0.0);
        };
        let (functions, handle) = (self.functions, self.handle.as_ptr());
        // SAFETY: `grey` holds `rows` rows of `columns` bytes, which Tesseract copies; the text is freed after use.
        unsafe {
            // Engines that each start their own threads stall one another.
            if let Some(set_levels) = functions.set_parallel_levels {
                set_levels(0);
            }
            (functions.set_image)(handle, grey.as_ptr(), columns, rows, 1, columns);
            let raw = (functions.text)(handle);
            if raw.is_null() {
                return (String::new(), 0.0);
            }
            let text = CStr::from_ptr(raw).to_string_lossy().trim().to_owned();
            (functions.delete_text)(raw);
            (text, (functions.confidence)(handle) as f32 / 100.0)
        }
    }
}

impl Drop for Tesseract {
    fn drop(&mut self) {
        // SAFETY: the handle came from `create` and is not used again.
        unsafe { (self.functions.delete)(self.handle.as_ptr()) }
    }
}
