package webview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/browser"
	"berth/config"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
)

const (
	iconBack    kit.Icon = "M13 8h-10M7 4l-4 4l4 4"
	iconForward kit.Icon = "M3 8h10M9 4l4 4l-4 4"
	iconReload  kit.Icon = "M13 8a5 5 0 1 1-1.6-3.7l1.4 1.4M13 2.5v3.3h-3.3"
	iconCamera  kit.Icon = "M2.5 4.8h2.3l1.2-1.8h4l1.2 1.8h2.3a1 1 0 0 1 1 1v6.2a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-6.2a1 1 0 0 1 1-1zM8 6.3a2.3 2.3 0 0 1 0 4.6a2.3 2.3 0 0 1 0-4.6z"
	iconPencil  kit.Icon = "M2.5 13.5l0.7-3.2l7.6-7.6l2.5 2.5l-7.6 7.6zM9.3 4.2l2.5 2.5"
	iconOutside kit.Icon = "M9.5 2.5h4v4M13.5 2.5l-6 6M12 9.5v3a1 1 0 0 1-1 1h-7.5a1 1 0 0 1-1-1v-7.5a1 1 0 0 1 1-1h3"
)

// bar is the address and the buttons on either side of it.
type bar struct {
	kit.Drawing
	pane                  *Pane
	field                 *addressField
	back, forward, reload *kit.Button
	// interrupted is set if the pane lost the keyboard while the address had it.
	interrupted bool
}

func newBar(p *Pane) *bar {
	b := &bar{pane: p}
	button := func(icon kit.Icon, name keys.Action) *kit.Button {
		return kit.NewIconButton(icon, func() {
			if run := p.Action(name); run != nil {
				p.pressed()
				run()
			}
		}).For(name)
	}
	b.field = newAddressField(b)
	b.back, b.forward, b.reload = button(iconBack, keys.PageBack), button(iconForward, keys.PageForward), kit.NewIconButton(iconReload, b.reloadOrStop).Named("Reload, or stop loading")
	frame := kit.NewBox()
	address := kit.Inset(4, 0, kit.Draw(b.field.MinSize, func(room fyne.Size) {
		frame.Paint(kit.Hover, kit.Clear, kit.Px(6)).At(0, 0, room.Width, room.Height)
		kit.Place(b.field, 0, 0, room.Width, room.Height)
	}, frame.Rectangle, b.field))
	outside := kit.NewIconButton(iconOutside, p.openOutside).Named("Open in your browser")
	line := kit.Line(2, address, b.back, b.forward, b.reload, address, button(iconCamera, keys.CopyPage), button(iconPencil, keys.MarkUpPage), outside)
	b.Init(b, nil, func(room fyne.Size) {
		b.back.Faint, b.forward.Faint = !p.status.CanBack, !p.status.CanForward
		if b.reload.Icon = iconReload; p.status.Loading && p.status.Problem.Kind == "" {
			b.reload.Icon = kit.IconClose
		}
		b.forward.Hidden, outside.Hidden = room.Width < kit.Px(320), room.Width < kit.Px(320)
		kit.Place(line, 0, 0, room.Width, room.Height)
		for _, changing := range []fyne.CanvasObject{b.back, b.forward, b.reload} {
			changing.Refresh()
		}
	}, line)
	return b
}

func (p *Pane) openOutside() {
	if p.status.Address != "" {
		p.window.OpenOutside(p.status.Address)
	}
}

func (b *bar) reloadOrStop() {
	if b.pane.pressed(); b.reload.Icon == iconReload {
		post(b.pane, protocol.PageDo, browser.Reload)
	} else {
		post(b.pane, protocol.PageDo, browser.Stop)
	}
}

// follow shows the page's state, but leaves alone an address that is being typed.
func (b *bar) follow(moved bool) {
	if !b.field.changed || (moved && !b.editing()) {
		b.showAddress()
	}
	b.Refresh()
}

func (b *bar) showAddress() {
	if address := kit.Visible(b.pane.status.Address); address != b.field.Text {
		if b.field.SetText(address); b.editing() {
			b.field.SelectAll()
		}
	}
	b.field.changed = false
	b.showSite()
}

// showSite scrolls a long address back to its start, unless the person is at work in it.
func (b *bar) showSite() {
	if b.field.CursorColumn > 0 && !b.interrupted && b.pane.window.Canvas.Focused() != b.field {
		b.field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyHome})
	}
}

func (b *bar) editing() bool { return b.field.Focused() }

func (b *bar) takeKeyboard() {
	if !b.editing() {
		b.pane.window.Canvas.Focus(b.field)
		b.field.SelectAll()
	}
}

// key works the field itself, since keys typed ahead of the pane never pass through Fyne.
func (b *bar) key(key term.Key) (taken bool) {
	switch b.takeKeyboard(); {
	case kit.IsEnter(key):
		b.visit(b.field.Text)
	case key.Code == term.KeyEscape || key.Code == term.KeyTab:
		b.pane.releaseKeyboard()
		b.showAddress()
	case key.Code == term.KeyBackspace && key.Mods == 0:
		b.field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	case key.Text != "":
		for _, r := range key.Text {
			b.field.TypedRune(r)
		}
	default:
		return false
	}
	return true
}

func (b *bar) visit(typed string) {
	address, err := browser.Address(config.ExpandHome(typed))
	if err != nil {
		b.pane.window.Say("Cannot go there: " + err.Error() + ".")
		return
	}
	post(b.pane, protocol.PageGo, address)
	b.field.changed, b.field.left = false, true
	b.pane.releaseKeyboard()
	b.showSite()
}

// addressField selects all of its text on the click that gives it the keyboard.
type addressField struct {
	kit.Field
	bar *bar
	// changed is set while it holds what the person typed, and left once they have entered that.
	fresh, changed, left bool
}

func newAddressField(b *bar) *addressField {
	f := &addressField{bar: b}
	f.PlaceHolder, f.Wrapping = "Address, such as localhost:3000", fyne.TextWrap(fyne.TextTruncateClip)
	f.OnChanged = func(string) { f.changed = f.Focused() }
	f.ExtendBaseWidget(f)
	return f
}

func (f *addressField) FocusGained() {
	f.Field.FocusGained()
	f.fresh = true
}

func (f *addressField) MouseDown(event *desktop.MouseEvent) {
	wasFocused := f.Focused()
	f.bar.pane.claimKeyboard()
	f.Field.MouseDown(event)
	f.fresh = !wasFocused
}

func (f *addressField) Tapped(event *fyne.PointEvent) {
	if f.Field.Tapped(event); f.fresh {
		f.SelectAll()
	}
}
