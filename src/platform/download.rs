//! Files for the user to download. A worker posts one as a `File`, so that the page never holds its bytes.

use std::io::{self, Write};

use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, File, FilePropertyBag, HtmlAnchorElement, Url};

use super::browser::document;

/// The bytes that are buffered before they are copied into a `Blob`.
const BUFFER_SIZE: usize = 1 << 22;
/// How long an object URL stays valid. No event tells when the browser has read it.
const URL_LIFETIME_MS: u32 = 60_000;

/// The contents of a file, held as `Blob`s outside the WebAssembly memory.
#[derive(Default)]
pub struct Download {
    blobs: Array,
}

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Download {
    /// Creates a file that contains `text` in UTF-8.
    pub fn from_text(text: &str) -> Self {
        let download = Self::default();
        download.append_bytes(text.as_bytes());
        download
    }

    /// Creates a file that contains `blob`.
    pub fn from_blob(blob: &Blob) -> Self {
        Self { blobs: Array::of1(blob) }
    }

    /// Creates a file that contains what `write` writes. Panics if `write` fails.
    pub(super) fn from_writer(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Self {
        let mut download = Self::default();
        let mut buffer = io::BufWriter::with_capacity(BUFFER_SIZE, &mut download);
        write(&mut buffer).and_then(|()| buffer.flush()).expect("writing to a Download cannot fail");
        drop(buffer);
        download
    }

    fn append_bytes(&self, bytes: &[u8]) {
        let parts = Array::of1(&Uint8Array::from(bytes));
        self.blobs
            .push(&Blob::new_with_u8_array_sequence(&parts).expect("a Uint8Array is a valid Blob part"));
    }

    /// Converts it to a `File` with `name` and `media_type`.
    pub(super) fn into_file(self, name: &str, media_type: &str) -> File {
        let options = FilePropertyBag::new();
        options.set_type(media_type);
        File::new_with_blob_sequence_and_options(&self.blobs, name, &options)
            .expect("a Blob is a valid File part")
    }

    /// Starts the browser's download under `name`. It must be called on the page.
    pub fn save(self, name: &str, media_type: &str) {
        save_file(&self.into_file(name, media_type));
    }
}

/// Starts the browser's download of `file`. It must be called on the page.
pub(super) fn save_file(file: &File) {
    let url = Url::create_object_url_with_blob(file).expect("a File can have an object URL");
    let anchor: HtmlAnchorElement =
        document().create_element("a").expect("`a` is a valid tag").unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(&file.name());
    anchor.click();
    Timeout::new(URL_LIFETIME_MS, move || Url::revoke_object_url(&url).unwrap_or_default()).forget();
}
