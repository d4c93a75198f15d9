//go:build linux

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"berth/browser"
	"berth/e2e/harness"
	"berth/protocol"
)

// The pages' controls are found by their colours.
const (
	nameField, planList, sendButton, thanks = 0xfff7e0, 0xe0f0ff, 0x3355dd, 0xd8f5df
	markRed, markBlue                       = 0xe5383b, 0x2f7df6
)

const signUpPage = `<!doctype html><meta charset=utf-8><title>Private title</title>
<style>body{font:15px sans-serif;margin:28px;background:#fefefd} label,button{display:block;margin:14px 0} input,select{display:block;width:240px;padding:7px;margin-top:4px;box-sizing:border-box}</style>
<h1>Sign up</h1><form method=post action=/private-path>
<label>Name<input name=name style="background:#fff7e0"></label>
<label>Plan<select name=plan style="background:#e0f0ff"><option>Free<optgroup label=Paid><option>Team<option disabled>Sold out</optgroup></select></label>
<button style="background:#3355dd;color:white;border:0;padding:9px 22px" onclick="return confirm('Create the account?')">Create</button></form>`

const devServer = `import http.server, sys
class Pages(http.server.BaseHTTPRequestHandler):
    def reply(self, page):
        self.send_response(200); self.send_header("Content-Type", "text/html"); self.end_headers(); self.wfile.write(page)
    def do_GET(self): self.reply(open("form.html", "rb").read())
    def do_POST(self):
        open("posted", "wb").write(self.rfile.read(int(self.headers["Content-Length"])))
        self.reply(b"<title>Private title</title><body style='background:#d8f5df;font:15px sans-serif;margin:28px'><h1>Private thanks</h1><p>Your account is ready.")
http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1].split(":")[1])), Pages).serve_forever()
`

func withDevServer(t *testing.T) (b *harness.Berth, address string) {
	b = withStandIn(t)
	b.ConfineBrowser()
	b.WriteFile("app/form.html", signUpPage)
	b.WriteFile("app/serve.py", devServer)
	return b, b.UnusedAddress()
}

