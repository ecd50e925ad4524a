//! What willfit's provider adapters share: HTTP, retries, streams and failure classes.
