//go:build linux

package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"berth/config"
	"berth/document"
	"berth/document/mail/mailtest"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
	"berth/workspace"
)

func panelOf(t *testing.T, result string) (panel protocol.SidePanel) {
	t.Helper()
	if err := json.Unmarshal([]byte(result), &panel); err != nil {
		t.Fatalf("%s: %v", result, err)
	}
	return panel
}

func readPanel(t *testing.T, a *harness.Agent) protocol.SidePanel {
	t.Helper()
	return panelOf(t, a.Call("side_panel", `{"action":"read"}`))
}

// enterPanel gives the side panel the keyboard, with the caret at the end.
func enterPanel(t *testing.T, w *harness.Window) {
	t.Helper()
	tab := w.WaitTab("the panel shows", withPanes(2))
	if steadyShot(t, w); tab.Pane(tab.Focused).Kind != workspace.KindDocument {
		changing(t, w, func() { w.Key("ctrl+alt+Right") })
	}
	w.Key("ctrl+End")
}

// waitTyped waits until the host has what was typed, which the X server may still be delivering.
func waitTyped(t *testing.T, a *harness.Agent, text string) (panel protocol.SidePanel) {
	t.Helper()
	harness.Eventually(t, "the agent reads "+text, func() bool {
		panel = readPanel(t, a)
		return strings.Contains(panel.Content+panel.Email.BodyHTML+panel.Email.Subject, text)
	})
	return panel
}

func TestThePersonEditsADraftAndNothingIsLost(t *testing.T) {
	b := withStandIn(t)
	notes := b.WriteFile("app/notes.md", "\uFEFF# Plan\r\n\r\nShip **on Friday**.\r\n")
	w := b.OpenWindow("app")
	a := b.OpenAgent("writer", "--cwd", "app")
	opened := panelOf(t, a.Call("open_side_panel", `{"path":%q}`, notes))
	same(t, "the draft", fmt.Sprint(opened.Kind, opened.Revision, opened.Split, opened.Session, opened.Content), fmt.Sprint(document.Markdown, 1, 0.5, protocol.Target(a.ID), "# Plan\n\nShip **on Friday**.\n"))
	same(t, "a new title", panelOf(t, a.Call("open_side_panel", `{"path":%q,"title":"Release"}`, notes)).Title, "Release")
	w.WaitTab("the tab has it too", func(tab protocol.TabInfo) bool { return tab.SidePanel != nil && tab.SidePanel.Title == "Release" })
	enterPanel(t, w)
	w.Type("\n- and tell Bo")
	edited := waitTyped(t, a, "tell Bo")
	same(t, "the file", b.ReadFile(notes), "\uFEFF# Plan\r\n\r\nShip **on Friday**.\r\n\r\n- and tell Bo")
	fails(t, a, fmt.Sprintf("revision 1 is stale: the document is at revision %d", edited.Revision), "side_panel", `{"action":"update","revision":1,"update":{"content":"x"}}`)
	changing(t, w, func() {
		a.Call("side_panel", `{"action":"update","revision":%d,"update":{"content":%q,"split":0.3}}`, edited.Revision, strings.Replace(edited.Content, "Friday", "Monday", 1))
	})
	w.Keep("panel-edit", steadyShot(t, w))
	changing(t, w, func() { w.Key("ctrl+e") })
	w.Keep("panel-preview", steadyShot(t, w))
	w.Key("ctrl+e")

	// With its file gone, what is typed is only in the host.
	if err := os.Remove(notes); err != nil {
		t.Fatal(err)
	}
	w.WaitColour(warningColour)
	w.Type(" first")
	steadyShot(t, w)
	b.Kill(w.PID, syscall.SIGKILL)
	w = b.NextWindow(w)
	b.WriteFile(notes, "# Plan\n\nShip next year.\n")
	enterPanel(t, w)
	w.Type(", then Cy")
	const mine = "# Plan\n\nShip **on Monday**.\n\n- and tell Bo first, then Cy"
	same(t, "the conflict", waitTyped(t, a, mine).Conflict, document.ChangedOnDisk)
	w.Type(".")
	w.Keep("panel-conflict", steadyShot(t, w))

	b.Quit()
	same(t, "the file", b.ReadFile(notes), "# Plan\n\nShip next year.\n")
	_ = os.Remove(filepath.Join(b.Home, "standin", a.ID))
	w = b.OpenWindow()
	w.Key("ctrl+alt+Left")
	a = b.Agent(a.ID)
	enterPanel(t, w)
	inDialog(t, w, "panel-compare", "ctrl+s")
	harness.Eventually(t, "the person's text is chosen", func() bool { return readPanel(t, a).Conflict == "" })
	resolved := readPanel(t, a)
	holds(t, b.ReadFile(notes), mine+".")
	same(t, "the other version", b.ReadFile(resolved.Kept), "# Plan\n\nShip next year.\n")
	same(t, "the split", resolved.Split, 0.3)

	palette(w, "side panel")
	w.WaitTab("the panel hides", withPanes(1))
	same(t, "hidden", readPanel(t, a).Hidden, true)
}