func middle(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

func hasColour(picture image.Image, at image.Point, rgb uint32) bool {
	return color.RGBAModel.Convert(picture.At(at.X, at.Y)) == color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

func waitBrowserGone(b *harness.Berth) {
	b.T.Helper()
	harness.Eventually(b.T, "no browser is left", func() bool { return len(b.BrowserPIDs()) == 0 })
}

func TestAnAgentPinsADevServerAndThePersonUsesAndMarksIt(t *testing.T) {
	b, address := withDevServer(t)
	w := b.OpenWindow("app")
	lead := b.OpenAgent("lead", "--cwd", "app")
	b.Run("call", "clave_focus", `{"sessionId":"lead"}`)
	w.WaitTab("the agent is in view", named("lead"))

	const pinning = `{"sessionId":"mine","url":"http://%s","title":"Sign-up","command":"python3 serve.py %[1]s"}`
	pending(t, lead, "set_session_view", pinning, address)
	same(t, "whether it runs before it is allowed", browser.Answers("http://"+address), false)
	answer(t, w, allowOnce)
	holds(t, lead.Call("set_session_view", pinning, address), `"view":{"url":"http://`+address+`","title":"Sign-up"}`)
	same(t, "panes on screen", len(w.Tab().Panes), 1)
	same(t, "browsers before anybody looks", len(b.BrowserPIDs()), 0)

	palette(w, "hide the tab's page")
	w.Click(middle(w.WaitColour(nameField)))
	w.Type("O'Neil ") // A key that the layout lacks is mapped too briefly for a busy window.
	w.SetClipboard("Zoë", "")
	w.Key("ctrl+v")
	w.Click(middle(w.WaitColour(planList)))
	w.Keep("web-dropdown", steadyShot(t, w))
	w.Key("Down", "Return")
	w.Click(middle(w.WaitColour(sendButton)))
	w.WaitColour(0x2bb3a3)
	harness.Eventually(t, "the page is dimmed for its question", func() bool { return w.Find(sendButton).Empty() })
	w.Keep("web-confirm", steadyShot(t, w))
	w.Key("Return")
	waitFile(b, "app/posted", "name=O%27Neil+Zo%C3%AB&plan=Team")
	w.WaitColour(thanks)
	steadyShot(t, w)
	page := w.Find(thanks)
	page.Min.X-- // The divider lies over it.

	pane := w.Tab().Focused
	told := lead.Call("list", `{}`) + lead.Call("read_session", `{"sessionId":%q}`, pane) + b.Run("list", "--json")
	same(t, "whether an agent is told of the page", strings.Contains(strings.ToLower(told), "private"), false)
	holds(t, told, `"mode":"page"`, `"title":"Sign-up"`)

	mark := func() {
		palette(w, "mark the page up")
		w.Drag(page.Min.Add(image.Pt(300, 250)), page.Min.Add(image.Pt(160, 110)))
	}
	mark()
	w.Key("m", "4")
	w.Drag(page.Min.Add(image.Pt(30, 500)), page.Min.Add(image.Pt(130, 500)))
	w.Key("ctrl+z")
	w.Drag(page.Min.Add(image.Pt(30, 70)), page.Min.Add(image.Pt(260, 70)))
	w.Key("t")
	w.Click(page.Min.Add(image.Pt(200, 275)))
	w.Type("Say whose it is\n")
	w.Key("n", "2")
	w.Click(page.Min.Add(image.Pt(40, 340)))
	w.Type("Add a link to the dashboard below this line\n")
	w.Key("alt+1")
	harness.Eventually(t, "another tab is in view", func() bool { return w.Find(markRed).Empty() })
	w.Key("alt+2")
	w.WaitColour(markRed)
	w.Keep("web-markup", steadyShot(t, w))
	w.Key("Return")
	copied := w.ClipboardImage()
	same(t, "the picture's size", copied.Bounds().Size(), page.Size())
	for at, rgb := range map[image.Point]uint32{{230, 180}: markRed, {150, 70}: markBlue, {80, 500}: thanks, {100, 341}: 0xf5c518} {
		same(t, fmt.Sprintf("whether it has #%06x at %v", rgb, at), hasColour(copied, at, rgb), true)
	}
	harness.Eventually(t, "the page is live again", func() bool { return w.Find(markRed).Empty() })

	mark()
	w.Key("s")
	w.Type("Fix this\n")
	harness.Eventually(t, "the agent is told", func() bool { return len(lead.Prompts()) == 1 })
	holds(t, lead.Prompts()[0], "Fix this\n")
	file, err := os.Open(regexp.MustCompile(`/\S+\.png`).FindString(lead.Prompts()[0]))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	sent, err := png.Decode(file)
	same(t, "whether its picture has the arrow", err == nil && hasColour(sent, image.Pt(230, 180), markRed), true)

	holds(t, lead.Call("set_session_view", `{"sessionId":"mine","url":null}`), `"view":null`)
	harness.Eventually(t, "its server ends", func() bool { return !browser.Answers("http://" + address) })
	b.Quit()
	waitBrowserGone(b)
}

func TestClavesToolsAreAllListedAndViewsAreChecked(t *testing.T) {
	b, address := withDevServer(t)
	lead, other := b.OpenAgent("lead", "--cwd", "app"), b.OpenAgent("other")
	listed, err := lead.Session().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names string
	for _, tool := range listed.Tools {
		names += tool.Name + " "
	}
	claves := strings.Fields(`list create_group open_session close_session move_session rename focus launch_group add_group_terminal
		open_window switch_workspace switch_account send_to_session read_session open_file set_group_view set_session_view notify
		offer_copy open_side_panel side_panel request_secret secret_result`)
	same(t, "Clave's tools", len(claves), 23)
	for _, name := range claves {
		holds(t, names, "clave_"+name+" ")
	}

	file := b.Home + "/app/form.html"
	for url, why := range map[string]string{
		"localhost:3000": "must start with http", "javascript:alert(1)": "not an http", "/etc/passwd": "not an .html", b.Home + "/gone.html": "no file",
	} {
		fails(t, lead, why, "set_session_view", `{"sessionId":"mine","url":%q}`, url)
	}
	fails(t, lead, "url", "set_session_view", `{"sessionId":"mine"}`)
	fails(t, lead, "a command goes with", "set_session_view", `{"sessionId":"mine","url":%q,"command":"true"}`, file)
	lead.Call("set_session_view", `{"sessionId":"mine","url":%q}`, file)
	pending(t, other, "set_session_view", `{"sessionId":"lead","url":null}`)

	group := harness.Field(lead.Call("create_group", `{"name":"Site"}`), "groupId")
	fails(t, lead, "no terminal", "set_group_view", `{"groupId":%q,"url":"http://%s","terminalId":"s1"}`, group, address)
	view := fmt.Sprintf(`"view":{"url":%q,"title":"Form","terminalId":null}`, file)
	holds(t, lead.Call("set_group_view", `{"groupId":%q,"url":%q,"title":"Form"}`, group, file), view)
	holds(t, lead.Call("list", `{}`), view, fmt.Sprintf(`"view":{"url":%q}`, file))

	b.Run("call", "clave_set_session_view", fmt.Sprintf(`{"sessionId":%q,"url":"http://%s","command":"python3 serve.py %[2]s"}`, b.Shell("--cwd", "app", "--name", "serving"), address))
	harness.Eventually(t, "the server starts", func() bool { return browser.Answers("http://" + address) })
	b.Run("close", "serving")
	harness.Eventually(t, "it ends with its tab", func() bool { return !browser.Answers("http://" + address) })
}

func TestALayoutsPagesOpenInWebPanes(t *testing.T) {
	b, address := withDevServer(t)
	b.WriteFile("app/workspace.clave", fmt.Sprintf(`{"name": "Site", "sessions": [{"name": "work"}], "terminals": [
		{"command": "python3 serve.py %s", "commandMode": "auto", "serverUrl": "http://%[1]s", "groupView": true},
		{"command": "python3 -u -m http.server 0 --bind 127.0.0.1", "commandMode": "auto", "autoLaunchLocalhost": true}]}`, address))
	b.WriteFile("app/index.html", `<body style="background:#d8f5df">`)
	w := b.OpenWindow("app")
	w.WaitText(harness.Prompt)
	choose(t, w, pickTemplate(t, w, "Site"), "review-pages", trust)
	w.WaitTab("the group starts", named("work"))
	steadyShot(t, w)

	w.Click(sidebarRow(6))
	w.WaitColour(nameField)
	w.Keep("web-group", steadyShot(t, w))
	page := w.Tab()
	w.Key("alt+1")
	w.WaitTab("another tab is in view", func(tab protocol.TabInfo) bool { return tab.ID != page.ID })
	w.Click(sidebarRow(7))
	w.WaitTab("the same page comes forward", func(tab protocol.TabInfo) bool { return tab.ID == page.ID })
	w.WaitColour(nameField)

	w.Click(sidebarRow(6))
	w.WaitColour(thanks)
	file := b.ReadFile("app/workspace.clave")
	b.Run("call", "clave_rename", `{"target":"group","id":"Site","name":"Shop"}`)
	choose(t, w, func() { palette(w, "save group") }, "save-pages", 0)
	harness.Eventually(t, "the group is saved", func() bool { return b.ReadFile("app/workspace.clave") != file })
	same(t, "names in the file, which has no session for a page", strings.Count(b.ReadFile("app/workspace.clave"), `"name"`), 2)
}

func TestAWebTabOutlastsItsBrowserAndItsHost(t *testing.T) {
	b := start(t)
	b.ConfineBrowser()
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'light'\n[browser]\nprogram = 'absent'\n")
	address := b.UnusedAddress()
	w := b.OpenWindow()
	w.WaitText(harness.Prompt)
	w.Key("ctrl+shift+alt+t")
	w.WaitTab("a web tab opens", named("Web page"))
	holds(t, b.Run("list"), "(page)")
	w.Type(address + "/first\n")
	w.WaitColour(0x0b7d71)
	w.Keep("web-no-browser", steadyShot(t, w))
	changing(t, w, func() {
		b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'light'\n[terminal]\nfont_size = 15\n")
		harness.Eventually(t, "the browser starts", func() bool {
			w.Key("ctrl+r")
			return len(b.BrowserPIDs()) > 0
		})
	})
	w.Keep("web-down", steadyShot(t, w))

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		page := `<title>First</title><body style="margin:0"><a href=/noise style="display:block;height:100vh;background:#fff7e0">Some words</a>`
		if request.URL.Path == "/noise" {
			page = `<body style="margin:0;background:#d8f5df"><canvas id=c width=500 height=500></canvas><script>
				const pen = c.getContext("2d"), noise = pen.createImageData(500, 500);
				noise.data.forEach((_, i) => noise.data[i] = i % 4 == 3 ? 255 : Math.random() * 200); pen.putImageData(noise, 0, 0)</script>`
		}
		_, _ = io.WriteString(reply, "<!doctype html>"+page)
	}))
	server.Listener.Close()
	var err error
	if server.Listener, err = net.Listen("tcp", address); err != nil {
		t.Fatal(err)
	}
	server.Start()
	defer server.Close()
	page := w.WaitColour(nameField)
	w.Key("ctrl+a", "ctrl+c")
	harness.Eventually(t, "its text is copied", func() bool { return strings.TrimSpace(w.Selection("clipboard")) == "Some words" })
	changing(t, w, func() { w.Mouse(middle(page), "mousedown 3") })
	w.Keep("web-menu", steadyShot(t, w))
	w.Mouse("mouseup 3") // The menu gets this, and the page must still take the next click.
	w.Key("Escape")
	w.Click(middle(page))
	w.WaitColour(thanks)
	w.Key("alt+Left")
	w.WaitColour(nameField)
	w.Key("alt+Right")
	w.WaitColour(thanks)

	// Noise makes a PNG too large for one X request.
	steadyShot(t, w)
	w.Click(image.Pt(w.Size().X-75, page.Min.Y-18))
	same(t, "the camera's picture", w.ClipboardImage().Bounds().Size(), page.Size())

	first := b.BrowserPIDs()
	for _, pid := range first {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have gone with the one before.
	}
	w.Key("ctrl+r")
	harness.Eventually(t, "another browser starts", func() bool { return len(b.BrowserPIDs()) > 0 && !slices.ContainsFunc(first, harness.Alive) })
	second := b.BrowserPIDs()
	b.Kill(*b.Status().HostPID, syscall.SIGKILL)
	harness.Eventually(t, "it ends with its host", func() bool { return !slices.ContainsFunc(second, harness.Alive) })
	b.Quit()
	waitBrowserGone(b)
	b.OpenWindow().WaitColour(thanks)
}
