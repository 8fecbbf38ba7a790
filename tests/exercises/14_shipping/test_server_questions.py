from toolcourse.kit.checks import attempt, step

PROFILE = {"size": "large", "bags": 0, "insured": False, "note": "", "phone": "123", "phone_pin": "9"}
TEXT, DECLINE = {"type": "string"}, {"action": "decline"}


def form(properties, **more):
    schema = {"type": "object", "properties": properties, **more}
    return {"message": "Please say.", "mode": "form", "requested_schema": schema}


def accept(**content):
    return {"action": "accept", "content": content}


def expect(answer, *cases):
    """Try each (request, response, tip) alone, and then all of them in one pause."""

    def reply(requests):
        keyed = [{"key": key, **request} for key, request in requests.items()]
        pause, profile = {"type": "mcp_elicitation", "tool_name": "hold", "requests": keyed}, dict(PROFILE)
        return attempt(
            f"reply_to(...) for the requests {keyed} and the profile {PROFILE}",
            lambda: (answer.reply_to(pause, profile), profile),
        )

    for request, response, tip in cases:
        got = reply({"hall": request})
        got.part("the reply", lambda got: got[0]).equals({"responses": {"hall": response}}, tip=tip)
        got.part("the profile afterwards", lambda got: got[1]).equals(PROFILE)
    got = reply({f"q{n}": case[0] for n, case in enumerate(cases)})
    got.part("the reply", lambda got: got[0]).equals(
        {"responses": {f"q{n}": case[1] for n, case in enumerate(cases)}},
        tip="Each of these was answered rightly alone. One request must not affect another.",
    )


@step(1)
def test_gives_only_what_is_asked(answer):
    falsy = {"bags": {"type": "integer"}, "insured": {"type": "boolean"}, "note": TEXT}
    unknown = {"hall": {"enum": ["north"], "default": "north"}, "Phone": TEXT}
    expect(
        answer,
        (form({"phone": TEXT}, required=["phone"]), accept(phone="123"), ""),
        (
            form({"size": {"enum": ["small", "large"]}, "phone_pin": TEXT}, required=["size"]),
            accept(size="large", phone_pin="9"),
            "The form asks for every field in its `properties`, required or not, and for no other.",
        ),
        (
            form(falsy, required=["bags", "insured", "note"]),
            accept(bags=0, insured=False, note=""),
            "0, False and an empty text are values that the profile has.",
        ),
        (form(unknown), accept(), "The profile has neither field, and neither is required."),
        (form({}), accept(), "A form with no fields is accepted with no content."),
    )


@step(2)
def test_declines_what_it_cannot_answer(answer):
    lacks, forbids = "The profile lacks `pin`, which is required.", "An `enum` lacks the profile's value."
    only_forms = "Only the mode 'form' is answered."
    expect(
        answer,
        (form({"size": TEXT, "pin": TEXT}, required=["size", "pin"]), DECLINE, lacks),
        (form({"pin": {"default": "0"}, "size": TEXT}, required=["pin", "size"]), DECLINE, lacks),
        (form({"size": {"enum": ["small", "extra large", "Large"]}}), DECLINE, forbids),
        (form({"size": {"enum": ["large"]}, "bags": {"enum": [1, 2]}}, required=["bags"]), DECLINE, forbids),
        (form({"bags": {"enum": ["0", "1"]}, "size": {"enum": ["large"]}}), DECLINE, forbids),
        (form({"size": {"enum": []}}), DECLINE, forbids),
        ({"message": "Pay.", "mode": "url", "url": "https://pay.invalid/"}, DECLINE, only_forms),
        ({**form({"size": TEXT}), "mode": "voice"}, DECLINE, only_forms),
        (form({"size": {"enum": ["large"]}}), accept(size="large"), "The profile can answer this form."),
    )
