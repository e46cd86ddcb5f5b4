//! The command server and its client.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use blender::{Client, Materials};
use gate_core::load::{Detail, NoSideFiles, load};
use gate_core::rules::Rules;
use serde_json::{Value, json};

use super::{supervised, traps};

/// Sends each part as a packet of its own.
pub fn send(address: &str, parts: &[&[u8]]) -> Result<TcpStream> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    for part in parts {
        stream.write_all(part)?;
        sleep(Duration::from_millis(20));
    }
    Ok(stream)
}

pub fn reply(mut stream: TcpStream) -> Result<Value> {
    let mut text = String::new();
    stream.read_to_string(&mut text)?;
    Ok(serde_json::from_str(&text)?)
}

pub fn code_message(token: &str, id: &str, code: &str) -> Vec<u8> {
    json!({"type": "execute_code", "params": {"code": code}, "token": token, "id": id}).to_string().into_bytes()
}

fn refusal<T: std::fmt::Debug>(outcome: Result<T, blender::Error>) -> String {
    outcome.expect_err("it is refused").to_string()
}

#[test]
fn code_returns_its_output_or_its_traceback_and_a_failure_changes_nothing() -> Result<()> {
    let (supervisor, ..) = &supervised(None)?;
    let client = supervisor.client();
    let add = "bpy.ops.mesh.primitive_cube_add()\n";
    assert_eq!(client.execute_code(&format!("{add}print('größe', len(bpy.data.objects))"))?, "größe 1\n");
    let said = refusal(client.execute_code(&format!("{add}print('so far')\n1 / 0")));
    assert!(["so far", "line 3", "1 / 0", "ZeroDivisionError"].iter().all(|part| said.contains(part)), "{said}");
    assert!(refusal(client.execute_code("def")).contains("SyntaxError"));
    assert!(refusal(client.execute_code("raise SystemExit(3)")).contains("SystemExit"));
    assert!(refusal(client.execute_code("input()")).contains("EOFError"));
    assert_eq!(client.call::<Value>("info", json!({}))?["objects"], 1);

    let on_main_thread = "import threading\nprint(threading.current_thread() is threading.main_thread())";
    assert_eq!(client.execute_code(on_main_thread)?, "True\n");
    let flood = client.execute_code("for line in range(400_000): print('line', line)")?;
    assert!(flood.len() < 2 << 20 && flood.starts_with("line 0\n") && flood.ends_with("line 399999\n"));
    assert!(refusal(client.call::<Value>("fly", json!({}))).contains("execute_code"));
    assert!(refusal(client.call::<Value>("info", json!({"colour": 1}))).contains("colour"));
    Ok(())
}

#[test]
fn a_failed_step_takes_nothing_from_the_earlier_ones_and_saves_over_nothing() -> Result<()> {
    let (_folder, scene) = traps()?;
    let (original, (supervisor, ..)) = (fs::read(&scene)?, &supervised(Some(&scene))?);
    let client = supervisor.client();
    let mut png = Vec::new();
    image::RgbImage::new(3, 2).write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)?;
    client.put_file("oak.png", &png[..])?;
    client.execute_code("d = bpy.data\nd.materials.new('oak')\nd.images.load('oak.png')\nd.images.new('painted', 1, 1).pixels = [1, 0, 0, 1]")?;
    let state = "d = bpy.data\nprint(len(d.objects), d.materials['oak'].users, *d.images['oak.png'].size, d.images['painted'].pixels[0])";
    let before = client.execute_code(state)?;
    assert!(before.ends_with(" 0 3 2 1.0\n"), "{before}");
    for _ in 0..2 {
        let failing = "import os\nos.chdir('..')\nbpy.data.objects.remove(bpy.data.objects['bin'])\nbpy.ops.wm.save_mainfile()\n1 / 0";
        assert!(refusal(client.execute_code(failing)).contains("ZeroDivisionError"));
        assert_eq!(client.execute_code(&format!("open('oak.png').close()\n{state}"))?, before);
    }
    assert!(fs::read(&scene)? == original);
    assert_eq!(
        refusal(client.call::<Value>("execute_code", json!({"code": 5}))),
        "the param code of execute_code must be str"
    );
    Ok(())
}

#[test]
fn a_file_of_several_chunks_goes_up_and_comes_back() -> Result<()> {
    let (supervisor, _, work) = &supervised(None)?;
    let content: Vec<u8> = (0..25u32 << 20).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    supervisor.client().put_file("maps/große datei.bin", &content[..])?;
    assert!(fs::read(work.path().join("maps/große datei.bin"))? == content);
    let (mut back, read_only) = (Vec::new(), supervisor.status_client());
    read_only.get_file("maps/große datei.bin", &mut back)?;
    assert!(back == content);
    let listing = read_only.call::<Value>("list_dir", json!({"path": "maps"}))?;
    assert_eq!(listing["entries"], json!([{"name": "große datei.bin", "is_dir": false, "size": content.len()}]));
    assert!(refusal(read_only.put_file("x", &b"x"[..])).contains("no command"));
    assert!(refusal(read_only.execute_code("1")).contains("no command"));
    Ok(())
}

