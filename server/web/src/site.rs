//! The address under which the server is known, and which others it answers to.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, ensure};
use api::Link;
use store::Minted;
use url::{Host, Url};

pub struct Site {
    url: Url,
    is_public: bool,
}

impl Site {
    pub fn new(public_url: Option<&str>, mut listening: SocketAddr) -> Result<Self> {
        // Browsers refuse to open the address that means "every interface".
        if listening.ip().is_unspecified() {
            listening.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let url = Url::parse(&public_url.map_or(format!("http://{listening}"), Into::into)).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("--public-url is a URL such as https://rooms.example.com")?;
        ensure!(
            url[url::Position::BeforePath..] == *"/" && url.username().is_empty(),
            "--public-url has only a scheme, a host and a port"
        );
        Ok(Self { url, is_public: public_url.is_some() })
    }

    /// Without a slash at its end.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The secret follows `#`, so browsers put it in no request line, and no proxy logs it.
    pub fn entry_url(&self, secret: &str) -> String {
        format!("{}/enter#{secret}", self.origin())
    }

    pub(crate) fn link(&self, url: String, minted: Minted) -> Link {
        Link { id: minted.id, url, expires_at: minted.expires_at.unwrap_or_default(), warning: self.warning() }
    }

    pub(crate) fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// With a public URL, a peer on this machine is taken to be the proxy.
    pub(crate) fn is_proxy(&self, peer: IpAddr) -> bool {
        self.is_public && peer.to_canonical().is_loopback()
    }

    /// A name that is not ours may be an attacker's, pointed at this machine. A bare address cannot be.
    pub(crate) fn answers_to(&self, host_header: &str) -> bool {
        Url::parse(&format!("http://{host_header}")).is_ok_and(|asked| match asked.host() {
            Some(Host::Domain(name)) => name == "localhost" || Some(name) == self.url.host_str(),
            address => address.is_some(),
        })
    }

    pub(crate) fn is_own_origin(&self, origin: &str, host_header: &str) -> bool {
        origin == self.origin() || origin.strip_prefix("http://") == Some(host_header)
    }

    fn warning(&self) -> Option<String> {
        const HERE: &str = "This link works only on the computer that runs roomgate. No phone can open it.";
        const NEARBY: &str = "This link works only inside your own network. A phone elsewhere cannot open it.";
        let reach = match self.url.host()? {
            Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => HERE,
            Host::Domain(name)
                if !name.contains('.')
                    || [".local", ".lan", ".internal", ".home.arpa"].iter().any(|end| name.ends_with(end)) =>
            {
                NEARBY
            }
            Host::Ipv4(address) if address.is_loopback() || address.is_unspecified() => HERE,
            Host::Ipv4(address) if address.is_private() || address.is_link_local() => NEARBY,
            Host::Ipv6(address) if address.is_loopback() => HERE,
            Host::Ipv6(address) if address.is_unique_local() || address.is_unicast_link_local() => NEARBY,
            _ if self.is_https() => return None,
            _ => "This link is not encrypted, so others on the way could read it.",
        };
        Some(format!("{reach} Starting the server with --public-url and an HTTPS address changes that."))
    }
}
