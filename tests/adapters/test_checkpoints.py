import json

import numpy as np
import pytest
from click.testing import CliRunner

from adapters.tiny_models import CATALOG, HISTORIES, make_model, make_tokenizer
from recsight.adapters import TransformersScorer, load_checkpoint
from recsight.cli.diagnose import diagnose
from recsight.search import record


def save(folder, kind):
    model, tokenizer = make_model(kind), make_tokenizer()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


@pytest.mark.parametrize(("kind", "softmax"), [("t5", None), ("llama", "level")])
def test_the_command_diagnoses_letters_files(tmp_path, kind, softmax):
    model, tokenizer = save(tmp_path / "model", kind)
    codes = [*CATALOG.codes.tolist(), CATALOG.codes[7].tolist()]
    index = {row: [f"<a_{a}>", f"<b_{b}>", f"<c_{c}>"] for row, (a, b, c) in enumerate(codes)}
    inter = {user: history.tolist() for user, history in enumerate(HISTORIES)}
    for name, content in (("index.json", index), ("inter.json", inter)):
        (tmp_path / name).write_text(json.dumps(content), encoding="utf-8")

    arguments = [tmp_path / "model", "--codes", tmp_path / "index.json", "--json", "--widths", "3"]
    arguments += ["--histories", tmp_path / "inter.json", "--timed-users", "1", "--exclude-seen"]
    arguments += ["--softmax", softmax] if softmax else []
    result = CliRunner().invoke(diagnose, list(map(str, arguments)), catch_exceptions=False)

    found = json.loads(result.stdout)
    scorer = TransformersScorer(model, tokenizer, CATALOG, HISTORIES, softmax=softmax)
    users = np.arange(len(HISTORIES))
    expected = record(scorer, CATALOG, users, k=3, exclude=HISTORIES).replay((3, 3, 3))
    assert found["current"]["search_recall"] == expected.search_recall < 1
    assert (found["softmax"], found["seen_excluded"]) == (softmax or "vocabulary", True)
    assert found["codes"]["examples"] == [["7", str(len(CATALOG))]]


@pytest.mark.parametrize("model_type", ["gpt2", "own"])
def test_code_in_a_checkpoint_is_never_run(tmp_path, model_type):
    save(tmp_path, "gpt2")
    witness = tmp_path / "ran"
    (tmp_path / "own.py").write_text(f"open({str(witness)!r}, 'w').close()", encoding="utf-8")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    edit(tmp_path / "config.json", auto_map=classes, model_type=model_type)
    edit(tmp_path / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Tokenizer", None]})
    if model_type == "own":
        with pytest.raises(ValueError, match="is never run"):
            load_checkpoint(tmp_path)
    else:
        assert type(load_checkpoint(tmp_path)[0]).__name__ == "GPT2LMHeadModel"
    assert not witness.exists()


def test_a_config_cant_choose_a_kernel(tmp_path):
    save(tmp_path, "llama")
    edit(tmp_path / "config.json", attn_implementation="flash_attention_2")
    assert load_checkpoint(tmp_path)[0].config._attn_implementation == "eager"


def cut(path):
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "pickled"),
        (lambda f: edit(f / "config.json", transformers_weights="adapter_model.bin"), "pickled"),
        (lambda f: cut(f / "model.safetensors"), "header"),
        (lambda f: cut(f / "config.json"), "config.json is cut off"),
        (lambda f: cut(f / "tokenizer.json"), "tokenizer"),
        (lambda f: [path.unlink() for path in f.glob("tokenizer*")], "tokenizer"),
        (lambda f: edit(f / "config.json", num_hidden_layers=3), "don't fit"),
        (lambda f: edit(f / "config.json", vocab_size=99), "don't fit"),
        (lambda f: (f / "adapter_config.json").touch(), "PEFT"),
    ],
)
def test_a_bad_checkpoint_gets_one_line(tmp_path, damage, message):
    save(tmp_path, "llama")
    damage(tmp_path)
    with pytest.raises(ValueError) as caught:
        load_checkpoint(tmp_path)
    folder, _, cause = str(caught.value).partition(" can't be loaded")
    assert folder == str(tmp_path) and message in cause and "\n" not in cause
