package browser

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
)

const paste Action = "paste"

// copyPauses are when, after a click, the clipboard is looked at: once the click's picture is
// out of the way, and again for a Copy button that takes a while.
var copyPauses = [...]time.Duration{120 * time.Millisecond, 800 * time.Millisecond}

// What Berth puts in carries a mark, so that it is never taken for something that a page copied.
const clipboardScript = `
let held = "", copied = "";
document.oncopy = event => {
	event.clipboardData.setData("text/plain", held);
	event.clipboardData.setData("text/x-berth", "1");
	event.preventDefault();
};
document.onpaste = ({clipboardData}) => { copied = clipboardData.getData("text/x-berth") ? "" : clipboardData.getData("text/plain") };
function put(text) { held = text; document.execCommand("copy"); held = "" }
function take() { const text = copied; copied = ""; if (text) put(text); return text }`

// clipboard is a blank window through which the browser's own clipboard, which is not the
// system's, is written and read.
type clipboard struct {
	window  *session
	waiting []func(*session)
	looks   [len(copyPauses)]*time.Timer
}

func (p *process) useClipboard(work func(*session)) {
	c := &p.clipboard
	if c.window != nil {
		work(c.window)
		return
	}
	if c.waiting = append(c.waiting, work); len(c.waiting) > 1 {
		return
	}
	p.newWindow("", func(s *session) {
		send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		evaluate(s, 0, clipboardScript, func(string) {
			waiting := c.waiting
			c.window, c.waiting = s, nil
			for _, work := range waiting {
				work(s)
			}
		})
	})
}

// Paste pastes text, as a real paste that the page can watch.
func (v *View) Paste(text string) {
	v.use(func(t *tab) {
		t.inTurn(func(next func()) {
			t.process.useClipboard(func(s *session) {
				evaluate(s, 0, "put("+quoted(text)+")", func(string) { t.edit(paste, next) })
			})
		})
	})
}

// expectCopy follows a click or a key on which the page may copy something.
func (p *process) expectCopy() {
	for i, pause := range copyPauses {
		if p.clipboard.looks[i] == nil {
			p.clipboard.looks[i] = time.AfterFunc(pause, func() { p.locked(p.collectCopy) })
		}
		p.clipboard.looks[i].Reset(pause)
	}
}

// collectCopy hands the person what a page has copied.
func (p *process) collectCopy() {
	p.useClipboard(func(s *session) {
		call(s, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Commands: []string{string(paste)}}, func(cdp.Empty) {
			evaluate(s, 0, "take()", func(text string) {
				if v := p.lastUsed; v != nil && text != "" {
					v.pending.Copied = text
					v.wake()
				}
			})
		})
	})
}
