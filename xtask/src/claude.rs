pub(crate) fn pack(_shell: &xshell::Shell, _check: bool) -> anyhow::Result<()> {
    Ok(())
}
pub(crate) fn prepare_references(
    _shell: &xshell::Shell,
    _out: &std::path::Path,
) -> anyhow::Result<()> {
    Ok(())
}
