//! Compiles pipelines on the browser's own threads. `createRenderPipeline` would compile them one
//! after another on the thread that draws every tab, and wgpu has no call for its `Async` form.
//!
//! So wgpu is asked twice, with a stand-in for that method: first to pass its descriptor on to the
//! `Async` form, and then to be handed the finished pipeline.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use js_sys::{Function, Object, Promise, Reflect};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::gpu::pipelines::LazyPipeline;

/// Its task holds the other reference.
pub(in crate::gpu) struct Worker(Arc<()>);

impl Worker {
    pub(in crate::gpu) fn most() -> usize {
        4
    }

    pub(in crate::gpu) fn start(
        pipelines: impl Iterator<Item = Arc<LazyPipeline>> + 'static,
    ) -> Option<Self> {
        let alive = Arc::new(());
        let worker = Self(alive.clone());
        spawn_local(async move {
            for pipeline in pipelines.filter(|it| !it.is_taken.swap(true, Ordering::Relaxed)) {
                if let Err(cause) = compile(&pipeline).await {
                    let cause = js_sys::Error::unchecked_from_js(cause).message();
                    let name = pipeline.key.program;
                    pipeline.gpu.lose(&format!("the browser cannot compile {name}: {cause}"));
                }
            }
            drop(alive);
        });
        Some(worker)
    }

    pub(in crate::gpu) fn is_finished(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// A page can neither wait nor end its process.
    pub(in crate::gpu) fn join(self) {}
}

async fn compile(pipeline: &LazyPipeline) -> Result<(), JsValue> {
    let Some(device) = pipeline.gpu.device.as_webgpu().filter(|_| !pipeline.is_compiled()) else {
        return Ok(());
    };
    let device: &Object = device.unchecked_ref();
    let kind = if pipeline.key.raster.is_some() { "Render" } else { "Compute" };
    let method = format!("create{kind}Pipeline");
    let descriptor = intercept(device, &method, Object::new().into(), || drop(pipeline.create()))?;
    let begin: Function = Reflect::get(device, &format!("{method}Async").into())?.dyn_into()?;
    let finished = JsFuture::from(begin.call1(device, &descriptor)?.dyn_into::<Promise>()?).await?;
    intercept(device, &method, finished, || _ = pipeline.get()).map(drop)
}

/// While `call` runs, a method of the device only returns `answer`. Gives the argument that it got.
fn intercept(
    device: &Object,
    method: &str,
    answer: JsValue,
    call: impl FnOnce(),
) -> Result<JsValue, JsValue> {
    let (method, arguments) = (JsValue::from(method), js_sys::Array::new());
    let heard = arguments.clone();
    let stand_in = Closure::<dyn Fn(JsValue) -> JsValue>::new(move |argument: JsValue| {
        heard.push(&argument);
        answer.clone()
    });
    Reflect::set(device, &method, stand_in.as_ref())?;
    call();
    Reflect::delete_property(device, &method)?;
    Ok(arguments.get(0))
}
