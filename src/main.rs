fn main() -> std::process::ExitCode {
    plumb64::cli::main()
}
