package documentview

import (
	"runtime"
	"strings"
	"time"

	"berth/config/keys"
	"berth/document"
	"berth/document/textfile"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/ui/textview"
	"berth/ui/textview/markdown"
)

const (
	// scrollNews is how often the host hears where the document is scrolled to.
	scrollNews = 300 * time.Millisecond
	// pressPause keeps the press that opened a dialog from answering it.
	pressPause = 400 * time.Millisecond
)

// Panel is the pane of a side panel.
type Panel struct {
	frame
	status document.Status
	edits  edits
	// flush is the host's request that waits for the edits under way.
	flush int
	// problem is what went wrong with the person's last action.
	problem    string
	previewing bool
	scrollDue  bool

	// editor has a file's text, or an email's body.
	editor     *textview.Editor
	email      *emailForm
	preview    *textview.Rich
	send, more *kit.Button
}

// NewPanel returns a view that waits for its first frame.
func NewPanel(window Window) *Panel {
	p := &Panel{}
	p.send, p.more = kit.NewButton("Send…", kit.Primary, p.pressing(p.review)), kit.NewIconButton(kit.IconMore, p.pressing(p.showMenu)).Named("More")
	hide := kit.NewIconButton(kit.IconClose, func() {
		protocol.ClosePane.Post(window.Link.Client, protocol.CloseArgs{Target: protocol.Target(p.info.ID)})
	}).Named("Close")
	p.init(p, window, func(source bool) { p.showPreview(!source) }, p.more, p.send, hide)
	p.source.Text, p.send.Hidden = "Edit", true
	p.showSwitch(false, true)
	return p
}

// Present implements panes.Content.
func (p *Panel) Present(info protocol.PaneInfo) { p.info = info }

// Apply implements panes.Content.
func (p *Panel) Apply(frame protocol.PaneFrame) {
	if p.page != nil {
		p.page.Apply(frame)
	}
	switch d := frame.Document; {
	case d == nil:
	case d.Problem != "":
		p.body = newMessage(d.Problem)
		p.redraw()
	default:
		if p.status, p.flush = d.Status, max(p.flush, d.Flush); p.editor == nil {
			p.begin(d)
		}
		if p.edits.offer(d); p.window.Places[p.info.ID].previewing {
			delete(p.window.Places, p.info.ID)
			p.showPreview(true)
		}
		if p.showStatus(); d.ScrollTo != nil {
			p.scroller().ScrollToFraction(float64(*d.ScrollTo) / p.lines())
		}
	}
}

func (p *Panel) begin(first *protocol.DocumentFrame) {
	p.edits = edits{link: p.window.Link, id: first.ID, editor: first.Editor, show: p.showText, settled: p.settled}
	p.editor = textview.NewEditor(textview.EditorOptions{Monospace: first.Kind != document.Email})
	p.editor.OnPressed, p.editor.OnScrolled, p.editor.MaxBytes = p.focus, p.scrolled, document.MaxGrownBytes
	p.editor.OnTooLong = func() { p.fail("A document can grow to " + textfile.Size(document.MaxGrownBytes) + ".") }
	p.title.Icon, p.body, p.edits.whole = kit.IconDocument, p.editor, p.editor.Text
	if first.Kind == document.Email {
		p.email = newEmailForm(p)
		p.title.Icon, p.body = kit.IconMail, p.email
	} else {
		p.editor.OnEdit = func(edit textview.Edit) {
			tail := p.editor.Len() - edit.From - len(edit.Text)
			p.edit(document.Edit{Content: &document.Splice{Head: edit.From, Tail: tail, Text: edit.Text, Of: edit.To + tail}})
		}
	}
	p.showSwitch(true, true)
	p.redraw()
	p.SetActive(p.active)
}

func (p *Panel) edit(edit document.Edit) {
	p.problem = ""
	p.edits.send(edit)
}

func (p *Panel) showText(text document.Text) {
	if p.email != nil {
		p.email.show(text.Email)
		return
	}
	if p.editor.SetText(text.Content); p.preview != nil {
		p.preview.SetParts(markdown.Parts(text.Content, p.imagesBeside(p.status.Path)))
	}
}

func (p *Panel) settled(refusal error) {
	if refusal != nil {
		p.fail("Your last edit was not taken: " + refusal.Error() + ".")
	}
	if p.flush != 0 {
		post(&p.frame, protocol.Flushed, p.flush)
		p.flush = 0
	}
}

