"""A small agent for tests. It leaves its MCP address in a file named after its session, and each
prompt in another. The prompt's last word "work" lasts until Esc, and "block" until "y"."""
import base64
import json
import os
import sys
import tty

record = os.path.join(os.path.dirname(__file__), "..", "standin", os.environ.get("CLAVE_SESSION_ID", "by-hand"))
os.makedirs(os.path.dirname(record), exist_ok=True)


def show(text):
    os.write(1, text.encode())


def report(state, question=""):
    show(f"\x1b]7501;state={state}:msg={base64.b64encode(question.encode()).decode()}\x1b\\")


def await_key(key):
    while os.read(0, 1) != key:
        pass


def turn(prompt):
    with open(record + ".prompts", "a") as log:
        log.write(json.dumps(prompt) + "\n")
    report("working")
    show("\r\ngot: " + prompt.replace("\n", " / ") + "\r\n")
    if prompt.endswith("work"):
        await_key(b"\x1b")
    elif prompt.endswith("block"):
        report("blocked", "May I go on?")
        await_key(b"y")
    elif prompt.endswith("exit"):
        sys.exit(3)
    report("done")
    show("> ")


tty.setraw(0)
with open(record + ".new", "w") as facts:
    json.dump({"Args": sys.argv[1:], "Dir": os.getcwd(), "URL": os.environ.get("CLAVE_MCP_URL"), "Token": os.environ.get("CLAVE_MCP_TOKEN")}, facts)
os.rename(record + ".new", record)
show("\x1b[?2004h> ")
report("idle")
if "--" in sys.argv:
    turn(sys.argv[-1])
typed = b""
while byte := os.read(0, 1):
    pasting = typed.count(b"\x1b[200~") > typed.count(b"\x1b[201~")
    if byte == b"\r" and not pasting:
        turn(typed.replace(b"\x1b[200~", b"").replace(b"\x1b[201~", b"").decode().replace("\r", "\n"))
        typed = b""
    else:
        typed += byte
        if not pasting and b"\x1b" not in typed:
            os.write(1, byte)
