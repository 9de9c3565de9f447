fn main() {
    // The theme is built into the binary, and Cargo would not otherwise notice a new file in it.
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=static");
}
