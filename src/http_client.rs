//! What locum's HTTP clients share.

use std::error::Error;
use std::net::IpAddr;

use reqwest::{Client, ClientBuilder};
use url::Url;

/// Whether a host's name or address is this machine's own.
pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// A client that stays with the server at this address, as another must not get its credentials.
pub(crate) fn client_for(url: &Url) -> ClientBuilder {
    let mut builder = Client::builder().redirect(reqwest::redirect::Policy::none());
    // A slim container has no certificates to load.
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    if url.host_str().is_some_and(is_loopback) { builder.no_proxy() } else { builder }
}

/// What lies at the bottom of an error, without the URL.
pub(crate) fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
