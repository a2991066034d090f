fn main() -> std::process::ExitCode {
    planetoid::run()
}
