//! Answers requests from the built site, and from nothing else.

use std::io;
use std::net::{IpAddr, TcpListener};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use percent_encoding::percent_decode_str;
use tokio::sync::watch::Receiver;

use super::Preview;
use crate::paths;
use crate::site::Content;

/// Short enough for tunnels and proxies that drop idle connections.
const LONGEST_POLL: Duration = Duration::from_secs(25);
const NOT_BUILT: &str = "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>The site has errors</title></head><body></body></html>";
const LIVE_SCRIPT: &str = concat!(
    "(() => {\n",
    include_str!("preview/page-state.js"),
    include_str!("preview/swap.js"),
    include_str!("preview/live.js"),
    "})();\n"
);

pub fn serve(listener: TcpListener, previews: Receiver<Preview>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let app = Router::new().fallback(answer).with_state(previews);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true))), app).await
    })
}

async fn answer(State(previews): State<Receiver<Preview>>, request: Request) -> Response {
    // Without this, any web page could read the preview by pointing its own name at 127.0.0.1.
    if !request.headers().get(header::HOST).is_some_and(is_loopback) {
        return (StatusCode::FORBIDDEN, "This preview answers only to localhost.\n").into_response();
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET, HEAD")]).into_response();
    }
    let uri = request.uri();
    let mut response = match uri.path() {
        "/__clusterbook/live.js" => typed(uri.path(), LIVE_SCRIPT.into()),
        "/__clusterbook/overlay.css" => typed(uri.path(), include_str!("preview/overlay.css").into()),
        "/__clusterbook/status" => status(previews, uri.query()).await,
        _ => {
            let preview = previews.borrow().clone();
            page_or_file(&preview, uri)
        }
    };
    // These have a hash of the file in their query or name, so a reload need not fetch and compile them again.
    // An author's own `?v=2` is no such hash.
    let is_ours = matches!(paths::file_name(paths::folder(uri.path()).trim_end_matches('/')), "theme" | "search");
    let has_query = is_ours && !paths::is_stylesheet(uri.path()) && uri.query().is_some_and(|it| it.starts_with("v="));
    let has_hash = has_query || uri.path().contains("/embed/v1/assets/");
    let is_versioned = has_hash && response.status().is_success();
    let caching = if is_versioned { "max-age=86400, immutable" } else { "no-cache" };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    response
}

/// Any port will do, since an SSH tunnel may use another.
fn is_loopback(host: &HeaderValue) -> bool {
    let Ok(authority) = Authority::try_from(host.as_bytes()) else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
    name == "localhost"
        || name.ends_with(".localhost")
        || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Answers `?after=VERSION` once there is another version.
async fn status(mut previews: Receiver<Preview>, query: Option<&str>) -> Response {
    let known = query.and_then(|query| query.strip_prefix("after=")?.parse().ok());
    let _ = tokio::time::timeout(LONGEST_POLL, previews.wait_for(|preview| Some(preview.version) != known)).await;
    let preview = previews.borrow();
    let status = serde_json::json!({
        "version": preview.version,
        "good": preview.good_version,
        "assets": preview.assets_version,
        "styles": preview.styles_version,
        "errors": preview.errors,
    });
    typed("status.json", status.to_string().into())
}

fn page_or_file(preview: &Preview, uri: &Uri) -> Response {
    let page = |html: &[u8]| typed("page.html", with_live_script(html, uri, preview));
    let Some(files) = &preview.files else {
        return (StatusCode::SERVICE_UNAVAILABLE, page(NOT_BUILT.as_bytes())).into_response();
    };
    let read = |path: &str| read(preview.search.get(path).or_else(|| files.get(path))?);
    // The site is also found under the path where it will be hosted, to which its 404 page links.
    let under_base = preview.base_path.as_ref().and_then(|base| uri.path().strip_prefix(base));
    for path in under_base.into_iter().chain(uri.path().strip_prefix('/')) {
        let path = percent_decode_str(path).decode_utf8_lossy();
        let file = if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { path.to_string() };
        if let Some(bytes) = read(&file) {
            return if file.ends_with(".html") { page(&bytes) } else { typed(&file, bytes) };
        }
        if files.contains(&format!("{path}/index.html")) {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            return Redirect::temporary(&format!("{}/{query}", uri.path())).into_response();
        }
    }
    (StatusCode::NOT_FOUND, page(&read("404.html").unwrap_or_default())).into_response()
}

fn read(content: &Content) -> Option<Bytes> {
    match content {
        Content::Bytes(bytes) => Some(bytes.clone()),
        Content::CopyOf(source) => std::fs::read(source).ok().map(Bytes::from),
    }
}

fn typed(path: &str, body: Bytes) -> Response {
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    let kind = if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.to_owned() };
    ([(header::CONTENT_TYPE, kind)], body).into_response()
}

fn with_live_script(html: &[u8], uri: &Uri, preview: &Preview) -> Bytes {
    let root = "../".repeat(uri.path().matches('/').count().saturating_sub(1));
    let mut data = format!("data-version=\"{}\"", preview.good_version);
    // A calculator shares this address in place of the preview's.
    data.extend(
        preview.published.iter().map(|url| format!(" data-published=\"{}\"", clusterbook_markdown::escape(url))),
    );
    let script = format!("<script src=\"{root}__clusterbook/live.js\" {data}></script>");
    let end = html.windows("</body>".len()).rposition(|tag| tag == b"</body>").unwrap_or(html.len());
    [&html[..end], script.as_bytes(), &html[end..]].concat().into()
}
