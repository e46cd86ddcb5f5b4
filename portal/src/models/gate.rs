//! The worker that checks one room and then answers questions about it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gate_core::rules::Profile;
use js_sys::{Function, Object, Promise, Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::source::Source;
use super::{Outcome, describe, settled};

/// The `resolve` and `reject` of each unanswered call.
type Waiting = RefCell<BTreeMap<u32, [Function; 2]>>;

/// What is being tried out in the place of the room's own rules.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WhatIf {
    pub tolerance_mm: Option<f64>,
    pub profile: Option<Profile>,
}

impl WhatIf {
    pub fn is_nothing(self) -> bool {
        self == Self::default()
    }
}

pub struct Gate {
    worker: Worker,
    waiting: Rc<Waiting>,
    calls: Cell<u32>,
    stopped: Cell<bool>,
    _listener: Closure<dyn Fn(Event)>,
}

impl Gate {
    pub fn start() -> Outcome<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("/gate-worker.js", &options).map_err(describe)?;
        let waiting = Rc::new(Waiting::default());
        let listener = Closure::<dyn Fn(Event)>::new({
            let waiting = waiting.clone();
            move |event: Event| match event.dyn_ref::<MessageEvent>() {
                Some(message) => deliver(&waiting, &message.data()),
                None => refuse_all(&waiting, "the checker could not be started; is roomgate still running?"),
            }
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Ok(Self { worker, waiting, calls: Cell::new(0), stopped: Cell::new(false), _listener: listener })
    }

    /// Ends any work at once and gives its memory back. Every call fails from now on.
    pub fn stop(&self) {
        self.stopped.set(true);
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        refuse_all(&self.waiting, "stopped");
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// The report as JSON.
    pub async fn check(&self, source: &Source, what_if: WhatIf) -> Outcome<String> {
        let (rules, tolerance) = (source.rules.as_deref().into(), what_if.tolerance_mm.into());
        let job = object(&[
            ("model", &source.model),
            ("files", &source.side_files),
            ("rules", &rules),
            ("tolerance", &tolerance),
            ("profile", &what_if.profile.map(Profile::name).into()),
            ("brief", &source.brief.clone().into()),
        ]);
        Ok(self.call("check", &job).await?.as_string().unwrap_or_default())
    }

    pub async fn bytes(&self, method: &str, argument: impl Into<JsValue>) -> Outcome<Uint8Array> {
        Ok(self.call(method, &argument.into()).await?.unchecked_into())
    }

    pub async fn ask<T: DeserializeOwned>(&self, method: &str, argument: impl Into<JsValue>) -> Outcome<T> {
        postcard::from_bytes(&self.bytes(method, argument).await?.to_vec()).map_err(|error| error.to_string())
    }

    async fn call(&self, method: &str, argument: &JsValue) -> Outcome<JsValue> {
        if self.is_stopped() {
            return Err("stopped".into());
        }
        let id = self.calls.replace(self.calls.get() + 1);
        let answer = Promise::new(&mut |resolve, reject| _ = self.waiting.borrow_mut().insert(id, [resolve, reject]));
        let message = object(&[("id", &id.into()), ("method", &method.into()), ("argument", argument)]);
        self.worker.post_message(&message).map_err(describe)?;
        settled(answer).await
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.stop();
    }
}

fn deliver(waiting: &Waiting, answer: &JsValue) {
    let field = |name: &str| Reflect::get(answer, &name.into()).unwrap_or_default();
    let Some([resolve, reject]) = field("id").as_f64().and_then(|id| waiting.borrow_mut().remove(&(id as u32))) else {
        return;
    };
    let (settle, with) = if field("error").is_undefined() { (resolve, "value") } else { (reject, "error") };
    _ = settle.call1(&JsValue::NULL, &field(with));
}

fn refuse_all(waiting: &Waiting, reason: &str) {
    for [_, reject] in waiting.take().into_values() {
        _ = reject.call1(&JsValue::NULL, &reason.into());
    }
}

fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}
