//! Tells the crates that depend on this one where its source is, as `DEP_BACKLOT_TRANSPORT_SOURCE`.

fn main() {
    let source = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this for build scripts");
    println!("cargo::metadata=source={source}");
    println!("cargo::rerun-if-changed=build.rs");
}
