//! Know an LLM request's tokens, fit, cost and best model before it is sent.
