//! Temporary folders, which are removed even when a signal ends the process.

use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

#[cfg(not(target_arch = "wasm32"))]
use signal_hook::consts::signal;

/// Removed with its contents when it is dropped.
pub(crate) struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub(crate) fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut live = live_folders();
        // Its own error would name the folder, which the user never chose.
        let folder = tempfile::TempDir::with_prefix_in(prefix, parent).map_err(|it| it.kind())?;
        let path = folder.keep();
        live.push(path.clone());
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let mut live = live_folders();
        let _ = fs::remove_dir_all(&self.0);
        live.retain(|folder| *folder != self.0);
    }
}

fn live_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a short step that a signal must not interrupt, such as making a file in a temporary folder.
pub(crate) fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _live = live_folders();
    step()
}

/// For a process that is about to exit: threads that still use temporary folders are blocked for good.
pub fn remove_temporary_folders() {
    let live = live_folders();
    live.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    std::mem::forget(live);
}

/// The signals that ask a process to end, less those that it was started to ignore, as by `nohup`.
pub fn ending_signals() -> Vec<c_int> {
    #[cfg(unix)]
    {
        let is_heeded = |&number: &c_int| {
            // SAFETY: `sigaction` is plain data, and a null new action only reads the current one.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(number, std::ptr::null(), &raw mut action);
                action.sa_sigaction != libc::SIG_IGN
            }
        };
        let optional = [signal::SIGHUP, signal::SIGQUIT].into_iter().filter(is_heeded);
        optional.chain([signal::SIGINT, signal::SIGTERM]).collect()
    }
    #[cfg(windows)]
    return vec![signal::SIGINT, signal::SIGTERM];
    #[cfg(target_arch = "wasm32")]
    Vec::new()
}

/// Has those signals remove every draft and temporary folder before they end the process.
#[cfg(not(target_arch = "wasm32"))]
pub fn remove_drafts_on_signals() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};
    const SIGNAL_POLL: std::time::Duration = std::time::Duration::from_millis(50);
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in ending_signals() {
        let _ = signal_hook::flag::register_usize(signal, caught.clone(), signal as usize);
    }
    // A handler may do no more than set a flag.
    std::thread::spawn(move || {
        while caught.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(SIGNAL_POLL);
        }
        remove_temporary_folders();
        let _ =
            signal_hook::low_level::emulate_default_handler(caught.load(Ordering::Relaxed) as _);
    });
}

/// A page has no signals.
#[cfg(target_arch = "wasm32")]
pub fn remove_drafts_on_signals() {}
