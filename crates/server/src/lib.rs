//! The willfit HTTP service.
