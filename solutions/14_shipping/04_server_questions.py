"""Answer a server's questions from the traveller's profile.

`reply_to` takes an "mcp_elicitation" interrupt's value, and returns what resumes it.

1. Accept each form, under its `key`, with the profile's values for the fields that it asks for and no others.
   Leave out an optional field that the profile lacks. Invent no value, and do not change the profile.
2. Decline, with {"action": "decline"}, a form with a required field that the profile lacks, a form whose
   `enum` does not allow the profile's value (even in an optional field), and any request whose `mode` is not
   "form". The other requests are still answered.

    reply_to(pause, {"size": "large", "phone": "123"})
    ->  {"responses": {"locker": {"action": "accept", "content": {"size": "large"}}}}
"""


def reply_to(pause: dict, profile: dict) -> dict:
    # --- answer
    def respond(asked: dict) -> dict:
        if asked["mode"] != "form":
            return {"action": "decline"}
        fields = asked["requested_schema"]["properties"]
        content = {name: profile[name] for name in fields if name in profile}
        whole = all(name in content for name in asked["requested_schema"].get("required", []))
        allowed = all(value in fields[name].get("enum", [value]) for name, value in content.items())
        return {"action": "accept", "content": content} if whole and allowed else {"action": "decline"}

    return {"responses": {asked["key"]: respond(asked) for asked in pause["requests"]}}
    # --- stub
    # # A form has "key", "mode" and "requested_schema", which has "properties" and may have "required".
    # return {"responses": {"locker": {"action": "accept", "content": profile}}}
    # --- end
