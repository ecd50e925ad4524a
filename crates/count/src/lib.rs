//! Predicts the input tokens that an LLM provider will bill for a request.