func TestTypingInAFrozenWindowMeetsAnAgentsUpdate(t *testing.T) {
	b := withStandIn(t)
	notes := b.WriteFile("notes.md", "base")
	w := b.OpenWindow()
	a := b.OpenAgent("writer")
	a.Call("open_side_panel", `{"path":%q}`, notes)
	enterPanel(t, w)
	steadyShot(t, w)
	if err := syscall.Kill(w.PID, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	w.Type(" and mine")
	text, _ := a.Try("side_panel", `{"action":"update","revision":1,"update":{"content":"theirs, base"}}`)
	_ = syscall.Kill(w.PID, syscall.SIGCONT)
	holds(t, text, `"revision":2`)
	// The window may take in the update before the keys or after them.
	panel := waitTyped(t, a, "base and mine")
	holds(t, b.ReadFile(notes), "theirs, base")
	same(t, "a conflict", panel.Conflict != "", panel.Content != "theirs, base and mine")
}

func TestTheSidePanelAsksBeforeFilesElsewhere(t *testing.T) {
	b := withStandIn(t)
	private, own := b.WriteFile("private.md", "private words"), b.WriteFile("app/own.md", "own")
	link := filepath.Join(b.Home, "app/link.md")
	if err := os.Symlink(private, link); err != nil {
		t.Fatal(err)
	}
	w := b.OpenWindow("app")
	a, other := b.OpenAgent("writer", "--cwd", "app"), b.OpenAgent("other", "--cwd", "app")
	for arguments, why := range map[string]string{
		`{}`: "exactly one", `{"path":"own.md"}`: "not a full path", fmt.Sprintf(`{"path":%q,"email":{}}`, own): "exactly one",
		fmt.Sprintf(`{"path":%q}`, b.WriteFile("app/a.txt", "")):                            "clave_open_file shows any file",
		fmt.Sprintf(`{"path":%q}`, b.WriteFile("app/big.md", strings.Repeat("a", 2<<20+1))): "too large",
		fmt.Sprintf(`{"path":%q}`, b.WriteFile("app/latin.md", "caf\xe9")):                  "not in UTF-8",
		`{"email":{"subject":"a\r\nBcc: x@example.com"}}`:                                   "one line",
	} {
		fails(t, a, why, "open_side_panel", "%s", arguments)
	}
	a.Call("open_side_panel", `{"email":{}}`)
	fails(t, other, "no side panel yet", "side_panel", `{"action":"read"}`)
	fails(t, a, "colour", "side_panel", `{"action":"update","revision":1,"update":{"colour":"red"}}`)

	// The person needs no card, and their edited draft outlasts its replacement.
	enterPanel(t, w)
	w.Type("my words")
	w.Key("ctrl+period", "Down", "Down", "Return")
	w.Type("../private.md\n")
	harness.Eventually(t, "the file is attached", func() bool { return len(readPanel(t, a).Attachments) == 1 })

	pending(t, a, "open_side_panel", `{"path":%q}`, link)
	for _, arguments := range []string{`{"email":{},"attachments":[%q]}`, `{"email":{},"signaturePath":%q}`, `{"email":{},"signatureTextPath":%q}`} {
		pending(t, a, "open_side_panel", arguments, link)
	}
	pending(t, a, "side_panel", `{"action":"update","revision":1,"update":{"addAttachments":[%q]}}`, private)
	answer(t, w, allowOnce)
	same(t, "the allowed file", panelOf(t, a.Call("open_side_panel", `{"path":%q}`, link)).Content, "private words")
	copies, _ := filepath.Glob(filepath.Join(b.Dir, "state/documents/kept/*/email.html"))
	same(t, "the copies", len(copies), 1)
	holds(t, b.ReadFile(copies[0]), "<p>my words</p>")
}

// inDialog opens a dialog with a key, presses any further ones, and then Enter until the dialog
// closes, since it ignores a hasty press.
func inDialog(t *testing.T, w *harness.Window, name, key string, further ...string) (presses int) {
	t.Helper()
	undimmed := steadyShot(t, w).RGBAAt(2, 300)
	w.Key(key)
	harness.Eventually(t, "the dialog opens", func() bool { return w.Shot().RGBAAt(2, 300) != undimmed })
	for _, key := range further {
		w.Key(key)
	}
	w.Keep(name, steadyShot(t, w))
	harness.Eventually(t, "the dialog is answered", func() bool {
		w.Key("Return")
		presses++
		return steadyShot(t, w).RGBAAt(2, 300) == undimmed
	})
	return presses
}

func TestAnEmailGoesOnlyWhenThePersonPressesSend(t *testing.T) {
	keyring, server := agentkit.NewKeyring(t), mailtest.Start(t, config.MailStartTLS)
	b := harness.New(t)
	b.Env = append(b.Env, keyring.Env, "PATH="+b.Home+"/bin:/usr/bin:/bin", "SSL_CERT_FILE="+b.WriteFile("authority.pem", server.Authority))
	b.WriteFile(b.ConfigFile(), fmt.Sprintf("[appearance]\ntheme = 'dark'\n[mail]\nhost = '127.0.0.1'\nport = %d\nuser = %q\n", server.Settings.Port, server.Settings.User)+b.StandInSettings())
	w := b.OpenWindow()
	w.Key("ctrl+comma")
	settings := w.Sibling("Settings")
	changing(t, settings, func() { settings.Key("ctrl+shift+Tab", "ctrl+shift+Tab") })
	settings.Key("Tab", "Tab", "Tab", "Tab", "Tab", "Tab")
	settings.Type(mailtest.Password + "\n")
	harness.Eventually(t, "the password is tried", func() bool { return server.Logins() == 1 })
	settings.Keep("mail-settings", steadyShot(t, settings))
	settings.Key("Escape")
	w.Activate()

	a := b.OpenAgent("mailer")
	a.Call("open_side_panel", `{"title":"To Bo","attachments":[%q],"email":{"to":"Bo <bo@example.com>","bcc":"cy@example.com","subject":"Figures",
		"bodyHtml":"<p>Hello Bo,</p><p>the figures are <b>attached</b>.</p>","signatureText":"Ada Lovelace"}}`, b.WriteFile("figures.csv", "1,2\n"))
	const send = `{"action":"send","packageId":%q,"userConfirmed":true}`
	first := harness.Field(a.Call("side_panel", `{"action":"prepare","revision":1}`), "packageId")
	fails(t, a, "userConfirmed", "side_panel", `{"action":"send","packageId":%q}`, first)
	pending(t, a, "side_panel", send, first)
	w.WaitColour(warningColour)
	inDialog(t, w, "email-denied", "ctrl+shift+a", "Tab")
	fails(t, a, "declined", "side_panel", send, first)

	pending(t, a, "side_panel", send, first)
	enterPanel(t, w)
	w.Type("\n\nBest wishes")
	w.Key("shift+Tab", "End")
	w.Type(" for May")
	draft := waitTyped(t, a, "Figures for May")
	fails(t, a, "prepare it again", "side_panel", send, first)
	same(t, "the body", draft.Email.BodyHTML, "<p>Hello Bo,</p>\n<p>the figures are <strong>attached</strong>.</p>\n<p>Best wishes</p>")
	same(t, "the messages so far", len(server.Received()), 0)
	w.Keep("email", steadyShot(t, w))

	prepared := a.Call("side_panel", `{"action":"prepare","revision":%d}`, draft.Revision)
	second := harness.Field(prepared, "packageId")
	pending(t, a, "side_panel", send, second)
	w.WaitColour(warningColour)
	inDialog(t, w, "email-card", "ctrl+shift+a")
	for range 2 {
		same(t, "the status", harness.Field(a.Call("side_panel", send, second), "status"), "sent")
	}
	got := server.Received()
	same(t, "the delivery", fmt.Sprintf("%d %s %s %x", len(got), got[0].From, got[0].To, sha256.Sum256(got[0].Data)), "1 ada@example.com [bo@example.com cy@example.com] "+harness.Field(prepared, "sha256"))
	w.Keep("email-sent", steadyShot(t, w))
	noFileHolds(t, b.Dir, mailtest.Password)

	// With no account, the panel's own button opens the mail program.
	opener := b.WriteFile("bin/xdg-open", "#!/bin/sh\ncat \"${1#file://}\" > \"$HOME/opened\"\n")
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'light'\n"+b.StandInSettings())
	w.WaitColour(lightBackground)
	w.Type("!")
	var crowd []string
	for i := range 40 {
		crowd = append(crowd, fmt.Sprintf("reader%d@example.com", i))
	}
	a.Call("side_panel", `{"action":"update","revision":%d,"update":{"email":{"cc":%q}}}`, waitTyped(t, a, "May!").Revision, strings.Join(crowd, ","))
	w.Keep("email-light", steadyShot(t, w))
	if presses := inDialog(t, w, "email-review", "ctrl+Return"); presses < 3 {
		t.Errorf("%d presses sent it past recipients that were out of sight", presses)
	}
	harness.Eventually(t, opener+" runs", func() bool { return strings.Contains(b.ReadFile("opened"), "Bcc: <cy@example.com>") })
	same(t, "the messages in all", len(server.Received()), 1)
}

const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><rect width="200" height="60" fill="#0102f3"/>
<text y="160" font-size="90" fill="#01f302">Words</text></svg>`

func TestFileTabsFollowTheirFiles(t *testing.T) {
	b := withStandIn(t)
	square := func(name string, shade color.RGBA) {
		var encoded bytes.Buffer
		pixels := image.NewRGBA(image.Rect(0, 0, 120, 80))
		draw.Draw(pixels, pixels.Rect, image.NewUniform(shade), image.Point{}, draw.Src)
		_ = png.Encode(&encoded, pixels)
		b.WriteFile(name, encoded.String())
	}
	square("app/shot.png", color.RGBA{1, 2, 0xf3, 0xff})
	b.WriteFile("app/main.go", "package main\n\n// main greets.\nfunc main() { println(\"hello\", 42) }\n")
	b.WriteFile("app/README.md", "# Shop\n\n"+strings.Repeat("It sells *things*.\n\n", 300)+"![shot](shot.png)\n")
	b.WriteFile("app/logo.svg", drawing)
	b.WriteFile(b.ConfigFile(), "[browser]\nprogram = 'absent'\n"+b.ReadFile(b.ConfigFile()))
	b.WriteFile("app/a.out", "\x7fELF\x00")
	if err := os.Truncate(b.WriteFile("app/huge.log", ""), 5<<30); err != nil {
		t.Fatal(err)
	}
	w := b.OpenWindow("app")
	a := b.OpenAgent("shower", "--cwd", "app")
	show := func(name string) (result string) {
		result = a.Call("open_file", `{"path":%q}`, name)
		a.Call("focus", `{"sessionId":%q}`, harness.Field(result, "fileTabId"))
		w.WaitTab(name+" is in view", named(name))
		w.Keep("file-"+name, steadyShot(t, w))
		return result
	}
	fails(t, a, "does not exist", "open_file", `{"path":"nothing"}`)
	fails(t, a, "is a folder", "open_file", `{"path":"."}`)
	holds(t, show("huge.log"), "too large to show: it has 5.0 GB")
	holds(t, show("a.out"), "binary file")
	same(t, "the second opening", show("shot.png"), a.Call("open_file", `{"path":"shot.png"}`))
	same(t, "the image", w.WaitColour(0x0102f3).Size(), image.Pt(120, 80))
	square("app/shot.png", color.RGBA{0xf3, 2, 1, 0xff})
	w.WaitColour(0xf30201)
	show("README.md")
	w.Key("End")
	w.WaitColour(0xf30201)
	show("logo.svg")
	same(t, "the drawing's shape", w.WaitColour(0x0102f3).Size(), image.Pt(200, 60))
	show("README.md")
	w.WaitColour(0xf30201) // It is still scrolled to its end.
	changing(t, w, func() { w.Key("ctrl+e") })
	same(t, "the picture in the source", w.Find(0xf30201).Empty(), true)

	palette(w, "open a file")
	changing(t, w, func() { w.Type("main") })
	w.Keep("file-picker", steadyShot(t, w))
	w.Key("Return")
	w.WaitTab("the picked file shows", named("main.go"))
	w.Keep("file-main.go", steadyShot(t, w))
	changing(t, w, func() { b.WriteFile("app/main.go", "package changed\n") })
	w.Key("ctrl+a", "ctrl+c")
	harness.Eventually(t, "the new text is copied", func() bool { return strings.HasPrefix(w.Selection("clipboard"), "package changed") })
}

func TestHTMLIsLiveInATabAndInertInAPreview(t *testing.T) {
	var connections atomic.Int32
	remote := httptest.NewUnstartedServer(http.NotFoundHandler())
	remote.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	remote.Start()
	defer remote.Close()
	page := func(colour string) string {
		return fmt.Sprintf(`<meta http-equiv="refresh" content="0;%[2]s/moved"><link rel="prefetch" href="%[2]s/soon"><div style="height:90px;background:%[1]s"></div>`+
			`<link rel="preconnect" href="%[2]s"><iframe src="%[2]s/frame"></iframe><img src="%[2]s/seen.png"><script>fetch("%[2]s/ran")</script>`, colour, remote.URL)
	}
	b := withStandIn(t)
	b.ConfineBrowser()
	w := b.OpenWindow()
	a := b.OpenAgent("shower")
	a.Call("open_side_panel", `{"path":%q}`, b.WriteFile("draft.html", page("#0102f3")))
	enterPanel(t, w)
	w.Key("ctrl+e")
	w.WaitColour(0x0102f3)
	a.Call("side_panel", `{"action":"update","revision":1,"update":{"content":%q}}`, page("#01f302"))
	w.WaitColour(0x01f302)
	a.Call("open_side_panel", `{"email":{"bodyHtml":%q}}`, page("#f3f302"))
	enterPanel(t, w)
	w.Key("ctrl+e")
	w.WaitColour(0xf3f302)
	w.Keep("email-preview", steadyShot(t, w))
	same(t, "the connections that previews made", connections.Load(), 0)

	live := func(colour string) string {
		return b.WriteFile("live.html", `<body><script>document.body.style.background = "`+colour+`"</script>`)
	}
	b.Run("call", "focus", fmt.Sprintf(`{"sessionId":%q}`, harness.Field(a.Call("open_file", `{"path":%q}`, live("#f30201")), "fileTabId")))
	w.WaitColour(0xf30201)
	live("#0102f3")
	w.WaitColour(0x0102f3)
	b.WriteFile("other.html", `<body style="background:#f3f302">`)
	top := w.Find(0x0102f3).Min.Y
	b.WriteFile("live.html", `<a href=other.html style="position:fixed;inset:0;background:#f30201"></a>`)
	w.Click(middle(w.WaitColour(0xf30201)))
	harness.Eventually(t, "a banner says that the page has moved on", func() bool { return w.Find(0xf3f302).Min.Y > top })
	w.Keep("file-html", steadyShot(t, w))
	w.Click(w.Find(0xf3f302).Min.Add(image.Pt(80, -24)))
	w.WaitColour(0xf30201)

	b.Run("call", "focus", fmt.Sprintf(`{"sessionId":%q}`, harness.Field(a.Call("open_file", `{"path":%q}`, b.WriteFile("logo.svg", drawing)), "fileTabId")))
	w.WaitColour(0x01f302)
	b.WriteFile("logo.svg", strings.Replace(drawing, "#01f302", "#f3f302", 1))
	w.WaitColour(0xf3f302)
	w.Keep("file-svg", steadyShot(t, w))
	w.Key("alt+2")
	harness.Eventually(t, "the email is still previewed", func() bool { return w.Find(0xf3f302).Dy() == 90 })
}
