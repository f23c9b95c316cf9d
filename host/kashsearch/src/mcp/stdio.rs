//! The transport on stdin and stdout, which answers a request that is over the size limit with an error.
//!
//! rmcp finds the id of such a request only near its start, and the TypeScript SDK writes the id last.

use std::io::{self, BufRead, BufReader, Read};

use rmcp::model::RequestId;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH as MAX_MESSAGE};
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use tokio::io::{AsyncWriteExt, DuplexStream, Stdout};
use tokio::sync::mpsc;

const BUFFER: usize = 64 << 10;

pub(super) struct Stdio {
    /// Reads the messages that are within the limit.
    transport: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    oversized: mpsc::UnboundedReceiver<RequestId>,
}

impl Stdio {
    pub fn new() -> Self {
        let (admitted, reader) = tokio::io::duplex(BUFFER);
        let (refused, oversized) = mpsc::unbounded_channel();
        // An oversized message is parsed as it streams by, which serde can do only from a blocking reader.
        std::thread::spawn(move || {
            if let Err(error) = screen(io::stdin().lock(), admitted, &refused) {
                tracing::debug!(%error, "stopped reading stdin");
            }
        });
        Self { transport: AsyncRwTransport::new_server(reader, tokio::io::stdout()), oversized }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, item: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.transport.send(item)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let id = tokio::select! {
                biased;
                Some(id) = self.oversized.recv() => id,
                message = self.transport.receive() => return message,
            };
            let error =
                ErrorData::invalid_request(format!("the message is over the limit of {} MiB", MAX_MESSAGE >> 20), None);
            // The caller may drop this future at any await, so the answer gets a task of its own.
            tokio::spawn(self.transport.send(TxJsonRpcMessage::<RoleServer>::error(error, Some(id))));
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.transport.close().await
    }
}

/// Passes on each line of `input` that is within the limit, and the id of each request that is not.
fn screen(
    mut input: impl BufRead,
    mut admitted: DuplexStream,
    refused: &mpsc::UnboundedSender<RequestId>,
) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
    }
    while !input.fill_buf()?.is_empty() {
        let (mut line, mut start) = (Line { input: &mut input, has_ended: false }, Vec::new());
        if line.by_ref().take(MAX_MESSAGE as u64 + 1).read_to_end(&mut start)? <= MAX_MESSAGE {
            futures::executor::block_on(admitted.write_all(&start))?;
            continue;
        }
        match serde_json::from_reader(BufReader::new(start.as_slice().chain(&mut line))) {
            Ok(Request { id }) => refused.send(id).map_err(io::Error::other)?,
            Err(error) => tracing::warn!(%error, "dropped a message that is over the limit and is no request"),
        }
        io::copy(&mut line, &mut io::sink())?;
    }
    Ok(())
}

/// Reads up to and including the next line break.
struct Line<R> {
    input: R,
    has_ended: bool,
}

impl<R: BufRead> Read for Line<R> {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut piece = Vec::new();
        self.input.by_ref().take(buffer.len() as u64).read_until(b'\n', &mut piece)?;
        self.has_ended = piece.ends_with(b"\n");
        io::Write::write(&mut buffer, &piece)
    }
}
