//! Headless Chromium, driven as a user would.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use toolchain::{chromium, debian};

use super::Server;

const PATIENCE: Duration = Duration::from_secs(120);
/// WebGL without a graphics card, and no traffic but the test's.
const FLAGS: &str = "--headless --window-size=1200,800 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --force-device-scale-factor=1 --disable-dev-shm-usage --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

fn unless_stale<T>(outcome: Result<Option<T>, CmdError>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.is_stale_element_reference() => Ok(None),
        other => Ok(other?),
    }
}

pub struct Browser {
    pub client: Client,
    pub downloads: TempDir,
    session: String,
    driver: Server,
}

impl Browser {
    /// The portal, once it has started.
    pub async fn open(url: &str, extra_flags: &[&str]) -> Result<Self> {
        let browser = Self::visit(url, extra_flags).await?;
        browser.find(".app").await?;
        Ok(browser)
    }

    pub async fn visit(url: &str, extra_flags: &[&str]) -> Result<Self> {
        let programs = chromium::find_or_install()?;
        let driver = Server::spawn(Command::new(programs.driver).arg("--port=0"), |line| {
            Some(format!("127.0.0.1:{}", line.split_once("started successfully on port ")?.1.trim_end_matches('.')))
        })?;
        let as_root = debian::running_as_root().then_some("--no-sandbox");
        let flags: Vec<&str> = FLAGS.split_whitespace().chain(as_root).chain(extra_flags.iter().copied()).collect();
        let downloads = tempfile::tempdir()?;
        let preferences = json!({"download.default_directory": downloads.path()});
        let capabilities = [
            ("goog:chromeOptions".into(), json!({"binary": programs.browser, "args": flags, "prefs": preferences})),
            ("timeouts".into(), json!({"script": PATIENCE.as_millis() as u64})),
        ];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder.capabilities(capabilities.into_iter().collect()).connect(&driver.url()).await?;
        let session = client.session_id().await?.context("no session began")?;
        let browser = Self { client, downloads, session, driver };
        browser.client.goto(url).await?;
        Ok(browser)
    }

