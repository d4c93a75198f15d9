package documentview

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/document"
	"berth/document/mail"
	"berth/document/textfile"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
)

const (
	rowHeight  = 32
	labelWidth = 72
)

// header is one of an email's one-line fields.
type header struct {
	label  *kit.Label
	editor *textview.Editor
	rule   kit.Box
	value  *string
}

// emailForm is an email's fields over its body.
type emailForm struct {
	kit.Drawing
	panel *Panel
	// draft is what the editors hold.
	draft   mail.Draft
	headers []header
	// current is the header that has the keyboard; one past the last is the body.
	current int
	content body
	// prose is set while the body is edited as text, and not as HTML.
	prose bool

	attached  []document.Attachment
	files     []fyne.CanvasObject
	signature *kit.Label
}

func newEmailForm(p *Panel) *emailForm {
	f := &emailForm{panel: p, content: p.editor, signature: kit.NewLabel("", kit.Face{Tone: kit.Muted, Small: true})}
	for i, field := range []struct {
		label, hint string
		value       *string
	}{
		{"From", "Your account", &f.draft.From}, {"To", "", &f.draft.To}, {"Cc", "", &f.draft.Cc}, {"Bcc", "", &f.draft.Bcc},
		{"Reply to", "", &f.draft.ReplyTo}, {"Subject", "", &f.draft.Subject},
	} {
		editor := textview.NewEditor(textview.EditorOptions{OneLine: true, Placeholder: field.hint})
		editor.MaxBytes, editor.OnPressed = mail.MaxHeader, p.pressing(func() { f.moveTo(i) })
		editor.OnEdit = func(textview.Edit) { f.set(field.value, mail.OneLine(editor.Text())) }
		f.headers = append(f.headers, header{kit.NewLabel(field.label, kit.Face{Tone: kit.Muted}), editor, kit.NewBox(), field.value})
	}
	f.current, p.editor.Margin.Width = len(f.headers), 12
	p.editor.OnPressed = p.pressing(func() { f.moveTo(len(f.headers)) })
	p.editor.OnEdit = func(textview.Edit) {
		markup := p.editor.Text()
		if f.prose {
			markup = mail.FromProse(markup)
		}
		f.set(&f.draft.BodyHTML, markup)
	}
	add, rule := kit.NewButton("Attach", kit.Quiet, p.pressing(f.pick)), kit.NewBox()
	add.Icon = kit.IconClip
	foot, all := kit.Flow(5), kit.NewButton("", kit.Outlined, p.pressing(f.listAttachments))
	f.Init(f, nil, func(room fyne.Size) {
		row, margin, left := kit.Px(rowHeight), kit.Px(12), kit.Px(labelWidth)
		var top float32
		f.Objects = nil
		for _, h := range f.headers {
			if !f.shows(h) {
				continue
			}
			height := h.editor.MinSize().Height
			kit.Place(h.label, margin, top, left-margin, row)
			kit.Place(h.editor, left, top+float32(int(row-height)/2), room.Width-left-margin, height)
			top += row
			h.rule.Fill(kit.Hairline).At(margin, top-1, room.Width-2*margin, 1)
			f.Objects = append(f.Objects, h.label, h.editor, h.rule.Rectangle)
		}
		gap := kit.Px(5)
		width := room.Width - 2*gap
		// Attachments that would crowd out the body go behind one button.
		if foot.Objects = append([]fyne.CanvasObject{add}, f.files...); len(f.files) > 1 && kit.HeightAt(foot, width) > (room.Height-top)/3 {
			all.Text, foot.Objects = fmt.Sprintf("%d files", len(f.files)), []fyne.CanvasObject{add, all}
			all.Refresh()
		}
		height := kit.HeightAt(foot, width)
		kit.Place(foot, gap, room.Height-height-gap, width, height)
		foot.Refresh()
		bottom := room.Height - height - 2*gap - 1
		rule.Fill(kit.Hairline).At(0, bottom, room.Width, 1)
		if f.signature.Text != "" && !p.previewing {
			bottom -= row
			kit.Place(f.signature, margin, bottom, room.Width-2*margin, row)
			f.Objects = append(f.Objects, f.signature)
		}
		kit.Place(f.content, 0, top, room.Width, bottom-top)
		f.Objects = append(f.Objects, rule.Rectangle, foot, f.content)
	})
	return f
}

// shows leaves out Reply to, which few emails have, while it is empty.
func (f *emailForm) shows(h header) bool {
	return h.value != &f.draft.ReplyTo || *h.value != "" || h.editor == f.keyed()
}

func (f *emailForm) set(field *string, value string) {
	before := f.draft
	if *field = value; f.draft != before {
		f.panel.edit(document.Edit{Email: mail.Diff(before, f.draft)})
	}
}

func (f *emailForm) show(draft mail.Draft) {
	if draft.BodyHTML != f.draft.BodyHTML {
		text, lossless := mail.ToProse(draft.BodyHTML)
		if f.prose = lossless; !lossless {
			text = draft.BodyHTML
		}
		f.panel.editor.SetText(text)
	}
	f.draft = draft
	for _, h := range f.headers {
		h.editor.SetText(*h.value)
	}
	if f.signature.Text = ""; draft.SignatureHTML+draft.SignatureText != "" {
		f.signature.Text = "Signature: " + strings.Join(strings.Fields(fmt.Sprintf("%.300s", mail.SignatureText(draft))), " ")
	}
	f.signature.Refresh()
	f.redraw()
}

