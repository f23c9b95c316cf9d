//! The server's paths, and the bookkeeping around rmcp's service that ties each request to a client.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use futures::StreamExt;
use rmcp::transport::common::http_header::{HEADER_MCP_METHOD, HEADER_SESSION_ID};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use super::clients::{Caller, ClientId, Clients, Stream};
use super::gate::Gate;
use crate::mcp::Server;
use crate::{Engine, Error};

/// Room for the largest value or script, with every character of it escaped.
const MAX_REQUEST_BYTES: usize = 8 << 20;
const RETRY_SECONDS: &str = "10";

struct Front {
    gate: Gate,
    clients: Arc<Clients>,
    service: StreamableHttpService<Server, LocalSessionManager>,
}

pub(super) fn all(engine: Engine, clients: Arc<Clients>, gate: Gate, stop: CancellationToken) -> Router {
    // The gate checks the host, and takes any IP address, which a list cannot.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(MAX_REQUEST_BYTES)
        .with_cancellation_token(stop);
    let server = move || Ok(Server { engine: engine.clone() });
    let service = StreamableHttpService::new(server, Arc::clone(&clients.sessions), config);
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/mcp", any(mcp))
        .route("/mcp/", any(mcp))
        .route("/mcp/{name}", any(mcp))
        .route("/mcp/{name}/", any(mcp))
        .fallback((StatusCode::NOT_FOUND, "MCP is served at /mcp"))
        .with_state(Arc::new(Front { gate, clients, service }))
}

async fn mcp(State(front): State<Arc<Front>>, mut request: Request) -> Response {
    let Front { gate, clients, service } = &*front;
    if let Err(refusal) = gate.admit(request.headers()) {
        return refusal.into_response();
    }
    let session = session_in(request.headers());
    let name = request.uri().path().split('/').nth(2).filter(|name| !name.is_empty());
    let id = session.clone().or(name.map(|name| ClientId::Name(name.into())));
    // Only the protocol without sessions names its method in a header. Refused now, a client can try the other one.
    if id.is_none() && request.headers().get(HEADER_MCP_METHOD).is_some_and(|method| method != "initialize") {
        return (StatusCode::BAD_REQUEST, Error::UnknownClient.to_string()).into_response();
    }
    request.extensions_mut().insert(Caller { clients: Arc::clone(clients), id });

    let method = request.method().clone();
    let response = service.handle(request).await.map(Body::new);
    match (session, method) {
        _ if !response.status().is_success() => response,
        (None, _) => welcome(clients, response).await,
        (Some(session), Method::DELETE) => {
            clients.end(&session).await;
            response
        }
        (Some(session), Method::GET) => {
            let stream = clients.get(&session).map(Stream::to);
            response.map(|body| hold_while_sending(stream, body))
        }
        _ => response,
    }
}

/// Takes in the client of a session that has just begun, or ends the session if there is no room.
async fn welcome(clients: &Clients, response: Response) -> Response {
    let Some(session) = session_in(response.headers()) else { return response };
    let Err(refusal) = clients.admit(&session).await else { return response };
    clients.end(&session).await;
    (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, RETRY_SECONDS)], refusal.to_string()).into_response()
}

fn session_in(headers: &HeaderMap) -> Option<ClientId> {
    Some(ClientId::Session(headers.get(HEADER_SESSION_ID)?.to_str().ok()?.into()))
}

fn hold_while_sending(guard: impl Send + 'static, body: Body) -> Body {
    Body::from_stream(body.into_data_stream().inspect(move |_| {
        let _held = &guard;
    }))
}
