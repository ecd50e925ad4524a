//! Count, check, route and send LLM requests from the command line.
