fn main() {
    println!("cargo::rerun-if-changed=src/text/tokens/build.rs");
}
