//! Prepares each vocabulary's tables, so that the library uses them in place.

#[cfg(feature = "claude")]
mod claude;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "claude")]
    claude::prepare(std::path::Path::new(&std::env::var("OUT_DIR")?))?;
    Ok(())
}
