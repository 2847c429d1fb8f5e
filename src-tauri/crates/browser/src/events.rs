//! Follows the browser's events: tabs, loading, dialogs, requests, and the page's console and errors.

use crate::Visibility;
use crate::connection::{Connection, Subscriber};
use crate::record::{self, Gesture, Raw};
use crate::session::Observer;
use crate::state::{Request, State, Tab};
use countersign_model::PageErrorKind;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

const MOST_CONSOLE_LINES: usize = 10_000;
const MOST_ERRORS: usize = 100;
/// The browser takes in a page's console even if nobody listens, and can fall so far behind that it answers nothing.
const SILENCE: &str = "for (const name in console) console[name] = () => {}";
const LONGEST_TEXT: usize = 2000;

pub(crate) struct Events {
    pub state: Mutex<State>,
    pub observer: Arc<dyn Observer>,
    pub visibility: Visibility,
}

impl Subscriber for Events {
    fn event(&self, connection: &Connection, tab: &str, method: &str, params: Value) {
        let mut state = self.state();
        let read = match method.split('.').next() {
            Some("Target" | "Browser") => self.of_the_browser(&mut state, connection, method, &params),
            Some("Network") => self.of_a_request(&mut state, tab, method, &params),
            Some("Runtime") => self.of_a_script(&mut state, connection, tab, method, &params),
            _ => self.of_a_page(&mut state, tab, method, &params),
        };
        if read.is_none() {
            self.unreadable(&format!("{method} lacks a part"));
        }
    }

    fn unreadable(&self, cause: &str) {
        self.observer.fault(format!("an event of the browser could not be read: {cause}"));
    }
}

