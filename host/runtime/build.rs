//! Tells cargo of the folders that are embedded, since a file that is new in one would go unnoticed.

fn main() {
    for folder in ["plugins/dist", "sdk", "wit"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
