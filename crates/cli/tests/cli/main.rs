//! Drives the real `willfit` executable.

mod online;
mod local;
mod serve;
mod support;
