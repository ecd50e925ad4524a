//! LLM provider bodies to and from willfit's types.
