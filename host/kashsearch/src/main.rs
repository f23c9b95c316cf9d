//! The `kashsearch` program.

fn main() -> std::process::ExitCode {
    kashsearch::cli::main()
}
