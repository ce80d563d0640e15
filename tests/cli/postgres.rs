//! A PostgreSQL of a test's own, on a socket in a scratch folder.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use crate::support::text;

pub struct Postgres(tempfile::TempDir);

impl Postgres {
    pub fn start() -> Self {
        let server = Self(tempfile::tempdir().unwrap());
        std::fs::set_permissions(server.0.path(), PermissionsExt::from_mode(0o777)).unwrap();
        assert!(server.run("initdb", &["--no-sync", "--auth=trust", "--username=hub", "--encoding=UTF8"]));
        let options = format!("-c listen_addresses= -k {}", text(server.0.path()));
        assert!(server.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options]));
        server
    }

    pub fn url(&self) -> String {
        format!("postgres://hub@localhost/postgres?host={}", text(self.0.path()))
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        // Debian keeps the server's programs off the path.
        let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let program = versions.map(|version| version.path().join("bin").join(program)).max().unwrap_or(program.into());
        // It refuses to run as root.
        let as_user: &[&str] =
            if self.0.path().metadata().unwrap().uid() == 0 { &["runuser", "-u", "nobody", "--"] } else { &[] };
        let mut command = Command::new("env");
        command
            .args(as_user)
            .arg(program)
            .args(arguments)
            .current_dir(self.0.path())
            .env("PGDATA", self.0.path().join("data"));
        command.stdout(std::process::Stdio::null()).status().is_ok_and(|status| status.success())
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }
}
