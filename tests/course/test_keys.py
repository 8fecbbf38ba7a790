import os
import string
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolcourse.course import keys

KEY = "sk-proj-Zq81LmXw07RtYv42NcKd95HbWxyz"


@pytest.fixture(autouse=True)
def own_environment():
    with mock.patch.dict(os.environ, {"OPENAI_API_KEY": KEY, "LOCAL_KEY": "none"}, clear=True):
        yield


@pytest.mark.parametrize("name", ["openai_api_key", "HF_TOKEN", "Db_Passwd", "DB_PASS", "QIANFAN_SK"])
def test_secret_names(name):
    assert keys.is_secret_name(name)


@pytest.mark.parametrize("name", ["PATH", "PWD", "OLDPWD", "COURSE_MODEL", "SSH_AUTH_SOCK", "TASK"])
def test_other_names(name):
    assert not keys.is_secret_name(name)


@pytest.mark.parametrize(
    "quote",
    [
        KEY,
        "sk-proj-********Wxyz",
        "****Wxyz",
        "sk-...Wxyz",
        "sk-proj-Zq…",
        "Wxyz",
        "Zq81",
        KEY[9:25],
        "sk-***yz",
    ],
)
def test_no_part_of_a_key_is_shown(quote):
    assert (
        keys.without_secrets(f"Bad key: {quote}. See your project.") == "Bad key: [hidden]. See your project."
    )


def test_what_is_no_secret_is_left_alone():
    said = "Error code: 403 - {'message': 'Country, region, or territory not supported', 'param': none}"
    assert keys.without_secrets(said) == said


def test_a_login_in_an_address_is_hidden():
    assert keys.without_secrets("at https://li:p@ss@host/v1") == "at https://[hidden]@host/v1"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(string.ascii_letters + string.digits + "-_", min_size=16), st.text(max_size=40))
def test_a_key_is_found_after_any_comment(value, comment):
    found = keys.secrets_in_env_text(f"# {comment}\n\nmy_key = {value}\n")
    assert value in {secret.value for secret in found}
