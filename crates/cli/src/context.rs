//! What every command starts from.

use std::path::PathBuf;

use willfit::{Config, Engine, Result, Route};

use crate::{args::AfterArgs, exit::Fault, input::Input, output::Output};

pub(crate) struct Context {
    config: Option<PathBuf>,
    pub(crate) out: Output,
}

impl Context {
    pub(crate) fn new(config: Option<PathBuf>, out: Output) -> Self {
        Self { config, out }
    }

    /// Reads the configuration, and prints its warnings.
    pub(crate) fn config(&self) -> Result<Config> {
        let config = self.config.as_ref().map_or_else(Config::of_user, Config::from_file)?;
        config.warnings.iter().for_each(|warning| self.out.warn(warning));
        Ok(config)
    }

    pub(crate) fn engine(&self) -> Result<Engine> {
        Engine::with_user_store(self.config()?)
    }

    /// The engine, counting on from an earlier bill if the flags give one.
    pub(crate) fn engine_after(&self, args: &AfterArgs, route: &Route) -> Result<Engine, Fault> {
        let engine = self.engine()?;
        let (Some(path), Some(billed)) = (&args.after, args.billed) else { return Ok(engine) };
        Ok(engine.after(Input::new(Some(path)).request(&engine, route)?, route, billed)?)
    }
}
