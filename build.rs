//! Gives the Windows program its icon and version, and the manifest that opens no console for a double-click.

const MANIFEST: &str = "assets/plenum.manifest";
const ICON: &str = "assets/icon.ico";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={MANIFEST}");
    println!("cargo::rerun-if-changed={ICON}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let mut resource = winresource::WindowsResource::new();
        resource.set("ProductName", "Plenum").set("FileDescription", "Plenum");
        resource.set_icon(ICON).set_manifest_file(MANIFEST).compile()?;
    }
    Ok(())
}
