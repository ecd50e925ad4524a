//! Asks LLM providers which models they serve.
