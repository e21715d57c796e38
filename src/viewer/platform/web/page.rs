//! The functions that the page's script calls, and those of its own that are called here.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoopProxy;

use super::messages::{Command, Settings};
use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::inputs::{Inputs, Memory};

#[wasm_bindgen]
extern "C" {
    /// `Host` in web/page/types.d.ts.
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub fn canvas(this: &Page) -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(method)]
    pub fn update(this: &Page, state: &str);
    #[wasm_bindgen(method)]
    pub fn fail(this: &Page, cause: &str);
    #[wasm_bindgen(method)]
    pub fn browse(this: &Page);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    pub fn toggle_full_screen(this: &Page);
    #[wasm_bindgen(method, js_name = savePicture)]
    pub fn save_picture(this: &Page);
    #[wasm_bindgen(method, js_name = saveScene)]
    pub fn save_scene(this: &Page, text: &str);
    #[wasm_bindgen(method, catch, js_name = fetchModels)]
    async fn fetch_models(this: &Page) -> Result<JsValue, JsValue>;
}

/// What the script's calls leave for the event loop.
#[derive(Default)]
pub(super) struct Shared {
    page: Option<Page>,
    pub gpu: Option<Gpu>,
    pub files: Option<Inputs>,
    /// They wait until a scene is open.
    pub commands: VecDeque<Command>,
    pub waker: Option<EventLoopProxy<()>>,
    has_models: bool,
}

thread_local! {
    pub(super) static SHARED: RefCell<Shared> = RefCell::default();
}

pub(super) fn page() -> Page {
    SHARED.with_borrow(|it| it.page.clone()).expect("the viewer runs only after `start`")
}

/// Opens a scene in the page's canvas. `settings` is JSON.
#[wasm_bindgen]
pub async fn start(page: Page, scene: String, settings: String) -> Result<(), JsError> {
    crate::embedded::provide();
    SHARED.with_borrow_mut(|it| it.page = Some(page));
    std::panic::set_hook(Box::new(|panic| {
        self::page().fail(&format!("a fault in eyewall stopped it: {panic}"));
    }));
    let options = serde_json::from_str::<Settings>(&settings)?.options()?;
    let gpu = Gpu::request(&Gpu::instance(None), None).await.map_err(Error::from)?;
    SHARED.with_borrow_mut(|it| it.gpu = Some(gpu));
    Ok(crate::viewer::run(super::open(Path::new(&scene))?, options)?)
}

/// These are then all the files that a scene opened later can read.
#[wasm_bindgen(js_name = setFiles)]
pub fn set_files(names: Vec<String>, contents: Vec<Uint8Array>) {
    let files = Memory::from_iter(names.iter().zip(contents.iter().map(Uint8Array::to_vec)));
    SHARED.with_borrow_mut(|it| it.files = Some(Inputs::new(files)));
}

/// `command` is JSON.
#[wasm_bindgen]
pub fn send(command: &str) -> Result<(), JsError> {
    let command = serde_json::from_str(command)?;
    let waker = SHARED.with_borrow_mut(|it| {
        it.commands.push_back(command);
        it.waker.clone()
    });
    // The viewer may have failed, which the page then knows.
    _ = waker.map(|waker| waker.send_event(()));
    Ok(())
}

/// Each shader's name and text, as the browser gets it: JSON, for checking them against a browser.
#[wasm_bindgen]
pub fn shaders() -> Result<String, JsError> {
    crate::embedded::provide();
    let mut texts = serde_json::Map::new();
    for module in crate::shaders::builtin().all_modules().map_err(Error::from)? {
        let text = crate::gpu::browser::wgsl(&module.ir).map_err(Error::from)?;
        texts.insert(module.name.clone(), text.into());
    }
    Ok(serde_json::to_string(&texts)?)
}

/// They are half as large as the player, and most scenes need none.
pub(super) async fn fetch_models() -> Result<()> {
    if SHARED.with_borrow(|it| it.has_models) {
        return Ok(());
    }
    let failure = |cause| Error::new(js_sys::Error::unchecked_from_js(cause).message());
    let zip = page().fetch_models().await.map_err(failure)?;
    if !SHARED.with_borrow(|it| it.has_models) {
        eyewall_io::inputs::provide_assets(&Uint8Array::unchecked_from_js(zip).to_vec())
            .map_err(|cause| Error::file("read", Path::new("models.zip"), cause))?;
        SHARED.with_borrow_mut(|it| it.has_models = true);
    }
    Ok(())
}
