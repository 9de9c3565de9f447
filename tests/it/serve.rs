//! The preview server, through plain HTTP on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Folder, assert_contains, assert_lacks, between, cluster_file, clusterbook};

const PATIENCE: Duration = Duration::from_secs(60);
/// Long enough for two timed scans.
const IDLE: Duration = Duration::from_millis(2300);

struct Server {
    child: Child,
    port: u16,
    lines: Receiver<String>,
}

impl Server {
    fn start(site: &Folder, port: u16) -> Self {
        let mut command = clusterbook(site.path());
        command.args(["serve", "--port", &port.to_string()]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut server = Self { child, port, lines };
        let address = std::iter::repeat_with(|| server.next_line()).find(|line| line.contains("http://")).unwrap();
        server.port = between(&address, "http://127.0.0.1:", "/").parse().unwrap();
        server
    }

    #[track_caller]
    fn next_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// The server prints its line just before it swaps the site in, so this asks it to confirm.
    #[track_caller]
    fn after(&self, change: impl FnOnce()) -> serde_json::Value {
        let status = |query: String| -> serde_json::Value {
            let response = self.get(&format!("/__clusterbook/status{query}"));
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
        };
        let before = status(String::new());
        change();
        self.next_line();
        status(format!("?after={}", before["version"]))
    }

    fn get(&self, path: &str) -> String {
        request(self.port, path, "localhost")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn request(port: u16, path: &str, host: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

/// Saves as careful editors do, by renaming a temporary file over the old one.
fn save(site: &Folder, name: &str, text: &str) {
    site.write(".saving", text);
    fs::rename(site.join(".saving"), site.join(name)).unwrap();
}

fn site() -> Folder {
    Folder::site(&[("content/index.md", "# Home\n"), ("content/a.md", "First\n")])
}

#[test]
fn each_save_is_one_rebuild_and_requests_meanwhile_always_succeed() {
    let site = site();
    let server = Server::start(&site, 0);
    let (stop, stopped) = mpsc::channel::<()>();
    let port = server.port;
    let reader = thread::spawn(move || {
        while stopped.recv_timeout(Duration::from_millis(2)) == Err(mpsc::RecvTimeoutError::Timeout) {
            assert_contains(&request(port, "/a/", "localhost"), "HTTP/1.1 200");
        }
    });
    for text in ["Second", "Third!"] {
        server.after(|| save(&site, "content/a.md", text));
        assert_contains(&server.get("/a/"), text);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("nobody@host.123", site.join("content/.#a.md")).unwrap();
    assert_eq!(server.lines.recv_timeout(IDLE).ok(), None);
    drop(stop);
    reader.join().unwrap();
    assert!(!site.join("public").exists());
}

/// Writing through a hard link elsewhere tells the watched folder nothing, just as a write from an NFS client does.
#[test]
fn a_change_that_sends_no_event_is_still_seen() {
    let (site, elsewhere) = (site(), Folder::with(&[]));
    fs::hard_link(site.join("content/a.md"), elsewhere.join("a.md")).unwrap();
    let server = Server::start(&site, 0);
    server.after(|| fs::File::options().append(true).open(elsewhere.join("a.md")).unwrap().write_all(b"More").unwrap());
    assert_contains(&server.get("/a/"), "More");
}

/// `rsync` and `cp -p` leave such a file.
#[cfg(unix)]
#[test]
fn a_page_that_keeps_its_size_and_its_old_time_is_read_again() {
    let site = site();
    let save_as_old = |text: &str| {
        let mut file = fs::File::create(site.join("new.md")).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        fs::rename(site.join("new.md"), site.join("content/a.md")).unwrap();
    };
    save_as_old("Before");
    let server = Server::start(&site, 0);
    server.after(|| save_as_old("After!"));
    assert_contains(&server.get("/a/"), "After!");
}

#[test]
fn an_error_keeps_the_last_good_site_until_it_is_mended() {
    let site = site();
    let server = Server::start(&site, 0);
    let broken = server.after(|| save(&site, "content/a.md", "Second {{ nope }}\n"));
    assert_contains(broken["errors"][0].as_str().unwrap(), "content/a.md:1");
    assert_ne!(broken["good"], broken["version"]);
    assert_contains(&server.get("/a/"), "First");
    let mended = server.after(|| save(&site, "content/a.md", "Second\n"));
    assert_eq!((&mended["good"], &mended["errors"]), (&mended["version"], &serde_json::json!([])));
    assert_contains(&server.get("/a/"), "Second");
}

#[test]
fn a_site_that_starts_broken_is_served_once_mended() {
    let site = Folder::site(&[("content/index.md", "{{ nope }}")]);
    let server = Server::start(&site, 0);
    assert_contains(&server.get("/"), "live.js");
    server.after(|| save(&site, "content/index.md", "Mended"));
    assert_contains(&server.get("/"), "Mended");
}

#[test]
fn after_any_kind_of_change_the_preview_equals_a_fresh_build() {
    let site = Folder::site(&[
        ("content/index.md", "{% for each in clusters %}{{ each.name }} {{ each.source.as_of }}{% endfor %}\n"),
        ("content/oak/cluster.toml", &cluster_file("Oak")),
        ("content/oak/index.md", "# {{ cluster.name }}\n\n--8<-- \"notes/part.md\"\n"),
        ("content/oak/b.md", "# B\n"),
        ("content/about.md", "# About\n"),
        ("notes/part.md", "Part one\n"),
        ("templates/partials/footer.html", "Footer one"),
        ("static/css/zz.css", "a{}"),
    ]);
    let server = Server::start(&site, 0);
    let stylesheet_hash = regex_lite::Regex::new(r"\.css\?v=\w+").unwrap();
    for (name, text) in [
        ("content/oak/cluster.toml", cluster_file("Oak").replace("2026", "2025").as_str()),
        ("content/oak/cluster.toml", &cluster_file("Great Oak")),
        ("content/oak/b.md", "# Renamed\n"),
        ("content/oak/new.md", "# New\n"),
        ("notes/part.md", "Part two\n"),
        ("templates/partials/footer.html", "Footer two"),
        ("static/css/zz.css", "b{}"),
        ("clusterbook.toml", "schema = 1\ntitle = \"Other\"\n"),
    ] {
        server.after(|| save(&site, name, text));
        site.run(&["build"]).expect_status(0);
        for url in ["", "about/", "oak/", "oak/b/"] {
            let built = site.read(&format!("public/{url}index.html"));
            let built = stylesheet_hash.replace_all(&built, ".css");
            assert_contains(&server.get(&format!("/{url}")), built.split_once("</body>").unwrap().0);
        }
        for file in ["theme/theme.css", "embed/v1/oak/cluster.json", "search/index.json", "llms.txt"] {
            assert_contains(&server.get(&format!("/{file}")), &site.read(&format!("public/{file}")));
        }
    }
}

#[test]
fn only_the_built_site_is_served_and_only_to_loopback_names() {
    let site = site();
    let server = Server::start(&site, 0);
    for host in ["localhost:9999", "127.0.0.1:1", "[::1]:8000", "docs.localhost"] {
        assert_contains(&request(server.port, "/a/", host), "HTTP/1.1 200");
    }
    for host in ["example.org", "localhost.example.org", "127.0.0.1.example.org"] {
        assert_contains(&request(server.port, "/a/", host), "HTTP/1.1 403");
    }
    for path in ["/clusterbook.toml", "/../clusterbook.toml", "/%2e%2e/clusterbook.toml", "/a/b/c/nope", "//a"] {
        let response = server.get(path);
        assert_contains(&response, "HTTP/1.1 404");
        assert_contains(&response, "Page not found");
        assert_lacks(&response, "schema");
    }
    assert_contains(&server.get("/a?x=1"), "location: /a/?x=1");
    assert_contains(&server.get("/theme/theme.css?v=1"), "content-type: text/css");
}

#[test]
fn a_taken_port_gives_way_to_the_next_free_one() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let site = site();
    let server = Server::start(&site, port);
    assert!((port + 1..port + 20).contains(&server.port));
    assert_contains(&server.get("/"), "HTTP/1.1 200");
}

#[test]
fn an_mkdocs_project_reloads_when_any_file_that_it_reads_changes() {
    let settings = "INHERIT: base.yml\nplugins: [awesome-pages, macros]\nmarkdown_extensions: [pymdownx.snippets]\n";
    let site = Folder::with(&[
        ("mkdocs.yml", settings),
        ("base.yml", "site_name: Old\n"),
        ("part.md", "Old\n"),
        ("docs/note.txt", "Old\n"),
        ("docs/index.md", "--8<-- \"part.md\"\n\n{% include 'note.txt' %}\n"),
        ("docs/guide/a.md", "A\n"),
    ]);
    let server = Server::start(&site, 0);
    for (file, key, word) in [
        ("base.yml", "site_name: ", "Renamed"),
        ("part.md", "", "Snipped"),
        ("docs/note.txt", "", "Included"),
        ("docs/guide/.pages", "title: ", "Retitled"),
    ] {
        server.after(|| save(&site, file, &format!("{key}{word}\n")));
        assert_contains(&server.get("/"), word);
    }
}
