//! The supervisor.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use blender::Client;

use super::commands::{code_message, reply, send};
use super::{roomgate, supervised};
use crate::support::{Server, succeeds};

const ADD: &str = "bpy.ops.mesh.primitive_cube_add()\n";
const COUNT: &str = "print(len(bpy.data.objects))";

#[test]
#[cfg(unix)]
fn killing_blender_in_a_command_loses_no_saved_step_and_repeats_none() -> Result<()> {
    let (supervisor, launch, work) = &supervised(None)?;
    let (client, status) = (supervisor.client(), supervisor.status_client());
    let saved = code_message(&launch.token, "saved", &format!("{ADD}{COUNT}"));
    assert_eq!(reply(send(client.address(), &[&saved])?)?["result"]["stdout"], "1\n");

    let marker = work.path().join("runs");
    let slow = format!("{ADD}with open('runs', 'a') as file: file.write('x')\nimport time\ntime.sleep(600)");
    let outcome = std::thread::scope(|scope| {
        let call = scope.spawn(|| client.execute_code(&slow));
        while !call.is_finished() && fs::read(&marker).unwrap_or_default().is_empty() {
            sleep(Duration::from_millis(20));
        }
        succeeds(Command::new("sh").args(["-c", &format!("kill -9 {}", status.status()?.pid)]))?;
        anyhow::Ok(call.join().expect("the client does not panic"))
    })?;
    assert!(outcome.is_err_and(|error| error.to_string().contains("was not run again")));
    assert_eq!(reply(send(client.address(), &[&saved])?)?["result"]["stdout"], "1\n");
    assert_eq!((client.execute_code(COUNT)?, fs::read(marker)?), ("1\n".into(), b"x".into()));
    Ok(())
}

#[test]
fn a_stuck_or_crashing_blender_is_restarted() -> Result<()> {
    let (supervisor, ..) = &supervised(None)?;
    let client = supervisor.client();
    client.execute_code(ADD)?;
    let first = supervisor.status_client().status()?.pid;
    assert!(
        client.clone().with_timeout(Duration::from_secs(1)).execute_code(&format!("{ADD}while True: pass")).is_err()
    );
    assert!(client.execute_code(&format!("{ADD}import os\nos._exit(1)")).is_err());
    assert_eq!(client.execute_code(COUNT)?, "1\n");
    assert_ne!(supervisor.status_client().status()?.pid, first);
    Ok(())
}

#[test]
fn the_served_blender_has_no_secrets_and_takes_its_scene_up_again() -> Result<()> {
    let work = tempfile::tempdir()?;
    for cubes in ["1\n", "2\n"] {
        let mut command = roomgate();
        command
            .args(["blender", "--listen", "127.0.0.1:0", "--status-listen", "127.0.0.1:0", "--work"])
            .arg(work.path());
        command.env("ROOMGATE_BLENDER_TOKEN", "secret-token").env("GEMINI_API_KEY", "secret-key");
        let server = Server::spawn(&mut command, |line| Some(line.strip_prefix("commands ")?.into()))?;
        let client = Client::new(&server.address, "secret-token");
        let known = client.execute_code("import os, sys\nprint(os.environ, sys.argv)")?;
        assert!(known.contains("PATH") && !known.contains("secret-"), "{known}");
        assert_eq!(client.execute_code(&format!("{ADD}{COUNT}"))?, cubes);
    }
    Ok(())
}
