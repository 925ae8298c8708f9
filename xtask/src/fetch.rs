//! Downloading the reference corpus, which carries no licence for us to pass it on.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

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
    let fetch = || download(&agent(proxy()?), ADDRESS, &FILES, dir);
    fetch().map_err(|error| {
        let files: String =
            FILES.iter().map(|file| format!("\n  {ADDRESS}/{}", file.path)).collect();
        anyhow!(
            "{error:#}\n\nTo do without --fetch, save these files in one folder, and run \
             `cargo xtask pipeline --data FOLDER`:{files}"
        )
    })
}

/// The proxy that the environment names. ureq alone would go round one that it cannot parse.
fn proxy() -> Result<Option<Proxy>> {
    let names = ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy"];
    for (name, address) in names.iter().filter_map(|name| Some((name, env::var(name).ok()?))) {
        ensure!(
            address.is_empty() || Proxy::new(&address).is_ok(),
            "${name} is not a proxy's address"
        );
    }
    Ok(Proxy::try_from_env())
}

/// A client that trusts what the system does, as it must behind a company's gateway.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum keys, which public, pinned files do not need"
)]
fn agent(proxy: Option<Proxy>) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder().timeout_global(Some(Duration::from_secs(120)));
    config.tls_config(tls.build()).proxy(proxy).build().into()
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
    let fetch = |file: &Pinned| {
        let url = format!("{address}/{}", file.path);
        eprintln!("Fetching {url}");
        let get = || file.check(agent.get(&url).call()?.body_mut().read_to_vec()?);
        get().with_context(|| format!("cannot fetch {url}"))
    };
    // Nothing touches the disk until the slow part is over, so an interruption leaves nothing.
    let contents = files.iter().map(fetch).collect::<Result<Vec<_>>>()?;
    let stage = tempfile::tempdir_in(dir.parent().context("the corpus needs a parent folder")?)?;
    let staged = stage.path().join("corpus");
    fs::create_dir(&staged)?;
    for (file, bytes) in files.iter().zip(contents) {
        fs::write(staged.join(file.name()), bytes)?;
    }
    Ok(fs::rename(staged, dir)?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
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
        download(&agent(None), &address, &files, dir)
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
    fn a_socks_proxy_is_not_bypassed() {
        let [proxy, server] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let via = Proxy::new(&format!("socks5://{}", proxy.local_addr().unwrap())).unwrap();
        // It answers in the server's place. The server itself never does.
        thread::spawn(move || {
            let (mut stream, _) = proxy.accept().unwrap();
            for reply in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0], GOOD.as_bytes()] {
                assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
                stream.write_all(reply).unwrap();
            }
        });
        let parent = tempfile::tempdir().unwrap();
        let (address, dir) =
            (format!("http://{}", server.local_addr().unwrap()), parent.path().join("corpus"));
        download(&agent(Some(via)), &address, &[Pinned { path: "a.csv", sha256: ABC }], &dir)
            .unwrap();
        assert_eq!(fs::read(dir.join("a.csv")).unwrap(), b"abc");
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