func (f *emailForm) redraw() {
	f.Refresh()
	kit.Repaint(f)
}

func (f *emailForm) setContent(content body) {
	f.content = content
	f.moveTo(len(f.headers))
}

func (f *emailForm) showAttachments(attachments []document.Attachment) {
	if slices.Equal(attachments, f.attached) {
		return
	}
	f.attached, f.files = attachments, nil
	for _, a := range attachments {
		button := kit.NewButton(a.Name+"  "+textfile.Size(a.Size), kit.Outlined, nil)
		button.OnPressed = func() { kit.ShowMenu(f.panel.window.Canvas, kit.Below(button), f.optionsFor(a)...) }
		f.files = append(f.files, button)
	}
	f.redraw()
}

func (f *emailForm) amending(title string, update document.Update) kit.Option {
	return kit.Option{Item: kit.Item{Title: title}, Run: func() { ask(f.panel, protocol.AmendEmail, update, nil) }}
}

func (f *emailForm) optionsFor(a document.Attachment) []kit.Option {
	return []kit.Option{
		{Item: kit.Item{Title: "Show " + a.Name}, Run: func() { ask(f.panel, protocol.ShowAttachment, a.ID, nil) }},
		f.amending("Remove "+a.Name, document.Update{RemoveAttachments: []string{a.ID}}),
	}
}

func (f *emailForm) listAttachments() {
	var options []kit.Option
	for _, a := range f.attached {
		options = append(options, f.optionsFor(a)...)
	}
	kit.ShowPicker(f.panel.window.Canvas, "Search the attachments", "", kit.Fuzzy(options))
}

// options are the email's part of the panel's menu.
func (f *emailForm) options(ruled bool) []kit.Option {
	options := []kit.Option{
		{Item: kit.Item{Title: "Send…", RuleAbove: ruled}, Run: f.panel.review},
		{Item: kit.Item{Title: "Attach a file…"}, Run: f.pick},
		{Item: kit.Item{Title: "Sign from a file…", RuleAbove: true}, Run: func() {
			f.panel.window.PickFile("Path of a signature in HTML", func(path string) {
				ask(f.panel, protocol.AmendEmail, document.Update{Signature: &textfile.Pinned{Path: path}}, nil)
			})
		}},
		f.amending("Use my default signature", document.Update{SignatureMode: document.DefaultSignature}),
		f.amending("No signature", document.Update{SignatureMode: document.NoSignature}),
	}
	if len(f.attached) > 0 {
		options = append(options, kit.Option{Item: kit.Item{Title: "Show or remove an attachment…", RuleAbove: true}, Run: f.listAttachments})
	}
	return options
}

func (f *emailForm) pick() {
	f.panel.window.PickFile("Path of a file to attach", func(path string) { f.attach(path) })
}

func (f *emailForm) attach(paths ...string) {
	var update document.Update
	for _, path := range paths {
		update.AddAttachments = append(update.AddAttachments, textfile.Pinned{Path: path})
	}
	ask(f.panel, protocol.AmendEmail, update, nil)
}

// keyed returns what has the keyboard.
func (f *emailForm) keyed() body {
	if f.current < len(f.headers) {
		return f.headers[f.current].editor
	}
	return f.content
}

func (f *emailForm) moveTo(index int) {
	f.current = index
	f.showCaret()
	f.redraw()
}

func (f *emailForm) step(by int) {
	next := (f.current + by + len(f.headers) + 1) % (len(f.headers) + 1)
	if next < len(f.headers) && !f.shows(f.headers[next]) {
		next += by
	}
	f.moveTo(next)
}

func (f *emailForm) showCaret() {
	for i, h := range f.headers {
		h.editor.SetActive(f.panel.active && i == f.current)
	}
	f.panel.editor.SetActive(f.panel.active && f.current == len(f.headers))
}

func (f *emailForm) Key(key term.Key) bool {
	inHeader := f.current < len(f.headers)
	switch {
	case key.Code == term.KeyTab && key.Mods == term.Shift:
		f.step(-1)
	case key.Code == term.KeyTab && key.Mods == 0:
		f.step(1)
	case f.keyed().Key(key):
	case inHeader && key.Code == term.KeyUp && f.current > 0:
		f.step(-1)
	case inHeader && (key.Code == term.KeyDown || kit.IsEnter(key)):
		f.step(1)
	default:
		return false
	}
	return true
}

func (f *emailForm) Action(action keys.Action) func() { return f.keyed().Action(action) }

func deliveryText(s *document.Status) string {
	switch sent := s.Delivery; {
	case sent == nil || sent.Status == document.Failed:
		return "Draft"
	case sent.Status == document.Sending:
		return "Sending…"
	case sent.Status == document.Unknown:
		return "Perhaps sent"
	case sent.Status == document.HandedOff:
		return "Opened in your mail program"
	case sent.Revision != s.Revision:
		return "Unsent changes"
	default:
		return "Sent at " + sent.At.Local().Format("15:04")
	}
}

// review shows the email as it would go, with the button that sends it.
func (p *Panel) review() {
	ask(p, protocol.ReviewEmail, protocol.None{}, func(review protocol.EmailReview) {
		ShowReview(p.window.Canvas, p.status.Title, review.Text, kit.Choice{Text: "Cancel", Emphasis: kit.Outlined}, kit.Choice{Text: review.Verb, Emphasis: kit.Primary, Pause: pressPause, Run: func() {
			ask(p, protocol.ConfirmEmail, review.Package, nil)
		}})
	})
}
