fn main() {
    // The demo is embedded, and the macro that does so cannot tell cargo about new files.
    println!("cargo::rerun-if-changed=../../../demo");
}
