use willfit_core::{RequestKind, Result};

use crate::{json::Patch, render::Job};

pub(super) fn for_sending(body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
    let request = job.request;
    body.set("model", job.model())?;
    // Left to itself, Ollama streams, cuts a long prompt in silence, and picks its own window.
    if request.kind != RequestKind::Embeddings {
        body.set("stream", job.target.stream)?;
    }
    body.set("truncate", request.truncation)?;
    let window = request.window.or(job.target.model.facts.limits.context_window.map(u64::from));
    for (name, limit) in [("num_ctx", window), ("num_predict", job.cap())] {
        if let Some(limit) = limit {
            body.edit("options", |options| options.set(name, limit))?;
        }
    }
    Ok(())
}
