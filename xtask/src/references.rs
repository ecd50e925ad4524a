pub(crate) fn prepare(_shell: &xshell::Shell, _out: &std::path::Path) -> anyhow::Result<()> {
    Ok(())
}
