fn main() {
    // The extension is embedded, and `include_dir` cannot tell cargo so.
    println!("cargo::rerun-if-changed=../../exporter_blender");
}
