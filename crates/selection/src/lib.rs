//! Fit, cost, model selection and trimming for LLM requests.
