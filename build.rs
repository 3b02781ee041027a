//! Embeds the manifest that tells Windows to open no console for a double-click.

const MANIFEST: &str = "assets/plenum.manifest";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={MANIFEST}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        embed_manifest::embed_manifest_file(MANIFEST)?;
    }
    Ok(())
}