#[test]
fn a_wrong_token_an_oversized_message_and_a_path_outside_are_refused() -> Result<()> {
    let (supervisor, launch, work) = &supervised(None)?;
    let elsewhere = tempfile::tempdir()?;
    let secret = elsewhere.path().join("secret");
    fs::write(&secret, "secret")?;
    let up_and_over = format!("../{}/secret", elsewhere.path().file_name().context("it has a name")?.display());
    let mut outside = vec![secret.display().to_string(), up_and_over.replace('/', "\\"), up_and_over];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(elsewhere.path(), work.path().join("link"))?;
        outside.push("link/secret".into());
    }
    for client in [supervisor.client(), supervisor.status_client()] {
        assert!(client.address().starts_with("127.0.0.1:"));
        for token in ["", "wrong", &launch.token[1..], "ü"] {
            assert_eq!(
                refusal(Client::new(client.address(), token).call::<Value>("list_dir", json!({}))),
                "the token is wrong"
            );
        }
        assert_eq!(reply(send(client.address(), &[br#"{"type": "list_dir"}"#])?)?["message"], "the token is wrong");
        assert!(
            refusal(client.call::<Value>("list_dir", json!({"path": "x".repeat(41 << 20)})))
                .contains("larger than 40 MiB")
        );
        for path in &outside {
            assert!(refusal(client.get_file(path, Vec::new())).contains("outside the work folder"), "{path}");
        }
        assert!(refusal(client.call::<Value>("list_dir", json!({"path": ".."}))).contains("outside"));
    }
    let client = supervisor.client();
    for path in &outside {
        assert!(refusal(client.put_file(path, &b"lost"[..])).contains("outside"));
        assert!(refusal(client.export(path, Materials::None)).contains("outside"));
        assert!(refusal(client.open(path)).contains("outside"));
    }
    assert!(refusal(client.put_file("scene.blend", &b"lost"[..])).contains("belongs to the server"));
    assert_eq!(fs::read(secret)?, b"secret");
    Ok(())
}

#[test]
fn split_messages_vanishing_clients_and_retries_neither_hang_it_nor_run_code_twice() -> Result<()> {
    let (supervisor, launch, work) = &supervised(None)?;
    let (client, token) = (supervisor.client(), &launch.token);
    let address = client.address();
    let counting =
        |name: &str| format!("import time\ntime.sleep(0.3)\nopen('{name}', 'a').write('x')\nprint({{'ü': '}}'}})");
    let runs = |name: &str| fs::read(work.path().join(name)).map(|marks| marks.len());

    let message = code_message(token, "split", &counting("split"));
    let parts: Vec<&[u8]> = message.split_inclusive(|&byte| byte == b'}' || byte > 127).collect();
    let silent = send(address, &[&message[..20]])?;
    assert_eq!(reply(send(address, &parts)?)?, json!({"status": "success", "result": {"stdout": "{'ü': '}'}\n"}}));
    silent.shutdown(Shutdown::Write)?;
    assert!(reply(silent)?["message"].as_str().is_some_and(|said| said.contains("not JSON")));
    for garbage in [&b"GET / HTTP/1.1\r\n\r\n"[..], b"{oops}", b"[1]"] {
        assert_eq!(reply(send(address, &[garbage])?)?["status"], "error");
    }

    let message = code_message(token, "retried", &counting("retried"));
    drop(send(address, &[&message])?);
    let while_it_runs = [send(address, &[&message])?, send(address, &[&message])?];
    for stream in while_it_runs {
        assert_eq!(reply(stream)?["status"], "success");
    }
    assert_eq!(reply(send(address, &[&message])?)?["status"], "success");
    assert_eq!(
        reply(send(address, &[&code_message(token, "retried", "1")])?)?["message"],
        "another request had this id"
    );
    assert_eq!([runs("split")?, runs("retried")?], [1, 1]);
    Ok(())
}

#[test]
fn a_move_travels_as_a_transform_and_gives_the_report_of_a_new_export() -> Result<()> {
    let (_folder, scene) = traps()?;
    let (supervisor, _, work) = &supervised(Some(&scene))?;
    let client = supervisor.client();
    let export = || {
        client.export("room.glb", Materials::Approximate)?;
        anyhow::Ok(load(&fs::read(work.path().join("room.glb"))?, &NoSideFiles, Detail::Materials)?)
    };
    let findings = |model| {
        let report = gate_core::check(model, &Rules::builtin(), &Default::default())?;
        anyhow::Ok(report.findings.into_iter().map(|finding| (finding.id, finding.message)).collect::<Vec<_>>())
    };
    assert!(refusal(client.changes()).contains("nothing has been exported"));
    let exported = export()?;
    assert_eq!(client.changes()?, Default::default());

    client.execute_code("o = bpy.data.objects\no['vase'].location.z = 74\no['stool_1'].location.z = 2\no['stool_1'].rotation_euler.z = 1")?;
    let changes = client.changes()?;
    assert!(changes.moved.iter().any(|moved| moved.id == "vase-1"), "{changes:?}");
    let moved = findings(changes.applied_to(&exported).context("only transforms have changed")?)?;
    assert!(moved.iter().any(|(_, message)| message == "stool_1 hovers 20 mm above floor"), "{moved:?}");
    assert_eq!(moved, findings(export()?)?);

    let edits = "o = bpy.data.objects\no['table'].modifiers[0].count = 4\no['pouf'].name = 'ottoman'\no.remove(o['bin'])\n\
                 copy = o['crate'].copy()\nbpy.context.collection.objects.link(copy)";
    client.execute_code(edits)?;
    let changes = client.changes()?;
    assert_eq!(
        [changes.changed.join(" "), changes.added.join(" "), changes.removed.join(" ")],
        ["pouf table", "crate.001", "bin"]
    );
    assert!(changes.applied_to(&exported).is_none());

    export()?;
    client.execute_code(
        "copy = bpy.data.objects['ottoman'].copy()\ncopy.name = 'bench'\nbpy.context.collection.objects.link(copy)",
    )?;
    assert_eq!(client.changes()?, blender::Changes { added: vec!["bench".into()], ..Default::default() });
    Ok(())
}
