//! One Chrome, launched or attached to, and the contexts in it.

mod holding;
mod router;

use std::sync::Arc;
use std::time::Duration;

use kashsearch_page::secrets::Secrets;
use serde::Deserialize;
use tokio::sync::Mutex;

pub(crate) use self::holding::Holding;
use self::router::Router;
use crate::cdp::protocol::browser;
use crate::cdp::protocol::target::CreateBrowserContextParams;
use crate::cdp::{Done, Session};
use crate::guard::Probe;
use crate::interception::Paused;
use crate::launch::Process;
use crate::target::{self, auto_attach};
use crate::{Context, Error, Numbering, Options, Result, StorageState};

/// How long a browser may take to start.
pub(crate) const START_LIMIT: Duration = Duration::from_secs(30);

/// A running Chrome. Dropping it ends one that was launched, and lets go of one that was attached to.
pub struct Browser {
    session: Session,
    options: Arc<Options>,
    router: Arc<Router>,
    holding: Arc<Holding>,
    /// What has yet to prove that its proxy flags are in force.
    probe: Mutex<Option<Probe>>,
    _connection: tokio_util::sync::DropGuard,
    process: Option<Process>,
}

impl Browser {
    /// Attaches to the browser at the options' endpoint, or else launches one.
    pub async fn start(options: Options) -> Result<Self> {
        let (process, transport, probe) = match &options.endpoint {
            Some(endpoint) => (None, endpoint.connect().await?, None),
            None => {
                Process::start(&options).await.map(|(process, transport, probe)| (Some(process), transport, probe))?
            }
        };
        let (session, connection) = Session::open(transport, process.is_none());
        let router = Arc::new(Router::default());
        let routes = Arc::clone(&router);
        let files = options.files.clone().filter(|_| process.is_some());
        let holding = Arc::new(Holding::new(session.clone(), files.is_some()));
        session.listen(move |session, event| match Paused::of(event) {
            Some(paused) if files.as_ref().is_some_and(|files| !files.admits(paused.url())) => paused.block(session),
            Some(paused) => routes.route_request(session, &paused),
            None => routes.route(session, event),
        });

        let set_up = async {
            let targets = auto_attach(&["page", "shared_worker", "service_worker"]);
            session.call_within::<Done>(START_LIMIT, &targets).await?;
            holding.begin().await
        };
        match (set_up.await, process) {
            (Ok(()), process) => Ok(Self {
                session,
                options: options.into(),
                router,
                holding,
                probe: probe.into(),
                _connection: connection,
                process,
            }),
            (Err(Error::Disconnected), Some(process)) => Err(process.failure()),
            (Err(error), _) => Err(error),
        }
    }

    /// The context that the browser came with: its profile's cookies, and the tabs that are open. There is one.
    pub async fn main_context(&self, earlier: Numbering, secrets: &Secrets) -> Result<Arc<Context>> {
        if self.process.is_some() {
            return self.open(self.add_context(None, earlier, secrets), None).await;
        }
        let is_first = earlier.is_unused();
        let context = self.open(self.add_context(None, earlier, secrets), None).await?;
        let mut open = target::all_tabs(&self.session).await?;
        open.retain(|tab| self.router.owner_of(tab).is_some_and(|owner| Arc::ptr_eq(&owner, &context)));
        // One that has closed meanwhile cannot be attached to.
        futures::future::join_all(open.iter().map(|tab| target::attach(&self.session, &tab.target_id))).await;
        context.find_first_tab(is_first).await;
        Ok(context)
    }

    /// A new context that shares no cookies, storage, cache or tabs with any other. Dropping it removes them.
    /// It starts from `state`, or else from that of the options.
    pub async fn isolated_context(
        &self,
        earlier: Numbering,
        secrets: &Secrets,
        state: Option<&StorageState>,
    ) -> Result<Arc<Context>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }
        // A browser that we launched has the proxy among its flags.
        let proxy = self.options.proxy.as_ref().filter(|_| self.process.is_none());
        let create = CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server: proxy.map(|proxy| proxy.server.as_str().into()),
            proxy_bypass_list: proxy.map(|proxy| proxy.bypass.as_str().into()),
            ..Default::default()
        };
        let Created { browser_context_id } = self.session.call(&create).await?;
        self.open(self.add_context(Some(browser_context_id), earlier, secrets), state).await
    }

    /// Whether it still answers.
    pub fn is_alive(&self) -> bool {
        !self.session.is_closed()
    }

    /// Like dropping it, but does not block while a profile is written.
    pub async fn close(mut self) {
        let Some(process) = self.process.take() else { return };
        self.session.post(&browser::CloseParams {});
        let _ = tokio::task::spawn_blocking(move || drop(process)).await;
    }

    /// Readies a context. None is handed out before the probe has passed.
    async fn open(&self, context: Arc<Context>, state: Option<&StorageState>) -> Result<Arc<Context>> {
        let unproven = Some(self.probe.lock().await).filter(|probe| probe.is_some());
        context.open(unproven.as_deref().and_then(Option::as_ref), state).await?;
        if let Some(mut probe) = unproven {
            *probe = None;
        }
        Ok(context)
    }

    fn add_context(&self, id: Option<String>, earlier: Numbering, secrets: &Secrets) -> Arc<Context> {
        let holding = Arc::clone(&self.holding);
        let context =
            Arc::new(Context::new(self.session.clone(), id, Arc::clone(&self.options), earlier, secrets, holding));
        self.router.add(&context);
        context
    }
}