/// Each of these gives None for an event that lacks a part.
impl Events {
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn of_the_browser(
        &self,
        state: &mut State,
        connection: &Connection,
        method: &str,
        params: &Value,
    ) -> Option<()> {
        match method {
            "Target.attachedToTarget" => {
                let (id, main_frame) =
                    (text(&params["sessionId"])?, text(&params["targetInfo"]["targetId"])?);
                self.prepare(connection, &id, state.viewport);
                state.tabs.push(Tab { id, main_frame, ..Tab::default() });
                state.expects_tab = None;
            }
            "Target.detachedFromTarget" => {
                let id = params["sessionId"].as_str()?;
                state.tabs.retain(|tab| tab.id != id);
            }
            "Browser.downloadWillBegin" => {
                let frame = params["frameId"].as_str()?;
                if state.tabs.iter().any(|tab| tab.main_frame == frame || tab.contexts.contains_key(frame)) {
                    let name = params["suggestedFilename"].as_str()?;
                    self.observer.doubt(format!(
                        "the page offered the download {name:?}, which is not kept as evidence"
                    ));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn prepare(&self, connection: &Connection, tab: &str, viewport: (u32, u32)) {
        let send = |method, params| connection.send(tab, method, params);
        for domain in ["Page.enable", "Runtime.enable", "Inspector.enable"] {
            send(domain, json!({}));
        }
        send(
            "Network.enable",
            json!({"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}),
        );
        send("Emulation.setDeviceMetricsOverride", metrics(viewport));
        send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": "light"}]}),
        );
        let mut scripts = vec![include_str!("page.js")];
        if self.visibility == Visibility::Visible {
            send("Runtime.addBinding", json!({"name": record::BINDING}));
            scripts.push(record::SCRIPT);
        }
        for source in scripts {
            send("Page.addScriptToEvaluateOnNewDocument", json!({"source": source, "runImmediately": true}));
        }
        send("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn of_a_page(&self, state: &mut State, id: &str, method: &str, params: &Value) -> Option<()> {
        let Some(tab) = state.tabs.iter_mut().find(|tab| tab.id == id) else { return Some(()) };
        let is_main = params["frameId"] == tab.main_frame;
        let tell = |raw| state.gestures.iter().zip([raw]).for_each(|(to, raw)| _ = to.send(Gesture(raw)));
        match method {
            "Page.frameRequestedNavigation" if params["disposition"] == "currentTab" && is_main => {
                tab.expects_navigation = Some(Instant::now());
            }
            "Page.frameStartedNavigating" if is_main && tab.expects_navigation.is_none() => {
                tell(Raw::Navigated { url: text(&params["url"])?, how: text(&params["navigationType"])? });
            }
            "Page.frameStartedLoading" => _ = tab.loading_frames.insert(text(&params["frameId"])?),
            "Page.frameStoppedLoading" | "Page.frameDetached" => {
                let frame = params["frameId"].as_str()?;
                tab.loading_frames.remove(frame);
                tab.expects_navigation.take_if(|_| is_main);
                tab.requests.retain(|_, it| method == "Page.frameStoppedLoading" || it.frame != frame);
            }
            "Page.frameNavigated" => {
                let (frame, loader) = (&params["frame"], params["frame"]["loaderId"].as_str()?);
                let is_main = frame["parentId"].is_null();
                tab.requests.retain(|_, it| it.loader == loader || !(is_main || frame["id"] == it.frame));
                if is_main {
                    tab.is_error_page = frame["unreachableUrl"].is_string();
                    let url = text(&frame["url"])? + frame["urlFragment"].as_str().unwrap_or_default();
                    tab.url = text(&frame["unreachableUrl"]).unwrap_or(url);
                    let unknown = || tab.is_error_page.then(|| "no answer".to_owned());
                    tab.load_failure = tab.failed_documents.remove(loader).or_else(unknown);
                    tab.loading_frames.retain(|it| frame["id"] == *it);
                    (tab.has_crashed, tab.expects_navigation) = (false, None);
                }
            }
            "Page.navigatedWithinDocument" if is_main => {
                (tab.url, tab.expects_navigation) = (text(&params["url"])?, None);
            }
            "Page.windowOpen" => state.expects_tab = Some(Instant::now()),
            "Page.javascriptDialogOpening" => {
                let message = clipped(params["message"].as_str()?);
                self.observer.line(&format!("{} dialog: {message}", params["type"].as_str()?));
                tab.dialog = Some(message);
            }
            "Page.javascriptDialogClosed" => {
                tab.dialog = None;
                tell(Raw::DialogClosed { accept: params["result"].as_bool()? });
            }
            "Page.fileChooserOpened" => state.file_chooser = params["backendNodeId"].as_u64(),
            "Inspector.targetCrashed" => tab.has_crashed = true,
            _ => {}
        }
        Some(())
    }

    fn of_a_request(&self, state: &mut State, id: &str, method: &str, params: &Value) -> Option<()> {
        let Some(tab) = state.tabs.iter_mut().find(|tab| tab.id == id) else { return Some(()) };
        let key = params["requestId"].as_str().unwrap_or_default();
        let (outcome, has_failed) = match method {
            "Network.requestWillBeSent" => {
                let (request, optional) =
                    (&params["request"], |name: &str| text(&params[name]).unwrap_or_default());
                let request = Request {
                    method: text(&request["method"])?,
                    url: clipped(request["url"].as_str()?),
                    kind: optional("type"),
                    frame: optional("frameId"),
                    loader: optional("loaderId"),
                    sent: Instant::now(),
                    is_answered: false,
                };
                // A worker's requests end in the worker, where we do not listen.
                let is_followed = request.url.starts_with("http") && !request.loader.is_empty();
                let redirected = is_followed.then(|| tab.requests.insert(key.to_owned(), request)).flatten();
                if let Some(earlier) = redirected {
                    self.line(
                        state,
                        &describe(&earlier, &params["redirectResponse"]["status"].to_string()).1,
                    );
                }
                return Some(());
            }
            "Network.responseReceived" => {
                let status = params["response"]["status"].as_u64()?;
                (status.to_string(), status >= 400)
            }
            "Network.loadingFailed" if params["canceled"] == true => ("cancelled".to_owned(), false),
            "Network.loadingFailed" => (format!("no answer ({})", params["errorText"].as_str()?), true),
            "Network.loadingFinished" => {
                tab.requests.remove(key);
                return Some(());
            }
            _ => return Some(()),
        };
        let Some(request) = tab.requests.get_mut(key) else { return Some(()) };
        let is_news = !std::mem::replace(&mut request.is_answered, true);
        let is_favicon = request.kind == "Other" && request.url.contains("icon");
        let (error, line) = describe(request, &outcome);
        if has_failed && request.kind == "Document" {
            tab.failed_documents.entry(request.loader.clone()).or_insert(outcome);
        }
        if method == "Network.loadingFailed" {
            tab.requests.remove(key);
        }
        if is_news && !is_favicon {
            self.line(state, &line);
            if has_failed {
                self.error(state, PageErrorKind::Request, error);
            }
        }
        Some(())
    }

    fn of_a_script(
        &self,
        state: &mut State,
        connection: &Connection,
        id: &str,
        method: &str,
        params: &Value,
    ) -> Option<()> {
        let Some(tab) = state.tabs.iter_mut().find(|tab| tab.id == id) else { return Some(()) };
        match method {
            "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
                let context = params["context"]["id"].as_u64()?;
                tab.contexts.insert(text(&params["context"]["auxData"]["frameId"])?, context);
                if state.gestures.is_some() {
                    record::switch(connection, id, context, true);
                }
            }
            "Runtime.executionContextDestroyed" => {
                tab.contexts.retain(|_, it| params["executionContextId"] != *it)
            }
            "Runtime.executionContextsCleared" => tab.contexts.clear(),
            "Runtime.bindingCalled" if params["name"] == record::BINDING => {
                let (context, message) = (params["executionContextId"].as_u64()?, text(&params["payload"])?);
                if let Some(password) = serde_json::from_str::<Value>(&message).ok()?["password"].as_str() {
                    self.observer.password(password);
                    return Some(());
                }
                let gesture = Gesture(Raw::InPage { tab: id.to_owned(), context, message });
                state.gestures.iter().zip([gesture]).for_each(|(to, gesture)| _ = to.send(gesture));
            }
            "Runtime.consoleAPICalled" => {
                // Once is enough, though many lines are still on their way.
                if state.console_lines >= MOST_CONSOLE_LINES && !std::mem::replace(&mut tab.is_muted, true) {
                    let silence = json!({"expression": SILENCE, "contextId": params["executionContextId"]});
                    connection.send(id, "Runtime.evaluate", silence);
                    connection.send(id, "Runtime.disable", json!({}));
                }
                let arguments: Vec<_> = params["args"].as_array()?.iter().map(shown).collect();
                let (level, message) = (params["type"].as_str()?, clipped(&arguments.join(" ")));
                self.line(state, &format!("console.{level}: {message}"));
                if matches!(level, "error" | "assert") {
                    self.error(
                        state,
                        PageErrorKind::Console,
                        format!("console.{level}: {}", first_line(&message)),
                    );
                }
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let thrown = details.get("exception").map(shown).unwrap_or_default();
                let message = clipped(format!("{} {thrown}", details["text"].as_str()?).trim_end());
                self.line(state, &message);
                self.error(state, PageErrorKind::Uncaught, first_line(&message).to_owned());
            }
            _ => {}
        }
        Some(())
    }

    fn line(&self, state: &mut State, line: &str) {
        state.console_lines += 1;
        if state.console_lines <= MOST_CONSOLE_LINES {
            self.observer.line(line);
        } else if state.console_lines == MOST_CONSOLE_LINES + 1 {
            let limit =
                format!("the page went past the limit of {MOST_CONSOLE_LINES} console lines and requests");
            self.observer.fault(format!("{limit}, so what it reported after that is not known"));
        }
    }

    fn error(&self, state: &mut State, kind: PageErrorKind, text: String) {
        if state.errors.len() >= MOST_ERRORS || state.errors.contains(&text) {
            return;
        }
        self.observer.error(kind, &text);
        state.errors.push(text);
        if state.errors.len() == MOST_ERRORS {
            self.observer.fault(format!(
                "the page had {MOST_ERRORS} errors, and further ones are only in the console"
            ));
        }
    }
}

impl State {
    pub(crate) fn is_flooded(&self) -> bool {
        self.console_lines > MOST_CONSOLE_LINES
    }
}

pub(crate) fn metrics((width, height): (u32, u32)) -> Value {
    json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

/// As an error, which leaves out what differs from run to run, and as a line of the console.
fn describe(request: &Request, outcome: &str) -> (String, String) {
    let Request { method, url, sent, .. } = request;
    let without_query = url.split('?').next().unwrap_or(url);
    (
        format!("{method} {without_query} {outcome}"),
        format!("{method} {url} {outcome} ({} ms)", sent.elapsed().as_millis()),
    )
}

/// A JavaScript value as a console shows it.
fn shown(object: &Value) -> String {
    let property = |it: &Value| {
        format!("{}: {}", it["name"].as_str().unwrap_or_default(), it["value"].as_str().unwrap_or("…"))
    };
    match (object.get("value"), object["preview"]["properties"].as_array()) {
        (Some(Value::String(text)), _) => text.clone(),
        (Some(value), _) => value.to_string(),
        (None, Some(properties)) if object["subtype"].is_null() || object["subtype"] == "array" => {
            format!("{{{}}}", properties.iter().map(property).collect::<Vec<_>>().join(", "))
        }
        (None, _) => text(&object["description"]).or_else(|| text(&object["type"])).unwrap_or_default(),
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// Cut at a space where there is one, so that no half of a secret escapes its mask.
fn clipped(text: &str) -> String {
    if text.len() <= LONGEST_TEXT {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    format!("{} …", start.rsplit_once([' ', '\n', '&', '?', ',']).map_or("", |(whole, _)| whole))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
