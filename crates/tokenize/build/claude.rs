//! Prepares the tables of the Claude vocabularies.

pub(crate) fn prepare(_out: &std::path::Path) -> Result<(), Box<dyn std::error::Error>> {
    Ok(())
}