    pub async fn until<T>(&self, what: &str, mut probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(found) = probe().await? {
                return Ok(found);
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        bail!("waited in vain for {what}; the page says:\n{}", self.run("return document.body.innerText").await?)
    }

    pub async fn find(&self, css: &str) -> Result<Element> {
        self.until(css, async || Ok(self.client.find_all(Locator::Css(css)).await?.into_iter().next())).await
    }

    pub async fn count(&self, css: &str) -> Result<usize> {
        Ok(self.client.find_all(Locator::Css(css)).await?.len())
    }

    /// Waits until the first element that matches holds the text.
    pub async fn sees(&self, css: &str, text: &str) -> Result<()> {
        let script = "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])";
        let holds =
            async || Ok((self.client.execute(script, vec![css.into(), text.into()]).await? == true).then_some(()));
        self.until(&format!("{text:?} in {css}"), holds).await
    }

    pub async fn run(&self, script: &str) -> Result<Value> {
        Ok(self.client.execute(script, Vec::new()).await?)
    }

    /// The first visible and enabled element that matches and holds the text.
    pub async fn click(&self, css: &str, text: &str) -> Result<()> {
        let script = "const found = [...document.querySelectorAll(arguments[0])]
                .find((each) => each.checkVisibility() && !each.matches(':disabled') && each.textContent.includes(arguments[1]));
            found?.scrollIntoView({ block: 'center', behavior: 'instant' });
            return found ?? null";
        self.until(&format!("{text:?} in {css} to take a click"), async || {
            let found = self.client.execute(script, vec![css.into(), text.into()]).await?;
            let Some(id) = found.as_object().and_then(|found| found.values().next()?.as_str()) else { return Ok(None) };
            // The page may have drawn it again meanwhile.
            Ok(Element::from_element_id(self.client.clone(), id.to_owned().into()).click().await.ok())
        })
        .await
    }

    /// Acts on the first element that matches, and again if the page has drawn it anew meanwhile.
    async fn with<T>(&self, css: &str, act: impl AsyncFn(Element) -> Result<Option<T>, CmdError>) -> Result<T> {
        self.until(css, async || unless_stale(act(self.find(css).await?).await)).await
    }

    pub async fn text(&self, css: &str) -> Result<String> {
        self.with(css, async |element| element.text().await.map(Some)).await
    }

    pub async fn value(&self, css: &str) -> Result<String> {
        self.with(css, async |field| field.prop("value").await).await
    }

    pub async fn choose(&self, css: &str, value: &str) -> Result<()> {
        self.with(css, async |list| list.select_by_value(value).await.map(Some)).await
    }

    /// In the place of what the field holds.
    pub async fn fill(&self, css: &str, text: &str) -> Result<()> {
        self.with(css, async |field| {
            if !field.is_displayed().await? {
                return Ok(None);
            }
            field.clear().await?;
            field.send_keys(text).await.map(Some)
        })
        .await
    }

    /// To whatever has the focus.
    pub async fn press(&self, keys: &str) -> Result<()> {
        self.until(keys, async || unless_stale(self.client.active_element().await?.send_keys(keys).await.map(Some)))
            .await
    }

    /// Without its origin.
    pub async fn address(&self) -> Result<String> {
        Ok(super::text(&self.run("return location.pathname + location.search").await?))
    }

    async fn emulate(&self, command: &str, settings: Value) -> Result<()> {
        let url = format!("{}session/{}/goog/cdp/execute", self.driver.url(), self.session);
        let request = super::Api::nobody("")
            .http
            .post(url)
            .json(&json!({"cmd": format!("Emulation.{command}"), "params": settings}));
        Ok(request.send().await?.error_for_status().map(drop)?)
    }

    pub async fn become_a_phone(&self) -> Result<()> {
        self.emulate(
            "setDeviceMetricsOverride",
            json!({"width": 375, "height": 740, "deviceScaleFactor": 1, "mobile": true}),
        )
        .await
    }

    /// Fails if the page has crashed or is wider than the window, if a name has become markup, or if axe-core finds
    /// anything serious in light or in dark.
    pub async fn audit(&self, page: &str) -> Result<()> {
        let faults =
            "return [document.querySelector('#crash')?.textContent, document.querySelector('img[src=x]') && 'markup',
            document.documentElement.scrollWidth > screen.width && screen.width < 500 && 'too wide'].filter(Boolean)";
        ensure!(self.run(faults).await? == json!([]), "{page}: {}", self.run(faults).await?);
        if self.run("return !window.axe").await? == true {
            self.run(&std::fs::read_to_string(toolchain::node::modules()?.join("axe-core/axe.min.js"))?).await?;
        }
        let axe =
            "axe.run({ resultTypes: ['violations'], preload: false }).then(({ violations }) => arguments[0](violations
            .filter((each) => ['serious', 'critical'].includes(each.impact))
            .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html} ${node.failureSummary}`))))";
        for scheme in ["dark", "light"] {
            self.emulate("setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}))
                .await?;
            let violations = self.client.execute_async(axe, Vec::new()).await?;
            ensure!(violations == json!([]), "{page}, {scheme}: {violations:#}");
        }
        Ok(())
    }

    pub async fn choose_files(&self, input: &str, files: &[PathBuf]) -> Result<()> {
        let paths: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        self.with(input, async |input| input.send_keys(&paths.join("\n")).await.map(Some)).await
    }

    /// Presses the mouse at one place of the window and lets go at another.
    pub async fn drag(&self, from: [f64; 2], to: [f64; 2]) -> Result<()> {
        let go = |[x, y]: [f64; 2]| PointerAction::MoveTo { duration: None, x, y };
        let button = MOUSE_BUTTON_LEFT;
        let steps = [go(from), PointerAction::Down { button }, go(to), PointerAction::Up { button }];
        Ok(self
            .client
            .perform_actions(steps.into_iter().fold(MouseActions::new("mouse".into()), InputSource::then))
            .await?)
    }

    /// The places of the window where WebGL has drawn the red of an error.
    pub async fn highlights(&self) -> Result<Vec<[f64; 2]>> {
        self.find(".viewport.shown").await?;
        let veil = |value: &str| {
            format!(
                "for (const e of document.querySelectorAll('.viewport > :not(canvas), .detail, .closeup, .panel, .toast')) e.style.visibility = '{value}'"
            )
        };
        self.run(&veil("hidden")).await?;
        let png = self.client.screenshot().await?;
        self.run(&veil("")).await?;

        let is_red = |pixel: &image::Rgb<u8>| pixel[0] > 150 && pixel[0] / 2 > pixel[1] && pixel[2] > pixel[1];
        let picture = image::load_from_memory(&png)?.into_rgb8();
        Ok(picture
            .enumerate_pixels()
            .filter(|(.., pixel)| is_red(pixel))
            .map(|(x, y, _)| [x, y].map(f64::from))
            .collect())
    }
}

/// Ends Chromium also when a test fails, where nothing can be awaited. Killing the driver would leave it running.
impl Drop for Browser {
    fn drop(&mut self) {
        let Ok(mut driver) = TcpStream::connect(&self.driver.address) else { return };
        _ = driver.set_read_timeout(Some(Duration::from_secs(20)));
        let request = format!("DELETE /session/{} HTTP/1.1\r\nHost: {}\r\n\r\n", self.session, self.driver.address);
        _ = driver.write_all(request.as_bytes()).and_then(|()| driver.read_exact(&mut [0]));
    }
}
