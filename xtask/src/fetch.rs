//! Downloading the reference corpus, which carries no licence for us to pass it on.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use ureq::Agent;

const ADDRESS: &str = "https://raw.githubusercontent.com/YasamanJafari/\
    PoetClassifier-HafezAndSaadi-/3ee69af63971730f9c22747ab2f2bd78541d48db";

const FILES: [Pinned; 3] = [
    Pinned {
        path: "Data/train_test.csv",
        sha256: "c8c1bbd46f3704abc97a2adf5fea32f9c6ea2d61e2cbad1d1de4af9be2319c70",
    },
    Pinned {
        path: "Data/evaluate.csv",
        sha256: "976ebfdb919bdcaa3156d69a168bcd4991f81f58fed6aacaf01868f028509fd4",
    },
    Pinned {
        path: "output.csv",
        sha256: "9b3b566c477ad9be23abc701c5f4814295d3e7e7eb8c3db54e5382fe653c77d4",
    },
];

/// Downloads the reference corpus into `dir`, whole or not at all, unless it is there already.
pub fn reference_corpus(dir: &Path) -> Result<()> {
    let config = Agent::config_builder().timeout_global(Some(Duration::from_secs(120)));
    download(&config.build().into(), ADDRESS, &FILES, dir)
}

struct Pinned {
    path: &'static str,
    sha256: &'static str,
}

impl Pinned {
    fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    fn check(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let found = format!("{:x}", Sha256::digest(&bytes));
        ensure!(found == self.sha256, "its SHA-256 is {found}, not {}", self.sha256);
        Ok(bytes)
    }
}

fn download(agent: &Agent, address: &str, files: &[Pinned], dir: &Path) -> Result<()> {
    // A folder that differs may hold somebody's edits, so it is never replaced.
    if dir.exists() {
        return files.iter().try_for_each(|file| {
            let path = dir.join(file.name());
            let check = || file.check(fs::read(&path)?).map(drop);
            check().with_context(|| {
                format!("{} is not the published file; move its folder away", path.display())
            })
        });
    }
    let stage = tempfile::tempdir_in(dir.parent().context("the corpus needs a parent folder")?)?;
    let staged = stage.path().join("corpus");
    fs::create_dir(&staged)?;
    for file in files {
        let url = format!("{address}/{}", file.path);
        eprintln!("Fetching {url}");
        let get = || file.check(agent.get(&url).call()?.body_mut().read_to_vec()?);
        let bytes = get().with_context(|| format!("cannot fetch {url}"))?;
        fs::write(staged.join(file.name()), bytes)?;
    }
    Ok(fs::rename(staged, dir)?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const GOOD: &str = "HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nabc";

    /// Fetches two files from a loopback server that gives these replies and no more.
    fn fetch(dir: &Path, replies: Vec<&'static str>) -> Result<()> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let address = format!("http://{}", listener.local_addr()?);
        thread::spawn(move || {
            for reply in replies {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                stream.write_all(reply.as_bytes()).unwrap();
            }
        });
        let files = ["Data/a.csv", "b.csv"].map(|path| Pinned { path, sha256: ABC });
        let agent = Agent::config_builder().proxy(None).build().into();
        download(&agent, &address, &files, dir)
    }

    #[test]
    fn good_files_arrive_and_are_not_fetched_twice() {
        let parent = tempfile::tempdir().unwrap();
        let dir = parent.path().join("corpus");
        fetch(&dir, vec![GOOD, GOOD]).unwrap();
        fetch(&dir, vec![]).unwrap();
        assert_eq!(fs::read(dir.join("a.csv")).unwrap(), b"abc");
        assert_eq!(fs::read(dir.join("b.csv")).unwrap(), b"abc");
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_truncated_altered_or_missing_file_leaves_nothing() {
        for (reply, cause) in [
            ("HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nab", "disconnected"),
            ("HTTP/1.0 200 OK\r\n\r\nab", "SHA-256"),
            ("HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nabd", "SHA-256"),
            ("HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"),
        ] {
            let parent = tempfile::tempdir().unwrap();
            let error = fetch(&parent.path().join("corpus"), vec![GOOD, reply]).unwrap_err();
            assert!(error.to_string().ends_with("/b.csv"), "{error:#}");
            assert!(error.root_cause().to_string().contains(cause), "{error:#}");
            assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn an_edited_copy_is_reported_and_kept() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("a.csv"), "mine").unwrap();
        let error = fetch(dir.path(), vec![]).unwrap_err();
        assert!(error.to_string().contains("a.csv is not the published file"), "{error:#}");
        assert_eq!(fs::read(dir.path().join("a.csv")).unwrap(), b"mine");
    }
}
