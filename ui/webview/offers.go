package webview

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"berth/browser"
	"berth/config"
	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
)

// mostInMenu is the longest dropdown that opens as a menu. A longer one can be searched.
const mostInMenu = 16

func (p *Pane) showOffer(offer browser.Question) {
	answer := func(a browser.Answer) {
		a.ID = offer.ID
		post(p, protocol.PageAnswer, a)
	}
	within := func(length float64, room float32) float32 { return min(max(float32(length)*zoom(), 0), room) }
	room := p.surface.Size()
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(p.surface).AddXY(within(offer.X, room.Width), within(offer.Y, room.Height))
	switch offer.Kind {
	case browser.AskOption:
		p.showOptions(offer.Options, at, answer)
	case browser.AskValue:
		p.askValue(offer, answer)
	case browser.AskFile, browser.AskFiles:
		home, _ := os.UserHomeDir()
		p.pickFile(offer, home, nil, answer)
	case browser.AskMenu:
		p.showMenu(offer.Text, at)
	}
}

func (p *Pane) showOptions(rows []browser.Option, at fyne.Position, answer func(browser.Answer)) {
	options := make([]kit.Option, len(rows))
	for i, row := range rows {
		item := kit.Item{Title: row.Label, Heading: row.Heading, Disabled: row.Disabled || row.Heading, Selected: row.Selected}
		options[i] = kit.Option{Item: item, Run: func() { answer(browser.Answer{Option: i}) }}
	}
	if len(options) > mostInMenu {
		kit.ShowPicker(p.window.Canvas, "Search the list", "", kit.Fuzzy(options))
	} else if len(options) > 0 {
		kit.ShowMenu(p.window.Canvas, at, options...)
	}
}

// valueForm is how an input with a picker writes its value.
type valueForm struct {
	title, example string
	valid          func(string) bool
}

func timeForm(title, layout string) valueForm {
	return valueForm{title, time.Now().Format(layout), func(typed string) bool {
		read, err := time.Parse(layout, typed)
		return err == nil && read.Format(layout) == typed
	}}
}

func formOf(inputType string) valueForm {
	switch inputType {
	case "color":
		return valueForm{"Colour", "#2f7df6", regexp.MustCompile(`^#[0-9a-fA-F]{6}$`).MatchString}
	case "week":
		year, week := time.Now().ISOWeek()
		return valueForm{"Week", fmt.Sprintf("%d-W%02d", year, week), regexp.MustCompile(`^\d{4}-W(0[1-9]|[1-4]\d|5[0-3])$`).MatchString}
	case "time":
		return timeForm("Time", "15:04")
	case "month":
		return timeForm("Month", "2006-01")
	case "datetime-local":
		return timeForm("Date and time", "2006-01-02T15:04")
	}
	return timeForm("Date", time.DateOnly)
}

func (p *Pane) askValue(offer browser.Question, answer func(browser.Answer)) {
	form := formOf(offer.Text)
	field, hint := kit.NewField(form.example), kit.NewLabel("Write it like "+form.example, kit.Face{Tone: kit.Muted, Small: true})
	field.SetText(cmp.Or(offer.Value, form.example))
	typed := func() string { return strings.TrimSpace(field.Text) }
	kit.ShowDialog(p.window.Canvas, form.title, kit.Column(6, field.Framed(0), hint), kit.Choice{
		Text: "Set", Emphasis: kit.Primary, Run: func() { answer(browser.Answer{Text: typed()}) },
		Ready: func() bool {
			hint.Face.Tone = kit.Danger
			hint.Refresh()
			return typed() == "" || typed() == offer.Value || form.valid(typed())
		},
	})
	p.window.Canvas.Focus(field)
	field.SelectAll()
}

// pickFile completes a path as it is typed. For an input of several files it asks again until it is told to stop.
func (p *Pane) pickFile(offer browser.Question, dir string, picked []string, answer func(browser.Answer)) {
	const separator = string(filepath.Separator)
	kit.ShowPicker(p.window.Canvas, "Path of a file for "+offer.From, strings.TrimSuffix(dir, separator)+separator, func(typed string) (options []kit.Option) {
		parent, prefix := filepath.Split(config.ExpandHome(typed))
		if len(picked) > 0 && prefix == "" {
			item := kit.Item{Icon: kit.IconCheck, IconTone: kit.Accent, Title: fmt.Sprintf("Give the page the %d chosen", len(picked)), Trailing: "or choose another"}
			options = append(options, kit.Option{Item: item, Run: func() { answer(browser.Answer{Files: picked}) }})
		}
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(parent, entry.Name())
			if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) || (prefix == "" && name[0] == '.') || slices.Contains(picked, path) {
				continue
			}
			option := kit.Option{Item: kit.Item{Icon: kit.IconDocument, IconTone: kit.Muted, Title: name}, Completion: path}
			switch {
			case isFolder(path, entry):
				option.Icon, option.Completion, option.Run = kit.IconFolder, path+separator, func() { p.pickFile(offer, path, picked, answer) }
			case offer.Kind == browser.AskFiles:
				option.Run = func() { p.pickFile(offer, parent, append(picked, path), answer) }
			default:
				option.Run = func() { answer(browser.Answer{Files: []string{path}}) }
			}
			options = append(options, option)
		}
		return options
	})
}

func isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (p *Pane) showMenu(address string, at fyne.Position) {
	var options []kit.Option
	var ruled bool
	add := func(title string, usable bool, run func()) {
		options, ruled = append(options, kit.Option{Item: kit.Item{Title: title, Disabled: !usable, RuleAbove: ruled}, Run: run}), false
	}
	if address != "" {
		web := strings.HasPrefix(address, "http")
		add("Open the link in a new tab", web, func() { p.window.OpenTab(address) })
		add("Open the link in your browser", web || strings.HasPrefix(address, "mailto:"), func() { p.window.OpenOutside(address) })
		add("Copy the link", true, func() { fyne.CurrentApp().Clipboard().SetContent(address) })
		ruled = true
	}
	add("Cut", true, p.doing(browser.Cut))
	add("Copy", true, p.doing(browser.Copy))
	add("Paste", true, p.paste)
	add("Select all", true, p.doing(browser.SelectAll))
	ruled = true
	add(keys.PageBack.Title(), p.status.CanBack, p.doing(browser.Back))
	add(keys.PageForward.Title(), p.status.CanForward, p.doing(browser.Forward))
	add(keys.PageReload.Title(), true, p.doing(browser.Reload))
	kit.ShowMenu(p.window.Canvas, at, options...)
}
