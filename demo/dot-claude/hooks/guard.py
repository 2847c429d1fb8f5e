"""Keeps a coding agent from harming the shop. It reads one tool call as JSON and may answer with JSON."""

import json
import sys


def answer(**fields):
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}))


def deny(reason):
    answer(permissionDecision="deny", permissionDecisionReason=reason)


call = json.load(sys.stdin)["tool_input"]
command, path = call.get("command", ""), call.get("file_path", "")

if "git push" in command and "--force" in command:
    deny("A forced push rewrites history that others have. Push to a new branch instead.")
elif path.endswith(".env"):
    deny("That file is off limits.")
elif "/shop/" in path:
    answer(additionalContext="The shop's code is changing, so run the tasks in tasks.md afterwards.")
