//! Drives the real `willfit` executable.

mod online;
mod support;
