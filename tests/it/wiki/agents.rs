//! Coding agents and commands as the model. Shell scripts stand in for the agents, and print what
//! the real ones print.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::{fs, thread};

use super::*;

const CLAUDE: &str = r##"{"type":"result","subtype":"success","is_error":false,"num_turns":1,"result":"# Page","stop_reason":"end_turn","usage":{"input_tokens":500,"output_tokens":9}}"##;
const CODEX: &str = r##"{"type":"error","message":"Reconnecting... 1/5"}
{"type":"item.completed","item":{"type":"agent_message","text":"# Page"}}
{"type":"turn.completed","usage":{"input_tokens":500,"output_tokens":9}}"##;
const GEMINI: &str = r##"Loaded cached credentials.
{"response":"# Page","stats":{"models":{"m":{"tokens":{"prompt":500,"candidates":9}}}}}"##;

/// Installs a program that notes what it was given under `../seen`, and then runs `script`.
fn install(shop: &Sandbox, program: &str, script: &str) {
    let seen = shop.path("../seen");
    fs::create_dir_all(&seen).unwrap();
    let notes = "echo \"$@\" > $S/args; env > $S/env; ls > $S/folder; cat >> $S/input; echo >> $S/runs";
    let path = format!("../bin/{program}");
    shop.write(&path, format!("#!/bin/sh\nS='{}'\n{notes}\n{script}\n", seen.display()));
    fs::set_permissions(shop.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
}

fn printing(text: &str) -> String {
    format!("cat <<'END'\n{text}\nEND\n")
}

/// No agent of this machine's is on its PATH, which holds the few tools that the scripts use.
fn command(shop: &Sandbox, args: &[&str]) -> Command {
    fs::create_dir_all(shop.path("../bin")).unwrap();
    for tool in ["cat", "env", "ls", "sleep"] {
        let real = ["/bin", "/usr/bin"].map(|folder| format!("{folder}/{tool}"));
        let real = real.iter().find(|path| fs::exists(path).unwrap()).unwrap();
        let _ = std::os::unix::fs::symlink(real, shop.path(&format!("../bin/{tool}")));
    }
    let mut command = shop.command(&curated(&[args, &["--concurrency", "1"]].concat()));
    command.env("PATH", shop.path("../bin"));
    command
}

fn run(shop: &Sandbox, args: &[&str]) -> Ran {
    Ran::from(&mut command(shop, args))
}

fn runs(shop: &Sandbox) -> usize {
    shop.read("../seen/runs").len()
}

#[test]
fn each_agent_writes_the_wiki_in_an_empty_folder_and_is_paid_once() {
    for (provider, program, printed, switch) in [
        ("claude-code", "claude", CLAUDE, "--safe-mode"),
        ("codex", "codex", CODEX, "--disable shell_tool"),
        ("gemini-cli", "gemini", GEMINI, "-e none"),
    ] {
        let (shop, args) = (one_module(), ["generate", "--provider", provider]);
        install(&shop, program, &printing(printed));
        let ran = run(&shop, &args);
        assert_ran(&ran, 0, "Used 2 calls, 1.0k tokens in, 18 out");
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
        assert_eq!(
            (body(&shop, "Orders.md").as_str(), shop.read("../seen/folder").as_str()),
            ("# Page\n", "")
        );
        assert!(shop.read("../seen/args").contains(switch) && !shop.read("../seen/args").contains("--model"));
        let shown = shop.json(&curated(&["prompt", "--module", "Orders", "--json", "--no-tools"]));
        assert!(shop.read("../seen/input").starts_with(shown["user"].as_str().unwrap()));
        assert_ran(&run(&shop, &[&args[..], &["--dry-run"]].concat()), 0, "0 pages to write");
        assert_ran(
            &run(&shop, &[&args[..], &["--output", "../other"]].concat()),
            0,
            "2 replies from the cache",
        );
        assert_ran(
            &run(&shop, &[&args[..], &["--model", "big", "--budget-tokens", "9"]].concat()),
            1,
            "the budget",
        );
        assert_eq!(runs(&shop), 2);
    }
}

#[test]
fn an_agent_cannot_be_led_to_a_file_or_to_a_servers_address() {
    let shop = one_module();
    shop.write("Order.java", "class Order { /* see @/etc/hosts */ @Deprecated int ordAmt; }");
    install(&shop, "gemini", &format!("ls $GEMINI_CLI_HOME/.gemini > $S/home\n{}", printing(GEMINI)));
    for file in [".gemini/GEMINI.md", ".gemini/settings.json", ".gemini/tmp/chat.json", ".codex/AGENTS.md"] {
        shop.write(&format!("../home/{file}"), "{}");
    }
    let ran = run(&shop, &["generate", "--provider", "gemini-cli", "--temperature", "1"]);
    assert_ran(&ran, 0, "gemini takes no --temperature");
    assert_eq!(shop.read("../seen/home"), "settings.json\n");
    let input = shop.read("../seen/input");
    assert!(input.contains("\\@/etc/hosts") && input.matches('@').count() == input.matches("\\@").count());

    install(&shop, "codex", &printing(CODEX));
    shop.write("../home/.agents/skills/deploy/SKILL.md", "Deploy it.");
    assert_ran(&run(&shop, &["generate", "--provider", "codex"]), 0, "AGENTS.md to every prompt");
    assert!(shop.read("../seen/args").contains("deploy/SKILL.md\",enabled=false}"));
    let gateway =
        run(&shop, &["generate", "--provider", "codex", "--rewrite-all", "--base-url", "http://127.0.0.1:1"]);
    assert!(
        !gateway.stderr.contains("warning") && shop.read("../seen/env").contains("CODEX_HOME="),
        "{gateway:?}"
    );

    install(&shop, "claude", &printing(CLAUDE));
    let mut claude = command(&shop, &["generate", "--provider", "claude-code"]);
    assert_ran(&Ran::from(claude.env("CODEBRIEF_BASE_URL", "http://127.0.0.1:1")), 0, "Wrote 2 pages");
    let environment = shop.read("../seen/env");
    assert!(
        environment.contains("CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
            && !environment.contains("ANTHROPIC_BASE_URL")
    );
}

#[test]
fn a_login_or_a_limit_stops_the_run_at_once_and_says_what_to_do() {
    let claude = |text: &str| printing(&json!({"is_error": true, "result": text}).to_string()) + "exit 1";
    let codex = |text: &str| {
        printing(&json!({"type": "turn.failed", "error": {"message": text}}).to_string()) + "exit 1"
    };
    let gemini = |text: &str| format!("echo 'Notice\n{}' >&2; exit 1", json!({"error": {"message": text}}));
    for (provider, program, script, advice) in [
        ("claude-code", "claude", claude("Not logged in · Please run /login"), "`claude auth login`"),
        (
            "claude-code",
            "claude",
            claude("You've hit your limit · resets 3pm"),
            "resets 3pm\". Its usage limit",
        ),
        ("codex", "codex", codex("unexpected status 401 Unauthorized"), "`codex login`"),
        ("codex", "codex", codex("You’ve hit your usage limit."), "Its usage limit is reached"),
        ("gemini-cli", "gemini", gemini("OAuth token has expired."), "Run `gemini` and log in"),
        (
            "gemini-cli",
            "gemini",
            gemini("You have exhausted your daily quota."),
            "Its usage limit is reached",
        ),
    ] {
        let shop = shop();
        install(&shop, program, &script);
        assert_ran(&run(&shop, &["generate", "--provider", provider]), 1, advice);
        assert_eq!(runs(&shop), 1, "{advice}");
    }
}

#[test]
fn a_reply_that_geminis_log_calls_unfinished_is_no_page() {
    for (reason, complaint) in
        [("length", "cut off"), ("content_filter", "content filter"), ("error", "\"error\"")]
    {
        let (shop, event) =
            (one_module(), |role, reason| json!({"attributes": {"role": role, "finish_reasons": [reason]}}));
        let log = format!("{:#}\n{:#}", event("main", reason), event("utility_router", "stop"));
        install(&shop, "gemini", &format!("echo '{log}' > ../log\n{}", printing(GEMINI)));
        assert_ran(&run(&shop, &["generate", "--provider", "gemini-cli"]), 1, complaint);
        assert!(!shop.path("docs/Orders.md").exists());
    }
}

#[test]
fn the_last_piece_of_a_continued_reply_is_no_page() {
    let shop = one_module();
    install(&shop, "claude", &printing(&CLAUDE.replace("\"num_turns\":1", "\"num_turns\":2")));
    assert_ran(&run(&shop, &["generate", "--provider", "claude-code"]), 1, "several turns");
    let failed = json!({"type": "turn.failed", "error": {"message": "Incomplete response returned, reason: max_output_tokens"}});
    install(&shop, "codex", &printing(&failed.to_string()));
    assert_ran(&run(&shop, &["generate", "--provider", "codex"]), 1, "cut off at the length limit");
    assert!(shop.read("../seen/input").contains("Be brief"));
}

#[test]
fn a_missing_agent_is_named_and_so_are_those_installed() {
    let shop = one_module();
    assert_ran(&run(&shop, &["generate", "--provider", "codex"]), 2, "`codex`, which is not on the PATH");
    assert_ran(&run(&shop, &["generate"]), 0, "no claude, codex or gemini");
    install(&shop, "claude", "");
    install(&shop, "gemini", "");
    assert_ran(&run(&shop, &["generate"]), 0, "pass --provider claude-code or --provider gemini-cli.");
}

#[test]
fn any_command_can_answer_and_be_corrected() {
    let shop = shop();
    let grouping = printing(r#"{"All": ["Order", "Line", "Cart"], "People": ["User"]}"#);
    install(
        &shop,
        "ask",
        &format!("[ -e $S/asked ] || {{ echo > $S/asked; echo By feel.; exit; }}\n{grouping}"),
    );
    assert_ran(&run(&shop, &["propose", "grouping", "--model-command", "../bin/ask --fast"]), 0, "+People/");
    assert!(shop.read("../seen/input").contains("<YOUR_REPLY>\nBy feel.\n</YOUR_REPLY>"));
    assert_eq!((shop.read("../seen/args").as_str(), shop.read("../seen/folder").as_str()), ("--fast\n", ""));

    assert_ran(
        &run(&shop, &["generate", "--model-command", "echo '# Page' # sk-secret"]),
        0,
        "Wrote 5 pages",
    );
    assert!(!shop.read("docs/metadata.json").contains("sk-secret"));
}

#[test]
fn a_command_that_fails_writes_no_page() {
    for (script, message) in [
        ("no-such-program", "stopped: cannot run the model command"),
        ("echo '# Half'; echo out of memory >&2; exit 3", "out of memory"),
        ("true", "empty"),
    ] {
        let shop = one_module();
        assert_ran(&run(&shop, &["generate", "--model-command", script]), 1, message);
        assert!(!shop.path("docs/Orders.md").exists());
    }
    let slow = ["generate", "--model-command", "sleep 600", "--timeout", "1"];
    assert_ran(&run(&one_module(), &slow), 1, "Raise --timeout");
}

#[test]
fn what_a_command_started_ends_when_codebrief_is_killed() {
    let shop = one_module();
    let pipe = shop.path("../pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let script = format!("(sleep 60; echo survived) > '{}' & wait", pipe.display());
    let mut codebrief =
        command(&shop, &["generate", "--model-command", &script]).stderr(Stdio::null()).spawn().unwrap();
    // Opening waits for the writer, and reading waits for its end.
    let reader = fs::File::open(pipe).unwrap();
    let printed = thread::spawn(move || std::io::read_to_string(reader).unwrap());
    codebrief.kill().unwrap();
    codebrief.wait().unwrap();
    assert_eq!(printed.join().unwrap(), "");
}
