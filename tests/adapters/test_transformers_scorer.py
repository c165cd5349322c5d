import numpy as np
import pytest
import torch

from adapters.tiny_models import CATALOG, HISTORIES, LEVELS, make_model, make_tokenizer, spelled
from recsight.adapters import TransformersScorer
from recsight.search import beam_search, exact_top_k

USERS = np.arange(len(HISTORIES))
TOKENIZER = make_tokenizer()
ITEM_IDS = torch.tensor(TOKENIZER([spelled(item) for item in range(len(CATALOG))])["input_ids"])
SHARING = ["t5", "bart", "gpt2", "llama"]


def scorer_of(model, **options):
    return TransformersScorer(model, TOKENIZER, CATALOG.codes, HISTORIES, **options)


def next_tokens(prefix):
    below = (ITEM_IDS[:, : len(prefix)] == prefix).all(dim=1)
    return ITEM_IDS[below, len(prefix)].unique().tolist()


def generated(model, history, width, opening=1):
    inputs = torch.tensor([TOKENIZER(spelled(history))["input_ids"]])
    skipped = opening if model.config.is_encoder_decoder else inputs.shape[1]
    output = model.generate(
        inputs,
        num_beams=width,
        num_return_sequences=width,
        max_new_tokens=2 + opening,
        length_penalty=0.0,
        prefix_allowed_tokens_fn=lambda _, ids: next_tokens(ids[skipped:]),
        return_dict_in_generate=True,
        output_scores=True,
    )
    return output.sequences[:, skipped:].tolist(), output.sequences_scores


@torch.inference_mode()
def teacher_forced(model, history, softmax):
    prompt = torch.tensor(TOKENIZER(spelled(history))["input_ids"]).expand(len(ITEM_IDS), -1)
    if model.config.is_encoder_decoder:
        logits = model(input_ids=prompt, labels=ITEM_IDS).logits
    else:
        logits = model(input_ids=torch.cat([prompt, ITEM_IDS], dim=1)).logits[:, -4:-1]
    mask = torch.full_like(logits, 0 if softmax == "vocabulary" else -torch.inf)
    for step, level in enumerate(LEVELS):
        if softmax == "level":
            mask[:, step, TOKENIZER.convert_tokens_to_ids(level)] = 0
        if softmax == "children":
            for item, ids in enumerate(ITEM_IDS):
                mask[item, step, next_tokens(ids[:step])] = 0
    return (logits + mask).log_softmax(2).gather(2, ITEM_IDS[..., None]).sum((1, 2)).numpy()


@pytest.mark.parametrize("kind", SHARING)
def test_a_uniform_beam_returns_what_generate_returns(kind):
    model = make_model(kind)
    scorer = scorer_of(model)
    ranking = beam_search(scorer, CATALOG, USERS, (5, 5, 5))
    assert scorer.cached
    assert len({tuple(items) for items in ranking.items}) > 1
    for user in USERS:  # which also shows that the model was left as it was
        ids, scores = generated(model, HISTORIES[user], 5)
        assert ITEM_IDS[ranking.items[user]].tolist() == ids
        np.testing.assert_allclose(ranking.scores[user], scores, atol=1e-4)


def test_the_default_softmax_is_the_one_that_generate_uses():
    model = make_model("t5")
    assert scorer_of(model).softmax == "vocabulary"
    model.generation_config.renormalize_logits = True
    ranking = beam_search(scorer_of(model), CATALOG, [0], (5, 5, 5))
    np.testing.assert_allclose(ranking.scores[0], generated(model, HISTORIES[0], 5)[1], atol=1e-4)


@pytest.mark.parametrize("softmax", ["vocabulary", "level", "children"])
@pytest.mark.parametrize("kind", SHARING)
def test_exact_search_equals_scoring_every_item(kind, softmax):
    model = make_model(kind)
    scorer = scorer_of(model, softmax=softmax)
    scorer.language.rows_per_call = 25  # splits a user's prefixes between passes
    ranking = exact_top_k(scorer, CATALOG, USERS, k=4)
    assert scorer.cached
    for user in (1, 2):
        scores = teacher_forced(model, HISTORIES[user], softmax)
        np.testing.assert_allclose(ranking.scores[user], np.sort(scores)[::-1][:4], atol=1e-4)
        np.testing.assert_allclose(ranking.scores[user], scores[ranking.items[user]], atol=1e-4)


@pytest.mark.parametrize("kind", ["mistral", "bloom"])
def test_attention_that_cant_be_shared_is_scored_without_a_cache(kind, capsys):
    model = make_model(kind)
    ranking = exact_top_k(scorer_of(model), CATALOG, [1, 2], k=3)
    assert "no cache" in capsys.readouterr().err
    scores = teacher_forced(model, HISTORIES[2], "vocabulary")
    assert ranking.items[1].tolist() == np.argsort(-scores)[:3].tolist()


def test_half_precision_keeps_the_cache_only_where_it_is_right():
    assert scorer_of(make_model("llama").bfloat16()).cached
    assert not scorer_of(make_model("mistral", initializer_range=0.02).bfloat16()).cached


def test_a_forced_first_token_is_read_before_the_code():
    model = make_model("bart")
    model.generation_config.forced_bos_token_id = 4
    scorer = scorer_of(model)
    assert scorer.cached
    _, scores = generated(model, HISTORIES[0], 3, opening=2)
    ranking = beam_search(scorer, CATALOG, [0], (3, 3, 3))
    np.testing.assert_allclose(ranking.scores[0], scores, atol=1e-4)


def test_the_prompt_is_spelled_as_asked():
    options = {"prompt": "bought {history} next", "separator": ", ", "max_items": 2}
    scorer = scorer_of(make_model("llama"), **options)
    text = f"bought {spelled(HISTORIES[0][1])}, {spelled(HISTORIES[0][2])} next"
    assert scorer.prompts.ids([0]) == [TOKENIZER(text)["input_ids"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tokens": "<x_{code}>"}, "no token '<x_0>'"),
        ({"tokens": ["<a_{code}>"]}, "or 3 of them"),
        ({"prompt": "bought"}, "where the {history} goes"),
        ({"softmax": "all"}, "softmax must be one of"),
        ({"prompt": "next " * 60 + "{history}"}, "reads at most 64"),
    ],
)
def test_wrong_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        scorer_of(make_model("gpt2"), **options)
