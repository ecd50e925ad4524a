//! `count --batch` on recorded requests, against LiteLLM. Both get only those that LiteLLM takes
//! as they are and without fetching anything: bodies with `messages` and no media.

use std::{fs, process::Command};

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    Bench,
    report::{Line, Unit},
    trial::best,
};

pub(super) fn measure(bench: &Bench) -> Result<Vec<Line>> {
    let Some(recordings) = &bench.recordings else { return Ok(Vec::new()) };
    let mut lines = Vec::new();
    for file in fs::read_dir(recordings.join("billed"))? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "jsonl") {
            continue;
        }
        for line in fs::read_to_string(path)?.lines() {
            let it: Value = serde_json::from_str(line)?;
            if it["request"]["messages"].is_array()
                && ["text", "tools", "schema"].iter().any(|group| it["group"] == *group)
            {
                lines.push(
                    json!({"model": it["model"], "format": it["format"], "request": it["request"]})
                        .to_string(),
                );
            }
        }
    }
    bench.write("billed.jsonl", lines.join("\n"))?;
    bench.write("empty.jsonl", "")?;
    let ours = bench.run("count --batch billed.jsonl")?.seconds
        - bench.run("count --batch empty.jsonl")?.seconds;

    let mut litellm = Command::new(&bench.python);
    litellm.args(["-c", include_str!("batch.py")]).arg(bench.scratch().join("billed.jsonl"));
    litellm.env_clear().envs([("LITELLM_LOCAL_MODEL_COST_MAP", "True"), ("HF_HUB_OFFLINE", "1")]);
    Ok(vec![Line {
        work: format!("`count --batch`, {} recorded requests", lines.len()),
        peer: "LiteLLM".into(),
        figures: [ours, best(bench, &mut [litellm])?[0].0],
        unit: Unit::Time,
        targets: [20.0, 50.0],
    }])
}
