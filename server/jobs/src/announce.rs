//! Sends the digest to a webhook and by e-mail. Their URLs hold secrets, so no error quotes them.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use api::Digest;
use gate_core::report::{counted, plain};
use lettre::message::header::ContentType;
use lettre::message::{Mailbox, MessageBuilder};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use serde_json::json;
use store::Channel;

const PATIENCE: Duration = Duration::from_secs(30);
/// In each section of the text. The page has them all.
const MOST_ROOMS: usize = 30;

pub struct Announcer {
    /// The portal's, without a slash at its end.
    url: String,
    webhook: Option<reqwest::Url>,
    mail: Option<(AsyncSmtpTransport<Tokio1Executor>, MessageBuilder)>,
}

impl Announcer {
    pub fn new(
        url: &str,
        webhook: Option<&str>,
        smtp: Option<&str>,
        from: Option<&str>,
        to: &[String],
    ) -> Result<Self> {
        let is_web = |url: &reqwest::Url| matches!(url.scheme(), "http" | "https");
        let webhook = webhook
            .map(|text| text.parse().ok().filter(is_web).context("--webhook is not an http(s) URL"))
            .transpose()?;
        ensure!(smtp.is_some() != to.is_empty(), "e-mail needs both --smtp and --mail-to");
        let mailbox =
            |text: &str| text.trim().parse::<Mailbox>().map_err(|_| anyhow!("{text:?} is not an e-mail address"));
        let mail = smtp.map(|smtp| {
            let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(smtp)
                .map_err(|_| anyhow!("--smtp is not an smtp:// or smtps:// URL"))?;
            let url = reqwest::Url::parse(smtp)?;
            let is_protected =
                url.scheme() == "smtps" || url.query_pairs().any(|(key, value)| key == "tls" && value == "required");
            let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
            ensure!(
                url.password().is_none() || is_protected || is_local,
                "--smtp would send its password unencrypted; use smtps:// or add ?tls=required"
            );
            let mut message = Message::builder().from(mailbox(from.unwrap_or(&to[0]))?).header(ContentType::TEXT_PLAIN);
            for address in to {
                message = message.to(mailbox(address)?);
            }
            Ok((transport.timeout(Some(PATIENCE)).build(), message))
        });
        Ok(Self { url: url.into(), webhook, mail: mail.transpose()? })
    }

    pub(crate) fn channels(&self) -> Vec<Channel> {
        [self.webhook.as_ref().map(|_| Channel::Webhook), self.mail.as_ref().map(|_| Channel::Mail)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn link(&self, digest: &Digest) -> String {
        format!("{}/nights/{}", self.url, digest.night.id)
    }

    fn text(&self, digest: &Digest) -> String {
        let Digest { rooms, passed, failed, improved, .. } = digest;
        let mut text = format!(
            "{}\n{}: {passed} pass, {failed} fail, {improved} improved.\n",
            digest.headline(),
            counted(*rooms, "room")
        );
        for (title, lines) in digest.sections().into_iter().filter(|(_, lines)| !lines.is_empty()) {
            _ = writeln!(text, "\n{title}");
            for line in lines.iter().take(MOST_ROOMS) {
                _ = writeln!(text, "- {} / {}", plain(&line.project_name), plain(&line.room_name));
                for detail in line.details() {
                    _ = writeln!(text, "    {}", plain(&detail));
                }
            }
            if lines.len() > MOST_ROOMS {
                _ = writeln!(text, "- and {} more", lines.len() - MOST_ROOMS);
            }
        }
        format!("{text}\n{}\n", self.link(digest))
    }

    pub(crate) async fn send(&self, channel: Channel, digest: &Digest) -> Result<()> {
        match (channel, &self.webhook, &self.mail) {
            (Channel::Webhook, Some(url), _) => {
                // Chat services show `text`, and would take `<!channel>` in a room's name as a command.
                let text = self.text(digest).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                let client =
                    reqwest::Client::builder().timeout(PATIENCE).redirect(reqwest::redirect::Policy::none()).build()?;
                let sent = client
                    .post(url.clone())
                    .json(&json!({"text": text, "url": self.link(digest), "digest": digest}))
                    .send()
                    .await;
                let status =
                    sent.map_err(reqwest::Error::without_url).context("the webhook could not be reached")?.status();
                ensure!(status.is_success(), "the webhook answered {status}");
            }
            (Channel::Mail, _, Some((transport, message))) => {
                let message = message.clone().date_now().message_id(Some(format!("<{}@roomgate>", digest.night.id)));
                let message = message.subject(format!("roomgate: {}", digest.headline())).body(self.text(digest))?;
                transport.send(message).await.context("the e-mail could not be sent")?;
            }
            _ => {}
        }
        Ok(())
    }
}
