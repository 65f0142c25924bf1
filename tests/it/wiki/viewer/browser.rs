//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PROGRAMS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe";

/// Only keeps a browser that hangs from holding up the other tests.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    _profile: TempDir,
}

impl Browser {
    /// `None` where Chromium is not installed, which under `CI=true` is a failure.
    pub fn start() -> Option<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut candidates = std::env::split_paths(&path).flat_map(|it| PROGRAMS.map(|name| it.join(name)));
        let Some(program) = candidates.find(|program| program.is_file()) else {
            assert!(!std::env::var("CI").is_ok_and(|it| it == "true"), "CI needs `chromium` on PATH");
            // The test harness would hide what `eprintln!` prints.
            let notice = b"skipped the viewer's browser test: `chromium` is not on PATH\n";
            std::io::stderr().write_all(notice).unwrap();
            return None;
        };
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3 and answers on 4. As root it has no sandbox.
        let mut process = Command::new("sh")
            .args(["-c", "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = channel::<Value>();
        std::thread::spawn(move || {
            for message in output.split(0).map_while(Result::ok) {
                let _ = sender.send(serde_json::from_slice(&message).unwrap_or_default());
            }
        });
        Some(Self { process, messages, session: None, _profile: profile })
    }

    pub fn open(&mut self, file: &Path) {
        let tab = self.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            self.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        self.session = Some(attached["sessionId"].clone());
        self.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        // This answers once the new document has replaced the blank one.
        self.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        self.run(
            "document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))",
        );
    }

    pub fn emulate(&mut self, width: u32, media: &str, scheme: &str) {
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        self.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
    }

    /// Runs a script in the page, waits for its promise, and fails if it throws.
    pub fn run(&mut self, script: &str) {
        let result = self.call("Runtime.evaluate", json!({"expression": script, "awaitPromise": true}));
        assert!(result["exceptionDetails"].is_null(), "{:#}", result["exceptionDetails"]);
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut command = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let message = self.messages.recv_timeout(LONGEST_SILENCE).expect("Chromium did not answer");
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
