use serde_json::{Value, json};
use willfit::{Client, EmbeddingCache, EmbeddingKey, Error, MemoryCache, Request};
use willfit_suite::{Server, healthy};

use super::{acme, client, provider};

fn inputs_sent(server: &Server) -> Value {
    server.received().into_iter().map(|request| request.body["input"].clone()).collect()
}

async fn embed_body(client: &Client, body: Value) -> Vec<Vec<f32>> {
    let request = client.engine().read_value(&body, "acme/m").unwrap();
    client.request(request).model("acme/m").embed().await.unwrap().output.vectors
}

#[tokio::test]
async fn only_inputs_that_the_cache_lacks_are_sent_and_paid_for() {
    let server = Server::start(healthy);
    let client = acme("openai", &server, "input_price = 1");
    let embed = |texts: &[&str]| client.embeddings(texts.to_vec()).model("acme/m").embed();
    tokio::spawn(embed(&["a", "bb"])).await.unwrap().unwrap();
    assert_eq!(embed(&["ccc", "bb", "a"]).await.unwrap().vectors, [[3.0], [2.0], [1.0]]);
    let cached = embed(&["a"]).await.unwrap();
    assert_eq!((cached.cost, cached.attempts.len()), (Some(0.into()), 0));
    assert_eq!(inputs_sent(&server), json!([["a", "bb"], ["ccc"]]));
}

#[tokio::test]
async fn a_vector_never_answers_for_another_model_provider_or_option() {
    let server = Server::start(healthy);
    let client = client(&(provider("a", "openai", &server) + &provider("b", "openai", &server)));
    for (model, dimensions) in [("a/m", 8), ("a/n", 8), ("b/m", 8), ("a/m", 16), ("a/m", 8)] {
        let request = Request::builder().embed(["text"]).option("dimensions", dimensions).build();
        client.request(request).model(model).embed().await.unwrap();
    }
    assert_eq!(server.received().len(), 4);
}

#[tokio::test]
async fn a_batch_over_the_providers_limit_is_split_and_keeps_its_order() {
    let server = Server::start(healthy);
    let texts = (1..=250).map(|length| "x".repeat(length));
    let answer = acme("gemini", &server, "").embeddings(texts).model("acme/m").embed().await;
    assert_eq!(answer.unwrap().vectors.concat(), Vec::from_iter((1..=250).map(|it| it as f32)));
    let sizes =
        server.received().into_iter().map(|it| it.body["requests"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(sizes), [100, 100, 50]);
}

#[tokio::test]
async fn a_part_of_a_body_keeps_its_unknown_fields() {
    let server = Server::start(healthy);
    let client = acme("openai", &server, "capabilities = { embeddings = true }");
    embed_body(&client, json!({"input": ["a"], "new": 1})).await;
    assert_eq!(embed_body(&client, json!({"input": ["a", "bb"], "new": 1})).await, [[1.0], [2.0]]);
    assert_eq!(server.received()[1].body, json!({"input": ["bb"], "new": 1, "model": "m"}));
}

#[tokio::test]
async fn an_adapter_without_embeddings_refuses_even_a_model_with_no_record() {
    let server = Server::start(healthy);
    let answer = acme("anthropic", &server, "").embeddings(["a"]).model("acme/other").embed().await;
    assert!(matches!(answer, Err(Error::UnsupportedFeature(_))), "{answer:?}");
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn the_cache_can_be_replaced() {
    let server = Server::start(healthy);
    let client = acme("openai", &server, "").with_cache(MemoryCache::new(0));
    for _ in 0..2 {
        client.embeddings(["a"]).model("acme/m").embed().await.unwrap();
    }
    assert_eq!(inputs_sent(&server), json!([["a"], ["a"]]));
}

#[test]
fn a_full_cache_forgets_the_least_recently_used_vector() {
    let (cache, vector) = (MemoryCache::new(10_000), [0.0; 1000]);
    let [a, b, c] = [1, 2, 3].map(|byte| EmbeddingKey([byte; 32]));
    [a, b, a, c].into_iter().for_each(|key| cache.put(key, &vector));
    assert_eq!([a, b, c].map(|key| cache.get(&key).is_some()), [true, false, true]);
}