func (p *Panel) fail(problem string) {
	p.problem = problem
	p.showStatus()
}

// ask runs a command on the document, and shows a failure in the banner.
func ask[T, Result any](p *Panel, command protocol.Command[protocol.ForDocument[T], Result], value T, done func(Result)) {
	p.fail("")
	link.Try(p.window.Link, command, protocol.ForDocument[T]{Document: p.status.ID, Value: value}, func(result Result, err error) {
		if err != nil {
			p.fail(strings.TrimSuffix(kit.Sentence(err.Error()), ".") + ".")
		} else if done != nil {
			done(result)
		}
	})
}

func (p *Panel) resolving(text string, emphasis kit.Emphasis, choice document.Choice) kit.Choice {
	return kit.Choice{Text: text, Emphasis: emphasis, Run: func() { ask(p, protocol.ResolveConflict, choice, nil) }}
}

func (p *Panel) showStatus() {
	s, before := &p.status, [3]string{p.title.Text, p.detail.Text, p.banner.text}
	switch p.title.Text = s.Title; {
	case p.email != nil:
		p.detail.Text, p.send.Hidden = deliveryText(s), s.Delivery.Final() && s.Delivery.Revision == s.Revision
		p.email.showAttachments(s.Attachments)
	case s.Conflict != "" || s.SaveError != "":
		p.detail.Text = "Not saved"
	case s.Unsaved:
		p.detail.Text = "Saving…"
	default:
		p.detail.Text = "Saved"
	}
	dismiss := kit.Choice{Text: "Dismiss", Emphasis: kit.Outlined, Run: func() { p.fail("") }}
	switch sent := s.Delivery; {
	case p.problem != "":
		p.banner.show(kit.IconFailed, kit.Danger, p.problem, dismiss)
	case s.Conflict == document.GoneFromDisk && p.editor.Len() == 0:
		p.banner.show(kit.IconAlert, kit.Warning, s.Conflict)
	case s.Conflict == document.GoneFromDisk:
		p.banner.show(kit.IconAlert, kit.Warning, s.Conflict+" Berth still has its text.", p.resolving("Save it again", kit.Outlined, document.UseMine))
	case s.Conflict != "":
		p.banner.show(kit.IconAlert, kit.Warning, s.Conflict+" Whichever version you choose, a copy of the other is kept.",
			kit.Choice{Text: "Compare…", Emphasis: kit.Outlined, Run: p.compare}, p.resolving("Use the file", kit.Outlined, document.UseFile), p.resolving("Keep mine", kit.Outlined, document.UseMine))
	case s.SaveError != "":
		p.banner.show(kit.IconFailed, kit.Danger, "Not saved: "+s.SaveError+". Berth keeps your text and goes on trying.")
	case sent != nil && sent.Status == document.Unknown:
		p.banner.show(kit.IconAlert, kit.Warning, "It may have been sent: "+sent.Error+". Look for "+sent.MessageID+" in your sent mail.")
	case sent != nil && sent.Status == document.Failed && sent.Revision == s.Revision:
		p.banner.show(kit.IconFailed, kit.Danger, "Not sent: "+sent.Error+".")
	case s.Kept != "":
		p.banner.show(kit.IconInfo, kit.Muted, "A copy of the version that was replaced is kept.", kit.Choice{Text: "Open the copy", Emphasis: kit.Outlined, Run: func() {
			link.Ask(p.window.Link, protocol.OpenFile, protocol.OpenFileArgs{Path: p.status.Kept, Source: true}, func(protocol.OpenedFile) {})
		}}, p.resolving("Dismiss", kit.Outlined, document.ForgetCopy))
	default:
		p.banner.show(kit.IconNone, kit.Muted, "")
	}
	if before != [3]string{p.title.Text, p.detail.Text, p.banner.text} {
		p.redraw()
	}
}

func (p *Panel) compare() {
	ask(p, protocol.CompareDocument, protocol.None{}, func(diff string) {
		mine := p.resolving("Keep mine", kit.Primary, document.UseMine)
		mine.Pause = pressPause
		p.window.ShowDiff(p.status.Title+" changed on disk", "Lines with − are only in the file, and lines with + only in yours. A copy of the other version is kept.",
			diff, p.resolving("Use the file", kit.Outlined, document.UseFile), mine)
	})
}

