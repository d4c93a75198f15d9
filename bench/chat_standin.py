# Speaks Claude Code's stream. It answers "N" with N messages, and then streams each line of ~/tokens-N.
import json, os, sys

ANSWER = """Step **%d** changes `parse` so that [the last line](https://example.com) is kept, which takes a sentence long enough to wrap.

- one reason
- another

```go
func parse(text string) []string {
	return strings.Split(text, "\\n")
}
```"""


def say(**event):
    print(json.dumps(event), flush=True)


for line in sys.stdin:
    event = json.loads(line)
    if event["type"] == "control_request":
        say(type="control_response", response={"request_id": event["request_id"]})
        continue
    count = int(event["message"]["content"][0]["text"])
    for i in range(count):
        if i % 2:
            say(type="assistant", message={"content": [{"type": "text", "text": ANSWER % i}]})
        else:
            say(type="assistant", message={"content": [{"type": "tool_use", "id": str(i), "name": "Bash", "input": {"command": "go test ./%d" % i}}]})
            say(type="user", message={"content": [{"type": "tool_result", "tool_use_id": str(i), "content": "ok\n" * 20}]})
    say(type="assistant", message={"content": [{"type": "text", "text": "That is all."}]})
    for token in open(os.path.expanduser("~/tokens-%d" % count)):
        say(type="stream_event", event={"delta": {"text": token[:-1]}})
    say(type="result")
