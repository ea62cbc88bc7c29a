import re
from dataclasses import replace

import pytest

from tastelab.authoring.config import read_course
from tastelab.errors import UserError
from tastelab.starter import init


def read(folder, text, encoding="utf-8"):
    (folder / "course.toml").write_bytes(text.encode(encoding))
    return read_course(folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[sections.B1]\nmissing_fraction = 70",
            r"B1.missing_fraction is 70; use a fraction such as 0.7",
        ),
        ("[sections.A1]\nn_user = 90", r"sections.A1.n_user; did you mean n_users\?"),
        ("n_users = 90\n[sections.A1]", r"n_users; move it under \[service\]"),
        ('[sections.A1]\nname = "x"', r"name; move it above the first \[table\]"),
        ("[section.A1]", r"did you mean sections\?"),
        ('[sections.A1]\nn_users = "90"', r"n_users is '90'.*without quotes"),
        ("[sections.A1]\nn_users = 90.5", r"n_users is 90.5; use a whole number"),
        ("[sections.A1]\nn_users = 10000000", r"n_users .* from 30 to 5000"),
        ("[sections.A1]\nn_users = 5000\nn_titles = 600", r"past 500,000; lower"),
        ("[sections.A1]\nnoise = nan", r"noise is nan"),
        ("[sections.A1]\nnoise = true", r"noise is True"),
        ("[sections.A1]\nnoise = 0,3", r"line 3.*`noise = 0,3`"),
        ("[sections.A1]\nmissing_fraction = 0.97", r"lower missing_fraction or n_holdout"),
        ('[sections."../up"]', r"no safe file name"),
        ("[sections.CON]", r"no safe file name"),
        ("[sections.A1]\n[sections.a1]", r"only in case"),
        ('sections = ["A1"]', r"like \[sections.A1\]"),
        ("[points]\nq1 = -1\n[sections.A1]", r"points.q1 is -1"),
        ('visibility = "later"\n[sections.A1]', r"visibility.*after_due_date"),
        ('repository = "a b"\n[sections.A1]', r"repository.*owner/name"),
        ("name = “ML”\n[sections.A1]", r"plain quotes"),
        ("[sections.Tue 10am]", r"no spaces, such as"),
        ("[sections.1.2]", r"cannot hold a dot"),
    ],
)
def test_a_mistake_gets_one_line_with_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(UserError, match=message) as raised:
        read(tmp_path, f"seed = 1\n{text}\n")
    assert "\n" not in str(raised.value)


def test_a_section_overrides_the_shared_settings(tmp_path):
    text = "seed = 1\n[service]\nn_users = 90\nnoise = 0\n[sections.A]\n[sections.B]\nn_users = 99"
    sections = read(tmp_path, text).sections
    assert [(s.n_users, s.noise) for s in sections.values()] == [(90, 0), (99, 0)]


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = 'seed = 1\nname = "Café"\n[sections.A1]\n'
    assert read(tmp_path, text.replace("\n", "\r\n"), "utf-8-sig") == read(tmp_path, text)
    with pytest.raises(UserError, match="save it again as UTF-8"):
        read(tmp_path, text, "utf-16")


def test_init_draws_a_fresh_seed_and_overwrites_nothing(tmp_path):
    (tmp_path / "environment.yml").write_text("mine")
    init(tmp_path), init(tmp_path / "other")
    assert read_course(tmp_path).seed != read_course(tmp_path / "other").seed
    assert (tmp_path / "environment.yml").read_text() == "mine"
    with pytest.raises(UserError, match="already holds"):
        init(tmp_path)


def test_the_starters_commented_values_are_the_defaults(tmp_path):
    init(tmp_path)
    before, text = read_course(tmp_path), (tmp_path / "course.toml").read_text()
    after = read(tmp_path, re.sub(r"(?m)^# (?!repository)(\w+ = )", r"\1", text))
    assert replace(after, digest=before.digest) == before
