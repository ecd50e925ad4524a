pub(crate) fn pack(_shell: &xshell::Shell, _check: bool) -> anyhow::Result<()> {
    Ok(())
}
