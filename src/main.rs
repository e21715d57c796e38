fn main() -> std::process::ExitCode {
    eyewall::run_command_line()
}
