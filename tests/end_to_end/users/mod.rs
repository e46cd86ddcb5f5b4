//! Each of the three users does their whole job in Chromium. Every page that they pass is audited.

mod client;
mod designer;
mod engineer;

use anyhow::Result;

use crate::support::Browser;

const WITH_PICTURES: [(&str, &str); 1] = [("ROOMGATE_QUEUES", "gate,pictures")];
/// The camera jumps instead of flying, which saves drawing many frames without a graphics card.
const CALM: [&str; 1] = ["--force-prefers-reduced-motion"];

impl Browser {
    /// Fills in the fields of these names, and sends their form.
    async fn submit(&self, within: &str, fields: &[(&str, &str)]) -> Result<()> {
        for (name, value) in fields {
            self.fill(&format!("{within} [name={name}]"), value).await?;
        }
        self.click(&format!("{within} button[type=submit]"), "").await
    }

    /// What a dialog shows once.
    async fn secret(&self) -> Result<String> {
        self.value("dialog[open] .secret input").await
    }

    async fn sees_in_address(&self, text: &str) -> Result<String> {
        self.until(text, async || Ok(Some(self.address().await?).filter(|address| address.contains(text)))).await
    }
}
