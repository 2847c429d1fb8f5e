//! Serves stored images by digest, as `evidence://localhost/<digest>`. No path ever reaches the UI.

use crate::session::Session;
use countersign_model::Digest;
use tauri::http::{Request, Response, StatusCode, header};
use tauri::{Manager, UriSchemeContext, UriSchemeResponder, Wry};

pub(crate) const SCHEME: &str = "evidence";
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub(crate) fn serve(
    context: UriSchemeContext<'_, Wry>,
    request: Request<Vec<u8>>,
    responder: UriSchemeResponder,
) {
    let app = context.app_handle().clone();
    let digest = Digest::from(request.uri().path().trim_start_matches('/').to_owned());
    tauri::async_runtime::spawn_blocking(move || {
        let blob = app.state::<Session>().desk().ok().and_then(|desk| desk.blob(&digest).ok().flatten());
        let png = blob.filter(|bytes| bytes.starts_with(PNG_SIGNATURE));
        let status = if png.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND };
        let mut response = Response::new(png.unwrap_or_default());
        *response.status_mut() = status;
        // A purged image must not live on in a cache.
        for (name, value) in [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "no-store")] {
            response.headers_mut().insert(name, header::HeaderValue::from_static(value));
        }
        responder.respond(response);
    });
}