// showMenu offers all that the panel's buttons do, for the keyboard.
func (p *Panel) showMenu() {
	var options []kit.Option
	for _, choice := range p.banner.choices {
		options = append(options, kit.Option{Item: kit.Item{Title: choice.Text}, Run: choice.Run})
	}
	if p.email != nil {
		options = append(options, p.email.options(len(options) > 0)...)
	} else {
		options = append(options, kit.Option{Item: kit.Item{Title: "Open in a tab", RuleAbove: len(options) > 0}, Run: func() {
			link.Ask(p.window.Link, protocol.OpenFile, protocol.OpenFileArgs{Path: p.status.Path}, func(protocol.OpenedFile) {})
		}}, kit.Option{Item: kit.Item{Title: "Open in editor"}, Run: func() {
			protocol.EditFile.Post(p.window.Link.Client, protocol.EditFileArgs{File: p.status.Path})
		}})
	}
	kit.ShowMenu(p.window.Canvas, kit.Below(p.more), options...)
}

func (p *Panel) showPreview(shown bool) {
	if p.editor == nil || shown == p.previewing {
		return
	}
	fraction := p.scroller().Fraction()
	p.previewing, p.preview = shown, nil
	var content body = p.editor
	if p.status.Kind != document.Markdown {
		post(&p.frame, protocol.PreviewDocument, shown)
		if p.holdPage(shown); shown {
			content = p.page
		}
	} else if shown {
		p.preview = p.newRich()
		p.preview.Widest, p.preview.OnScrolled, content = proseWidth, p.scrolled, p.preview
		p.preview.SetParts(markdown.Parts(p.editor.Text(), p.imagesBeside(p.status.Path)))
	}
	if p.email != nil {
		p.email.setContent(content)
	} else {
		p.body = content
	}
	p.showSwitch(true, !shown)
	if p.redraw(); p.status.Kind == document.Markdown {
		p.scroller().ScrollToFraction(fraction)
	}
}

func (p *Panel) scroller() *textview.Rich {
	if p.preview != nil {
		return p.preview
	}
	return &p.editor.Rich
}

func (p *Panel) lines() float64 { return float64(strings.Count(p.editor.Text(), "\n") + 1) }

func (p *Panel) scrolled() {
	if !p.scrollDue {
		p.scrollDue = true
		time.AfterFunc(scrollNews, func() {
			native.Do(func() {
				p.scrollDue = false
				post(&p.frame, protocol.ScrollDocument, int(p.scroller().Fraction()*p.lines()+0.5))
			})
		})
	}
}

// SetActive implements panes.Content.
func (p *Panel) SetActive(active bool) {
	switch p.active = active; {
	case p.email != nil:
		p.email.showCaret()
	case p.editor != nil:
		p.editor.SetActive(active)
	}
	if p.page != nil {
		p.page.SetActive(active)
	}
}

// Key implements panes.Content.
func (p *Panel) Key(key term.Key) bool {
	command := key.Action == term.KeyPress && (key.Mods == term.Ctrl || (runtime.GOOS == "darwin" && key.Mods == term.Super))
	switch {
	case p.editor == nil:
		return false
	case command && key.Code == '.':
		p.showMenu()
	case command && kit.IsEnter(key) && p.email != nil:
		p.review()
	case command && key.Code == 's' && p.status.Conflict == document.ChangedOnDisk:
		p.compare()
	default:
		return p.body.Key(key)
	}
	return true
}

// Action implements panes.Content.
func (p *Panel) Action(action keys.Action) func() {
	switch {
	case p.editor == nil:
		return nil
	case action == keys.TogglePreview:
		return func() { p.showPreview(!p.previewing) }
	}
	return p.body.Action(action)
}

// Dropped implements panes.Content.
func (p *Panel) Dropped(paths []string) {
	switch {
	case p.editor == nil:
	case protocol.HostOf(p.info.ID) != "":
		p.fail("This document is on another machine, which cannot read the files of this one.")
	case p.email != nil:
		p.email.attach(paths...)
	case !p.previewing:
		p.editor.Insert(strings.Join(paths, "\n"))
	}
}

// Release implements panes.Content.
func (p *Panel) Release() {
	if p.holdPage(false); p.previewing {
		p.window.Places[p.info.ID] = place{previewing: true}
	}
}
