//! Connections, from accepting to closing. `axum::serve` has no time-outs and no bound on them.

use std::{
    net::SocketAddr,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{Router, serve::Listener};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{self, AsyncReadExt},
    net::{TcpListener, TcpSocket, TcpStream},
    select,
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::timeout,
};
use tokio_io_timeout::TimeoutStream;

use crate::system;

/// The most open connections. Further clients wait in the system's backlog.
const MOST_CONNECTIONS: usize = 8192;
const BACKLOG: u32 = 4096;
/// The file descriptors that are left for the runtime, the log, tokenizers and the resolver.
const SPARE_DESCRIPTORS: usize = 32;
/// How long a client waits for a place before connections that are kept alive must make room.
const CROWDED_AFTER: Duration = Duration::from_millis(100);
/// Bounds a request's head, and what each connection buffers.
const BUFFER_BYTES: usize = 64 << 10;

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another program take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// How many connections the process has file descriptors for. Where the service `sends`, each
/// needs a second one for its provider.
pub(crate) fn most_connections(sends: bool) -> usize {
    // Idle connections to providers take some too.
    let limit = system::raise_open_files(3 * MOST_CONNECTIONS);
    (limit.saturating_sub(SPARE_DESCRIPTORS) / (1 + usize::from(sends))).clamp(1, MOST_CONNECTIONS)
}

pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    most_connections: usize,
    client_timeout: Duration,
    stop: impl Future<Output = ()>,
) {
    let places = Arc::new(Semaphore::new(most_connections));
    let (stopping, crowded) = (watch::Sender::new(()), watch::Sender::new(()));
    let accept = async {
        loop {
            // This `accept` waits out errors, such as a lack of file descriptors.
            let (stream, _) = Listener::accept(&mut listener).await;
            let place = loop {
                match timeout(CROWDED_AFTER, Arc::clone(&places).acquire_owned()).await {
                    Ok(place) => break place.ok(),
                    Err(_) => crowded.send_replace(()),
                }
            };
            let (stopping, crowded) = (stopping.subscribe(), crowded.subscribe());
            spawn_connection(stream, place, router.clone(), client_timeout, stopping, crowded);
        }
    };
    select! {
        () = accept => {}
        () = stop => {}
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}

/// Neither generic nor `async`, so that hyper is compiled here and not in the caller's crate.
fn spawn_connection(
    stream: TcpStream,
    place: Option<OwnedSemaphorePermit>,
    router: Router,
    client_timeout: Duration,
    stopping: watch::Receiver<()>,
    crowded: watch::Receiver<()>,
) {
    tokio::spawn(async move {
        serve_connection(stream, router, client_timeout, stopping, crowded).await;
        drop(place);
    });
}

/// When the client hangs up, hyper drops the handler or its stream, and so the upstream call.
async fn serve_connection(
    mut stream: TcpStream,
    router: Router,
    client_timeout: Duration,
    mut stopping: watch::Receiver<()>,
    mut crowded: watch::Receiver<()>,
) {
    // With Nagle's algorithm, streamed events would only come later.
    let _ = stream.set_nodelay(true);
    let mut timed = TimeoutStream::new(&mut stream);
    timed.set_write_timeout(Some(client_timeout));
    let (router, has_asked) = (TowerToHyperService::new(router), AtomicBool::new(false));
    let service = service_fn(|request| {
        has_asked.store(true, Relaxed);
        router.call(request)
    });
    let mut must_make_room = false;
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(client_timeout)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(Box::pin(timed)), service)
        );
        loop {
            select! {
                biased;
                ended = connection.as_mut() => if ended.is_err() { return } else { break },
                _ = stopping.changed() => {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                    return;
                }
                // A client that has yet to ask would lose its request.
                Ok(()) = crowded.changed(), if !must_make_room => if has_asked.load(Relaxed) {
                    must_make_room = true;
                    connection.as_mut().graceful_shutdown();
                },
            }
        }
    }
    // To close on a client that is still sending a refused body would reset the connection, and
    // the client would never read why it was refused.
    drop(stopping);
    let mut unread = vec![0; BUFFER_BYTES / 2];
    let drained = async {
        // A client that keeps an idle connection may never notice that it was closed.
        let patience = if must_make_room { CROWDED_AFTER } else { client_timeout };
        while let Ok(Ok(1..)) = timeout(patience, stream.read(&mut unread)).await {}
    };
    let _ = timeout(client_timeout, drained).await;
}
