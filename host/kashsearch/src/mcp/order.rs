//! Keeps a client's calls in the order in which it sent them.
//!
//! rmcp gives each request a task, and tasks start in any order. So each call gets its place as it is read.

use std::collections::BTreeSet;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientRequest, GetExtensions, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::watch;

/// A transport that gives each tool call a [`Place`].
pub(super) struct InOrder<T> {
    transport: T,
    queue: watch::Sender<BTreeSet<u64>>,
    calls: u64,
}

impl<T> InOrder<T> {
    pub fn new(transport: T) -> Self {
        Self { transport, queue: watch::Sender::default(), calls: 0 }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.transport.send(item)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let mut message = self.transport.receive().await?;
        if let JsonRpcMessage::Request(call) = &mut message
            && matches!(call.request, ClientRequest::CallToolRequest(_))
        {
            self.calls += 1;
            self.queue.send_modify(|queue| queue.extend([self.calls]));
            call.request.extensions_mut().insert(Arc::new(Place { number: self.calls, queue: self.queue.clone() }));
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.transport.close().await
    }
}

/// A call's place in the queue. Dropping it leaves the queue, however the call ends.
pub(super) struct Place {
    number: u64,
    queue: watch::Sender<BTreeSet<u64>>,
}

impl Place {
    /// Resolves once every earlier call is over.
    pub async fn turn(&self) {
        let _ = self.queue.subscribe().wait_for(|queue| queue.first() == Some(&self.number)).await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.queue.send_if_modified(|queue| queue.remove(&self.number));
    }
}
