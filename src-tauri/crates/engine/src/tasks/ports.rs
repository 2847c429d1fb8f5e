//! The loopback ports that a command names, and whether something listens on them.

use regex::Regex;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NamedPort {
    pub number: u16,
    /// Part of a URL, so the command surely calls it and does not open it.
    pub in_url: bool,
}

pub(crate) fn named_in(script: &str) -> Vec<NamedPort> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let host = r"(?:\blocalhost|\b127\.\d+\.\d+\.\d+|\b0\.0\.0\.0|\[::1\])";
        Regex::new(&format!(r"(?i-u)(://)?{host}(?:[:/]| +(?:-p *|--port[ =])?)(\d{{2,5}})\b"))
            .expect("it is valid")
    });
    let ports = ADDRESS.captures_iter(script).filter_map(|found| {
        Some(NamedPort { number: found.get(2)?.as_str().parse().ok()?, in_url: found.get(1).is_some() })
    });
    ports.collect()
}

/// Asks the kernel where it can: a trial connection would use up a server that accepts only one.
pub(super) fn is_listening(port: u16) -> bool {
    let Ok(table) = std::fs::read_to_string("/proc/net/tcp") else {
        let hosts = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
        return hosts.into_iter().any(|host| {
            TcpStream::connect_timeout(&(host, port).into(), Duration::from_millis(200)).is_ok()
        });
    };
    has_listener(&table, port)
        || std::fs::read_to_string("/proc/net/tcp6").is_ok_and(|table| has_listener(&table, port))
}

fn has_listener(table: &str, port: u16) -> bool {
    const LISTENING: &str = "0A";
    let port = format!(":{port:04X}");
    table.lines().any(|row| {
        let mut columns = row.split_whitespace();
        columns.nth(1).is_some_and(|local| local.ends_with(&port)) && columns.nth(1) == Some(LISTENING)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_ports_are_found() {
        let script = "curl http://localhost:3000/a [::1]:81 example.test:99; nc 127.0.0.1 4000; psql -h localhost -p 5432";
        let found: Vec<_> = named_in(script).iter().map(|port| (port.number, port.in_url)).collect();
        assert_eq!(found, [(3000, true), (81, false), (4000, false), (5432, false)]);
    }

    #[test]
    fn a_listener_is_seen_without_being_called() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        assert!(is_listening(listener.local_addr().unwrap().port()));
        assert!(listener.accept().is_err());
    }
}
