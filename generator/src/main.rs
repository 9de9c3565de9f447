fn main() -> std::process::ExitCode {
    clusterbook::run()
}
