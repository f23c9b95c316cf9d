//! A web site on loopback. Its pages call `hit(name)` when something happens, so no verdict rests on the engine's word.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

const PRELUDE: &str = "<!doctype html><script>function hit(name) { const request = new XMLHttpRequest(); \
    request.open('GET', '/hit?name=' + encodeURIComponent(name), false); request.send() }</script>";

/// What the site answers at one path. In its body and headers, `%origin%` and `%other%` stand for the site's two names.
#[derive(Clone)]
pub struct Route {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
    delay: Duration,
    authorization: Option<&'static str>,
    cookie: Option<&'static str>,
    rest: Option<Rest>,
}

/// What follows the start of a body.
#[derive(Clone)]
pub enum Rest {
    /// These bytes, after so many milliseconds.
    After(u64, &'static [u8]),
    /// Nothing, and the response stays open.
    Never,
    /// The connection breaks.
    Cut,
}

impl Route {
    pub fn html(body: &str) -> Self {
        Self::text(200, &format!("{PRELUDE}{body}")).header("content-type", "text/html; charset=utf-8")
    }

    pub fn text(status: u16, body: &str) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.into(),
            delay: Duration::ZERO,
            authorization: None,
            cookie: None,
            rest: None,
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Asks for basic authentication until a request comes with this `Authorization`.
    pub fn behind(self, authorization: &'static str) -> Self {
        Self { authorization: Some(authorization), ..self }
    }

    /// Answers 403 to a request that lacks this cookie.
    pub fn needing_cookie(self, cookie: &'static str) -> Self {
        Self { cookie: Some(cookie), ..self }
    }

    /// Sends its body as only the start of one, in chunks unless a header declares the length.
    pub fn then(self, rest: Rest) -> Self {
        Self { rest: Some(rest), ..self }
    }

    pub fn after(self, milliseconds: u64) -> Self {
        Self { delay: Duration::from_millis(milliseconds), ..self }
    }
}

impl Rest {
    async fn bytes(self) -> std::io::Result<Vec<u8>> {
        let (milliseconds, bytes) = match self {
            Self::After(milliseconds, bytes) => (milliseconds, Ok(bytes.into())),
            Self::Never => return std::future::pending().await,
            Self::Cut => (300, Err(std::io::ErrorKind::ConnectionReset.into())),
        };
        tokio::time::sleep(Duration::from_millis(milliseconds)).await;
        bytes
    }
}

#[derive(Default)]
struct Shared {
    routes: Mutex<HashMap<String, Route>>,
    hits: Mutex<Vec<String>>,
}

pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
    _server: JoinSet<()>,
}

impl Site {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, shared) = (listener.local_addr().unwrap().port(), Arc::<Shared>::default());
        let state = Arc::clone(&shared);
        let app = axum::Router::new().fallback(move |request| answer(Arc::clone(&state), port, request));
        let mut server = JoinSet::new();
        server.spawn(async { axum::serve(listener, app).await.unwrap() });
        Self { port, shared, _server: server }
    }

    /// Sets what `path` answers from now on. One with a query comes before the same without.
    pub fn route(&self, path: &str, route: Route) -> &Self {
        self.shared.routes.lock().unwrap().insert(path.into(), route);
        self
    }

    pub fn page(&self, path: &str, html: &str) -> &Self {
        self.route(path, Route::html(html))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// What the pages have reported so far.
    pub fn hits(&self) -> Vec<String> {
        self.shared.hits.lock().unwrap().clone()
    }
}

async fn answer(shared: Arc<Shared>, port: u16, request: Request) -> Response {
    if request.uri().path() == "/hit" {
        let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        shared.hits.lock().unwrap().extend(query.map(|(_, name)| name.into_owned()));
        return (StatusCode::NO_CONTENT, [("cache-control", "no-store")]).into_response();
    }
    let paths = [request.uri().path_and_query().unwrap().as_str(), request.uri().path()];
    let route = paths.iter().find_map(|path| shared.routes.lock().unwrap().get(*path).cloned());
    let cookies = request.headers().get("cookie").and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned();
    let route = route.map(|route| match route.authorization {
        Some(wanted) if request.headers().get("authorization").is_none_or(|given| given != wanted) => {
            Route::text(401, "Who goes there?").header("www-authenticate", "Basic realm=test")
        }
        _ if route.cookie.is_some_and(|wanted| !cookies.contains(wanted)) => Route::text(403, "Sign in first"),
        _ => route,
    });
    let Route { status, headers, body, delay, rest, .. } = route.unwrap_or_else(|| Route::text(404, "Nothing here"));
    tokio::time::sleep(delay).await;
    // The browser takes the same server under another name for another site.
    let fill = |text: &str| {
        text.replace("%origin%", &format!("http://127.0.0.1:{port}"))
            .replace("%other%", &format!("http://localhost:{port}"))
    };
    let mut response = (StatusCode::from_u16(status).unwrap(), fill(&body)).into_response();
    if let Some(rest) = rest {
        *response.body_mut() =
            Body::from_stream(stream::iter([Ok(fill(&body).into())]).chain(stream::once(rest.bytes())));
    }
    for (name, value) in headers {
        response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::try_from(fill(&value)).unwrap());
    }
    response
}
