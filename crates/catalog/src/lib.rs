//! Limits, capabilities and prices of LLMs, with id resolution.
